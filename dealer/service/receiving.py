"""Mail on its way into the inbox, from a mailbox, a socket or a file."""

import logging
from collections.abc import Callable, Sequence
from datetime import datetime

from sqlmodel import Session

from dealer.ledger import inbox, memos
from dealer.ledger.inbox import BEFORE_RESTORE
from dealer.mail.parsing.limits import HEADER_BYTES, MESSAGE_BYTES, TOO_LARGE
from dealer.mail.transport.fetched import Fetched
from dealer.mail.transport.imap import Mailbox, Position
from dealer.play.store import GameStore

log = logging.getLogger("dealer")


def receive(desk: GameStore, raw: bytes, source: str, believed: bool = True) -> int:
    """Once this returns, the message is safe, and may be acknowledged."""
    with desk.ledger.writing() as session:
        return inbox.receive(session, raw, source=source, believed=believed, now=desk.clock())


def keep(desk: GameStore, session: Session, fetched: Fetched, source: str) -> None:
    if len(fetched.raw) > MESSAGE_BYTES:  # Its headers are enough to refuse it by.
        fetched = Fetched(fetched.raw[: HEADER_BYTES // 2], fetched.arrived, TOO_LARGE)
    restored = memos.moment(session, memos.RESTORED)
    # A message that is too large is the sender's to mend, and e is told. Other faults are ours.
    aside = None if fetched.fault == TOO_LARGE else fetched.fault
    if restored and fetched.arrived <= restored:
        aside = BEFORE_RESTORE
    number = inbox.receive(
        session,
        fetched.raw,
        source=source,
        believed=True,
        now=desk.clock(),
        fault=fetched.fault,
        aside=aside,
    )
    if aside:
        log.warning("message %d is not run: %s", number, aside)


def mailbox(
    desk: GameStore, since: datetime | None = None, arrived: Callable[[], None] = lambda: None
) -> Mailbox:
    """With `since`, the folders are read afresh from that date."""
    with desk.ledger.reading() as session:
        founded = memos.moment(session, memos.FOUNDED)
    assert founded
    return Mailbox(desk.config, _Store(desk, bool(since), arrived), since or founded)


class _Store:
    """A folder's position moves in the same commit that keeps its mail."""

    def __init__(self, desk: GameStore, afresh: bool, arrived: Callable[[], None]) -> None:
        assert desk.config.imap
        self.desk, self.imap, self.arrived = desk, desk.config.imap, arrived
        self.unread = set(self.imap.folders) if afresh else set()

    def position(self, folder: str) -> Position | None:
        with self.desk.ledger.reading() as session:
            saved = memos.get(session, self._key(folder))
        return Position(*map(int, saved.split())) if saved and folder not in self.unread else None

    def keep(self, folder: str, position: Position, fetched: Sequence[Fetched]) -> None:
        with self.desk.ledger.writing() as session:
            for each in fetched:
                keep(self.desk, session, each, "imap")
            memos.put(session, self._key(folder), f"{position.validity} {position.uid}")
        self.unread.discard(folder)
        self.arrived()

    def _key(self, folder: str) -> str:
        return f"position in {folder} of {self.imap.user} at {self.imap.host}"
