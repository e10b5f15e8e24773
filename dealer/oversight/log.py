"""The journal in plain sentences, secrets included, as the Minister needs it to settle a dispute.

The templates word each event, as the block `sentence` of `log.txt` says.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from dealer.config import Config
from dealer.language.cursor import read_cards
from dealer.language.mentions import named
from dealer.ledger import journal
from dealer.ledger.database import Session
from dealer.letters import pieces
from dealer.letters.render import Change, Writer
from rules.engine import views
from rules.engine.undo import Undone
from rules.engine.views import News
from rules.errors import Refusal, check_entries
from rules.model.action import Entry
from rules.model.cards import Card
from rules.model.state import Event, State
from rules.model.transfers import Moved
from rules.office.amendment import Enacted

_PLAYER_FIELDS = {"player", "partner", "dealer", "host", "victim", "holder", "deputy"}
_SENTENCE_END = re.compile(r"(?<=[.!?]) ")
_RULE_NAME = re.compile(r'(rule|move) "[^"]*"')  # which may be that of a card too


class Logged(NamedTuple):
    """An entry, the game as it left it, and whatever else is known of it."""

    config: Config
    entry: Entry
    game: State
    cards: Collection[Card] = ()  # if there are any, it tells their story alone
    seal: bytes = b""
    message: int | None = None
    proof: str | None = None
    undo: News | None = None

    @property
    def actor(self) -> str:
        """Who made the entry."""
        entry = self.entry
        player = getattr(entry.action, "player", None) if entry.actor == "player" else None
        player = getattr(entry.action, "deputy", player)
        return self.game.name(player) if player else f"the {entry.actor}"

    def sentences(self) -> list[str]:
        """What happened, marked up as for a letter."""
        events = _story(self.entry, self.cards) if self.cards else self.entry.events
        return [self.without_other_cards(text) for text in map(self._sentence, events) if text]

    def _sentence(self, event: Event) -> str:
        writer = Writer(self.config, self.game, change=Change(self.entry.events))
        try:
            return writer.say("log.sentence", event).strip(" \n")
        except Exception:  # A plug-in's block may need more of the game than a disclosure shows.
            return writer.say("log.fields", event).strip(" \n")

    def without_other_cards(self, text: str) -> str:
        """The text with no card in it but those whose story is told."""
        if not (cards := self.cards):
            return text
        text = " ".join(piece.plain for piece in pieces.parse(text)[0])
        for other in {card for event in self.entry.events for card in event.named_cards()}:
            text = text if other in cards else re.sub(rf"\b{re.escape(other)}\b", "\0", text)
        text = re.sub("\0(, \0)+", "other cards", text).replace("\0", "another card")
        text = re.sub(", (other cards|another card)(?!,)", r" and \1", text)

        def is_clear(sentence: str) -> bool:
            mentions = named(_RULE_NAME.sub("", sentence), self.game)
            return all(any(card in cards for card in meant) for _, meant in mentions)

        left_out = "(Words that name another card are left out.)"
        return " ".join(it if is_clear(it) else left_out for it in _SENTENCE_END.split(text))


class Search(NamedTuple):
    """Which entries are wanted: those that meet every condition that is given."""

    player: int | None
    cards: Collection[Card]
    numbers: Collection[int]
    nweek: int | None

    def entries(self, config: Config, session: Session, now: State) -> Iterator[Logged]:
        """Each entry that is found. Players have the names that they have now."""
        player, cards, numbers, nweek = self
        check_entries(numbers, now.entry)
        behind, news = journal.proofs(session), views.news(journal.entries(session))
        undos = {it.event.entry: it for it in news if isinstance(it.event, Undone)}
        for entry, (then, seal) in journal.heads(session):
            if (numbers and entry.number not in numbers) or nweek not in (None, then.nweek):
                continue
            if (player and not _concerns(entry, player)) or (cards and not _story(entry, cards)):
                continue
            message, proof = behind.get(entry.number, (None, None))
            game, undo = then.but(players=now.players), undos.get(entry.number)
            yield Logged(config, entry, game, cards, seal, message, proof, undo)


def cards_of_any_time(session: Session, state: State, typed: str) -> tuple[Card, ...]:
    """Read cards by the latest rules that have them, since they may have been retired."""
    events = (event for entry in journal.entries(session) for event in entry.events)
    for ruleset in reversed([event.ruleset for event in events if isinstance(event, Enacted)]):
        with suppress(Refusal):
            return read_cards(typed, state.but(ruleset=ruleset))
    return read_cards(typed, state)


def _concerns(entry: Entry, player: int) -> bool:
    parts = (entry.action, *entry.events)
    players = (getattr(part, field, None) for part in parts for field in _PLAYER_FIELDS)
    return player in players or player in views.told(entry)


def _story(entry: Entry, cards: Collection[Card]) -> list[Event]:
    """The events that name one of these cards, if any do, and those that say why or for what."""
    if not (own := [it for it in entry.events if any(card in cards for card in it.named_cards())]):
        return []
    mover = getattr(entry.action, "player", None)
    parties = {None, mover, *(player for event in own for player in event.told())}
    story: list[Event] = []
    for event in entry.events:
        is_theirs = (getattr(event, "player", None) or None) in parties
        says_why = event.heading or hasattr(event, "points")
        if event in own and isinstance(event, Moved):
            story.append(event.but(cards=tuple(card for card in event.cards if card in cards)))
        elif event in own or event.undone_as or (says_why and is_theirs):
            story.append(event)
    return story
