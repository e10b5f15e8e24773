"""Reads what can still be read of a ledger that a restore replaces. Any part may be damaged."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from dealer.ledger import addresses, holds, inbox, journal
from dealer.ledger.database import Ledger, Session
from dealer.ledger.journal import Head
from dealer.ledger.schema import InboxRow
from rules.engine import game
from rules.errors import Refusal
from rules.model.state import State


@dataclass
class Replaced:
    """What could be read from the ledger that a restore replaces. None marks a damaged part."""

    ledger: Ledger | None = None
    addresses: dict[int, list[str]] | None = None  # of each player of the backup's
    released: set[str] = field(default_factory=set)  # commitments whose secrets may be public
    state: State | None = None  # after its last entry
    is_unvouched: bool = False  # it was itself restored, and has not been checked since
    is_handed_over: bool = False

    @property
    def is_whole(self) -> bool:
        """Whether its addresses and its journal could both be read, and can be trusted."""
        return self.addresses is not None and self.state is not None and not self.is_unvouched

    def messages(self) -> Iterator[InboxRow]:
        """Its messages, read one by one so that a damaged page does not cost the rest."""
        numbers: list[int] = []
        if not self.ledger:
            return
        with suppress(Refusal), self.ledger.reading() as session:
            numbers = inbox.all_numbers(session)
        for number in numbers:
            with suppress(Refusal), self.ledger.reading() as session:
                yield inbox.get(session, number)


@contextmanager
def opened_replaced(path: Path, backup: Head) -> Iterator[Replaced]:
    """Open the replaced ledger, if it can be opened, and read what has happened since a backup."""
    try:
        ledger = Ledger(path)
    except Refusal:
        yield Replaced()
        return
    with closing(ledger):
        replaced = Replaced(ledger)
        for read in (_read_holds, _read_addresses, _read_endings, _read_state):
            with suppress(Refusal), ledger.reading() as session:
                read(replaced, session, backup)
        yield replaced


def _read_holds(replaced: Replaced, session: Session, backup: Head) -> None:
    replaced.is_unvouched = holds.is_unvouched(session)
    replaced.is_handed_over = holds.is_handed_over(session) and _goes_on_from(session, backup)


def _read_addresses(replaced: Replaced, session: Session, backup: Head) -> None:
    if _goes_on_from(session, backup):  # In another history, a number may be another player's.
        replaced.addresses = {each: addresses.of(session, each) for each in backup.state.roster}


def _read_endings(replaced: Replaced, session: Session, backup: Head) -> None:
    for number in range(backup.state.entry + 1, journal.highest_number(session) + 1):
        with suppress(Refusal):
            events = journal.entry(session, number).events
            replaced.released.update(each for event in events for each in event.unseals())


def _read_state(replaced: Replaced, session: Session, backup: Head) -> None:
    if _goes_on_from(session, backup):
        state = backup.state
        for entry in journal.entries(session, state.entry + 1):
            state = game.fold(state, entry)
        if state.entry == journal.highest_number(session):
            replaced.state = state


def _goes_on_from(session: Session, backup: Head) -> bool:
    return journal.seal_of(session, backup.state.entry) == backup.seal
