"""The rules alone, with no ledger: a list of entries and a dict of secrets."""

from datetime import UTC, datetime

import pytest

from rules.engine import game
from rules.errors import Refusal
from rules.games.pooker.scoring import Showdown
from rules.model import chance
from rules.model.cards import FACES, Card, backed
from rules.model.ranking import contained
from rules.model.ruleset import Ruleset
from rules.model.state import State
from rules.office import amendment, roster, term


def cards(text):
    return tuple(map(Card, text.split(", ")))


def pack(back):
    return tuple(backed(back, face) for face in FACES)


class Pure:
    """Its last player is the Dealer."""

    def __init__(self, players=3, secret=bytes(range(32))):
        self.state, self.entries, self.secrets = State(), [], {}
        self.now = datetime(2027, 1, 1, tzinfo=UTC)
        self.do(amendment.Found(Ruleset()))
        for number in range(1, players + 1):
            self.do(roster.Join(f"P{number}", points=10))
        self.do(term.Appoint(players, self.commit(secret)))

    def commit(self, secret):
        self.secrets[chance.commitment(secret)] = secret
        return chance.commitment(secret)

    def do(self, action):
        entry, state = game.decide(
            self.state,
            action,
            at=self.now,
            actor="player",
            past=lambda first: self.entries[first - 1 :],
            secret=self.secrets.__getitem__,
        )
        if entry.events:
            self.entries.append(entry)
            self.state = state
        return entry.events

    def refuses(self, action, because):
        with pytest.raises(Refusal, match=because):
            self.do(action)


def scored(hand, rules):
    """Up to five cards as a Showdown, by plain counting, with no part played by the matcher."""
    best = max(contained(hand, rules.ace_low), key=rules.scores.of, default=None)
    return Showdown(hand, best, rules.scores.of(best))
