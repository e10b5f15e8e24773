"""Puts mail in the inbox, whether it comes from a mailbox, a socket or a file."""

import json
import logging
from collections.abc import Callable, Sequence
from datetime import datetime

from dealer.ledger import addresses, inbox, memos
from dealer.ledger.database import Session
from dealer.ledger.schema import InboxRow, Outcome
from dealer.mail.parsing.limits import HEADER_BYTES, MESSAGE_BYTES, TOO_LARGE
from dealer.mail.transport.fetched import Fetched, Place
from dealer.mail.transport.imap import Mailbox
from dealer.play.store import GameWriter
from rules.errors import Refusal

log = logging.getLogger("dealer")


def receive(store: GameWriter, raw: bytes, source: str, via_our_server: bool = True) -> int:
    """Commit a message and return its number. It is then safe to acknowledge."""
    with store.ledger.writing() as session:
        return inbox.receive(
            session, raw, source=source, via_our_server=via_our_server, now=store.clock()
        )


def keep(store: GameWriter, session: Session, fetched: Fetched, source: str) -> None:
    """Store a fetched message. It is set aside if it is incomplete, or older than a restore."""
    if len(fetched.raw) > MESSAGE_BYTES:  # Its headers are enough to refuse it by.
        fetched = Fetched(fetched.raw[: HEADER_BYTES // 2], fetched.arrived, TOO_LARGE)
    restored = memos.moment(session, memos.RESTORED)
    # A message that is too large is the sender's to mend, and e is told. Other faults are ours.
    aside = Outcome.FAULT if fetched.fault and fetched.fault != TOO_LARGE else None
    if restored and fetched.arrived <= restored:
        aside = Outcome.BEFORE_RESTORE
    number = inbox.receive(
        session,
        fetched.raw,
        source=source,
        via_our_server=True,
        now=store.clock(),
        fault=fetched.fault,
        aside=aside,
        place=json.dumps(fetched.place) if fetched.place else None,
    )
    if aside:
        log.warning("message %d is not run: %s", number, aside.value.format(fetched.fault))


def fetch_again(store: GameWriter, mail: InboxRow) -> None:
    """Fetch a message that was passed over, and leave it waiting to be acted on."""
    assert mail.place
    if not store.config.imap:
        raise Refusal("There is no [imap] in the config to fetch it from.")
    fetched = mailbox(store).fetch_again(Place(*json.loads(mail.place)))
    with store.ledger.writing() as session:
        mail = inbox.get(session, mail.id)
        if not mail.place:
            return  # Another command got in first.
        if fetched:
            inbox.complete(session, mail, fetched.raw, fetched.fault)
        else:
            mail.mark("done", Outcome.NOT_OURS)
            mail.place = None


def mailbox(
    store: GameWriter, since: datetime | None = None, arrived: Callable[[], None] = lambda: None
) -> Mailbox:
    """The game's mailbox, which calls `arrived` after each batch that it stores.

    With `since`, the folders are read afresh from that date.
    """
    with store.ledger.read_only() as session:
        founded = memos.moment(session, memos.FOUNDED)
    assert founded
    return Mailbox(store.config, _Store(store, bool(since), arrived), since or founded)


class _Store:
    """Keeps a mailbox's mail in the ledger, in the same commit that moves its folder's position."""

    def __init__(self, store: GameWriter, afresh: bool, arrived: Callable[[], None]) -> None:
        assert store.config.imap
        self.store, self.imap, self.arrived = store, store.config.imap, arrived
        self.afresh = afresh
        self.reread: set[str] = set()

    def position(self, folder: str) -> Place | None:
        with self.store.ledger.read_only() as session:
            saved = memos.get(session, self._key(folder))
        if not saved or (self.afresh and folder not in self.reread):
            return None
        validity, uid = saved.split()
        return Place(folder, int(validity), int(uid))

    def keep(self, position: Place, fetched: Sequence[Fetched]) -> None:
        folder, validity, uid = position
        with self.store.ledger.writing() as session:
            for each in fetched:
                keep(self.store, session, each, "imap")
            memos.put(session, self._key(folder), f"{validity} {uid}")
        self.reread.add(folder)
        self.arrived()

    def is_player(self, address: str) -> bool:
        with self.store.looking() as (session, state):
            return addresses.owner(session, state, address) is not None

    def warn(self, warning: str) -> None:
        memos.note(self.store.ledger, memos.IMAP_WARNING, warning)

    def _key(self, folder: str) -> str:
        return f"position in {folder} of {self.imap.user} at {self.imap.host}"
