"""Taking the game's mail from a mailbox, which may be someone's own. Nothing in it is changed."""

import heapq
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Protocol

from dealer.config import Config
from dealer.errors import TryLater
from dealer.mail.parsing import limits, mailing_list
from dealer.mail.parsing.headers import Headers
from dealer.mail.transport.fetched import Fetched
from dealer.mail.transport.imap_session import ImapSession, Items, content
from rules.errors import Refusal

_RECIPIENT_FIELDS = (
    *("to", "cc", "bcc", "resent-to", "delivered-to", "x-delivered-to", "x-original-to"),
    *("envelope-to", "x-envelope-to", "x-forwarded-to"),
)
_ENVELOPE = [
    "INTERNALDATE",
    "RFC822.SIZE",
    f"BODY.PEEK[HEADER.FIELDS (LIST-ID {' '.join(_RECIPIENT_FIELDS).upper()})]",
]
_BATCH_MESSAGES = 200
_BATCH_BYTES = 8 * limits.MEBIBYTE
_IDLE_SECONDS = 10  # mail that lands just before IDLE wakes nobody
_LONGEST_PAUSE_SECONDS = 300
_UNFETCHABLE = "The mail server would not hand over message {uid} of the folder {folder!r}."


@dataclass(frozen=True, slots=True)
class Position:
    """How far a folder has been read."""

    validity: int
    uid: int


class Store(Protocol):
    def position(self, folder: str) -> Position | None: ...

    def keep(self, folder: str, position: Position, fetched: Sequence[Fetched]) -> None:
        """Commit the messages and the position together."""


@dataclass(frozen=True, slots=True)
class _Waiting:
    folder: str
    position: Position
    arrived: datetime
    size: int | None  # unknown if the server would not even describe it

    @property
    def oversized(self) -> bool:
        return (self.size or 0) > limits.MESSAGE_BYTES


class Mailbox:
    def __init__(self, config: Config, store: Store, since: datetime) -> None:
        assert config.imap
        self._config = config
        self._settings = config.imap
        self._store = store
        self._since = since.astimezone(UTC).replace(microsecond=0)

    def fetch(self) -> None:
        """Take everything new, once."""
        session = ImapSession(self._settings)
        with session.connected():
            self._catch_up(session)

    def watch(self, stop: threading.Event, report: Callable[[str | None], None]) -> None:
        """Take mail as it comes, until `stop`. Reports each failure, and None when caught up."""
        poll_seconds = self._settings.poll_seconds
        pause_seconds = shortest_pause = min(1.0, poll_seconds)
        session = ImapSession(self._settings)
        with _interrupting(session, stop):
            while not stop.is_set():
                try:
                    with session.connected():
                        while not stop.is_set():
                            self._catch_up(session)
                            report(None)
                            session.wait(poll_seconds, min(poll_seconds, _IDLE_SECONDS), stop)
                            pause_seconds = shortest_pause
                except (TryLater, Refusal) as failure:
                    if not stop.is_set():
                        report(str(failure))
                stop.wait(pause_seconds)
                pause_seconds = min(2 * pause_seconds, _LONGEST_PAUSE_SECONDS)

    def list_ids(self) -> Counter[str]:
        """How often each List-Id occurs on the latest mail."""
        counts: Counter[str] = Counter()
        session = ImapSession(self._settings)
        with session.connected():
            for folder in self._settings.folders:
                session.select(folder)
                latest = session.search("ALL")[-_BATCH_MESSAGES:]
                for items in session.fetch(latest, _ENVELOPE).values():
                    counts.update(Headers.of(content(items) or b"").list_ids())
        return counts

    def _catch_up(self, session: ImapSession) -> None:
        # The first folder is surveyed last, which leaves it open for IDLE.
        surveys = {folder: self._survey(session, folder) for folder in self._settings.folders[::-1]}
        queues = (waiting for waiting, _ in surveys.values())
        for batch in _batches(heapq.merge(*queues, key=lambda waiting: waiting.arrived)):
            self._store.keep(batch[-1].folder, batch[-1].position, _download(session, batch))
        for folder, (_, end) in surveys.items():
            if end != self._store.position(folder):
                self._store.keep(folder, end, [])
        first = self._settings.folders[0]
        session.resume(first, surveys[first][1].validity)

    def _survey(self, session: ImapSession, folder: str) -> tuple[list[_Waiting], Position]:
        """The game's new mail in a folder, and the position after all that is there."""
        validity, highest = session.select(folder)
        known = self._store.position(folder)
        if known and known.validity == validity:
            # "n:*" matches the last message even if that is below n.
            uids = [uid for uid in session.search("UID", f"{known.uid + 1}:*") if uid > known.uid]
            highest = known.uid
        else:
            # SINCE goes by whole days, in the server's time zone.
            uids = session.search("SINCE", (self._since - timedelta(days=1)).date())
        waiting = []
        for start in range(0, len(uids), _BATCH_MESSAGES):
            batch = uids[start : start + _BATCH_MESSAGES]
            described = session.fetch(batch, _ENVELOPE)
            for uid in batch:
                items = described.get(uid, {})
                arrived = (items.get(b"INTERNALDATE") or datetime.now(UTC)).astimezone(UTC)
                if not items or (arrived >= self._since and self._is_ours(items)):
                    position = Position(validity, uid)
                    waiting.append(_Waiting(folder, position, arrived, items.get(b"RFC822.SIZE")))
        return waiting, Position(validity, max([highest, *uids]))

    def _is_ours(self, items: Items) -> bool:
        headers = Headers.of(content(items) or b"")
        ours = mailing_list.our_addresses(self._config) & {*headers.addresses(*_RECIPIENT_FIELDS)}
        return bool(ours) or mailing_list.is_public(headers, self._config)


def _batches(queue: Iterable[_Waiting]) -> Iterator[list[_Waiting]]:
    """Runs of messages from one folder, each small enough to hold in memory."""
    batch: list[_Waiting] = []
    size = 0
    for waiting in queue:
        size += waiting.size or 0
        full = len(batch) == _BATCH_MESSAGES or size > _BATCH_BYTES
        if batch and (full or waiting.folder != batch[0].folder):
            yield batch
            batch, size = [], waiting.size or 0
        batch.append(waiting)
    if batch:
        yield batch


def _download(session: ImapSession, batch: list[_Waiting]) -> list[Fetched]:
    session.resume(batch[0].folder, batch[0].position.validity)
    uids = [
        waiting.position.uid
        for waiting in batch
        if waiting.size is not None and not waiting.oversized
    ]
    bodies = session.fetch(uids, ["BODY.PEEK[]"])
    fetched = []
    for waiting in batch:
        uid, fault = waiting.position.uid, None
        if uid not in bodies:
            unfetchable = _UNFETCHABLE.format(uid=uid, folder=waiting.folder)
            fault = limits.TOO_LARGE if waiting.oversized else unfetchable
            if waiting.size is not None:  # or else it may not be ours to read
                bodies |= session.fetch([uid], ["BODY.PEEK[HEADER]"])
        fetched.append(Fetched(content(bodies.get(uid, {})) or b"", waiting.arrived, fault))
    return fetched


@contextmanager
def _interrupting(session: ImapSession, stop: threading.Event) -> Iterator[None]:
    """See that a silent server cannot hold up a stop."""
    finished = threading.Event()

    def guard() -> None:
        while not finished.wait(0.5):
            if stop.is_set() and not finished.wait(0.5):
                session.interrupt()

    threading.Thread(target=guard, name="imap-stop", daemon=True).start()
    try:
        yield
    finally:
        finished.set()
