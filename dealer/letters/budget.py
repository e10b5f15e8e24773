"""Keeps a day's letters within the provider's quota, with room saved for those that matter most."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from dealer import providers
from dealer.config import Config
from dealer.ledger import outbox
from dealer.ledger.database import Session
from dealer.ledger.schema import Letter, Priority

_DAY = timedelta(days=1)
# How much of the budget may be spent before letters of each priority wait. Anyone can call for
# codes by forging moves, so those cannot take the last of it.
_PERCENT = {Priority.ORDINARY: 80, Priority.CODE: 90, Priority.TURN_OR_REPORT: 100}


def next_letters(config: Config, session: Session, now: datetime, most: int) -> list[Letter]:
    """The letters to send now, oldest first. If the budget is short, the most urgent get it."""
    if not providers.letters_per_day(config):
        return outbox.due(session, now, most)
    letters = affordable(config, session, now, outbox.most_urgent(session, now, most))
    return sorted(letters, key=lambda letter: (letter.due, letter.id))


def affordable(
    config: Config, session: Session, now: datetime, letters: Sequence[Letter]
) -> list[Letter]:
    """Those of the letters that the budget has room for, if they are sent in this order."""
    budget = providers.letters_per_day(config)
    if not budget or not letters:
        return list(letters)
    spent = outbox.count_sent_since(session, now - _DAY)
    chosen: list[Letter] = []
    for letter in letters:
        share = max(1, budget * _PERCENT[Priority(letter.priority)] // 100)
        if spent + len(chosen) < share:
            chosen.append(letter)
    return chosen


def count_waiting(config: Config, session: Session, now: datetime) -> int:
    """How many letters are due, but must wait for room in the budget."""
    if not providers.letters_per_day(config):
        return 0
    letters = outbox.most_urgent(session, now, None)
    return len(letters) - len(affordable(config, session, now, letters))
