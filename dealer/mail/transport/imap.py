"""Takes the game's mail from a mailbox, which may be someone's own. Nothing in it is changed."""

import heapq
import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Protocol

from imapclient.datetime_util import format_criteria_date

from dealer.config import Config
from dealer.errors import TryLater
from dealer.mail.parsing import limits
from dealer.mail.transport.fetched import Fetched, Place
from dealer.mail.transport.imap_envelope import ENVELOPE, OPENING, headers_of, is_ours, recipients
from dealer.mail.transport.imap_session import WHOLE, Gone, ImapSession, Items, content
from rules.errors import Refusal

_HEADERS = ["BODY.PEEK[HEADER]"]
_BATCH_MESSAGES = 200
_BATCH_BYTES = 8 * limits.MEBIBYTE
_IDLE_SECONDS = 10  # mail that lands just before IDLE wakes nobody
_LONGEST_PAUSE_SECONDS = 300
_UNFETCHABLE = "The mail server would not hand over message {uid} of the folder {folder!r}."

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Position:
    """How far a folder has been read."""

    validity: int
    uid: int


class Store(Protocol):
    """Where a Mailbox keeps what it has fetched."""

    def position(self, folder: str) -> Position | None:
        """How far a folder has been read, if at all."""

    def keep(self, folder: str, position: Position, fetched: Sequence[Fetched]) -> None:
        """Commit the messages and the position together."""

    def is_player(self, address: str) -> bool:
        """Whether this is a player's address."""

    def warn(self, warning: str) -> None:
        """Keep a warning about the mailbox for the Minister, or with "" withdraw it."""


@dataclass(frozen=True, slots=True)
class _Waiting:
    """A message that is still to be downloaded."""

    place: Place
    arrived: datetime
    size: int | None  # unknown if the server would not even give its envelope

    @property
    def oversized(self) -> bool:
        return (self.size or 0) > limits.MESSAGE_BYTES

    @property
    def is_wanted_whole(self) -> bool:
        return self.size is not None and not self.oversized


class Mailbox:
    """Fetches the game's mail that arrived after `since` into a store, each message once."""

    def __init__(self, config: Config, store: Store, since: datetime) -> None:
        assert config.imap
        self._config = config
        self._settings = config.imap
        self._store = store
        self._since = since.astimezone(UTC).replace(microsecond=0)
        # All mail from before this time has been stored. A monotonic clock would stop in a sleep.
        self.read_until: datetime | None = None

    def fetch(self) -> None:
        """Take everything new, once."""
        session = ImapSession(self._settings)
        with session.connected():
            self._catch_up(session)

    def fetch_again(self, place: Place) -> Fetched | None:
        """Fetch a message that was passed over. None if it proves not to be the game's."""
        session = ImapSession(self._settings)
        with session.connected():
            session.check_still_there(place)
            envelope = session.fetch_with_retries(place, ENVELOPE, others=())
            waiting = _waiting(place, envelope)
            if envelope and not self._may_be_ours(session, place, envelope, others=()):
                return None
            return _download(session, waiting, others=())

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

    def _catch_up(self, session: ImapSession) -> None:
        """Store all the new mail of every folder, in order of arrival."""
        began, folders = datetime.now(UTC), session.folders()
        self._store.warn(session.warning)
        # The first folder is surveyed last, which leaves it open for IDLE.
        surveys = {folder: self._survey(session, folder) for folder in folders[::-1]}
        queues = (waiting for waiting, _ in surveys.values())
        queue = list(heapq.merge(*queues, key=lambda waiting: waiting.arrived))
        newest_first = [each.place for each in reversed(queue) if each.is_wanted_whole]
        for batch in _batches(queue):
            self._take(session, batch, newest_first)
        for folder, (_, end) in surveys.items():
            if end != self._store.position(folder):
                self._store.keep(folder, end, [])
        session.resume(folders[0], surveys[folders[0]][1].validity)
        self.read_until = began

    def _survey(self, session: ImapSession, folder: str) -> tuple[list[_Waiting], Position]:
        """The game's new mail in a folder, and the position after all that is there."""
        validity, highest = session.select(folder)
        known = self._store.position(folder)
        if known and known.validity == validity:
            uids, highest = session.search_after(known.uid), known.uid
        else:
            # SINCE goes by whole days, in the server's time zone.
            day = format_criteria_date(self._since - timedelta(days=1))
            uids = session.search_after(0, "SINCE", day.decode())
        newest_first = [Place(folder, validity, uid) for uid in reversed(uids)]
        queue = []
        for start in range(0, len(uids), _BATCH_MESSAGES):
            batch = uids[start : start + _BATCH_MESSAGES]
            envelopes = session.fetch(batch, ENVELOPE)
            for uid in batch:
                place = Place(folder, validity, uid)
                with suppress(Gone):
                    queue += self._if_ours(session, place, envelopes.get(uid), newest_first)
        return queue, Position(validity, max([highest, *uids]))

    def _if_ours(
        self, session: ImapSession, place: Place, envelope: Items | None, others: Sequence[Place]
    ) -> list[_Waiting]:
        """A message as one to download, unless it is too old or is not the game's."""
        envelope = envelope or session.fetch_with_retries(place, ENVELOPE, others)
        waiting = _waiting(place, envelope)
        if envelope and waiting.arrived < self._since:
            return []
        if envelope and not self._may_be_ours(session, place, envelope, others):
            log.info("UID %d in %s is not the game's, so is left", place.uid, place.folder)
            return []
        return [waiting]

    def _may_be_ours(
        self, session: ImapSession, place: Place, envelope: Items, others: Sequence[Place]
    ) -> bool:
        """Whether to take a message. One that names no recipient is taken if it is a player's."""
        if is_ours(envelope, self._config):
            return True
        if recipients(headers_of(envelope)):
            return False
        opening = session.fetch_with_retries(place, OPENING, others)
        if not opening:
            return True  # It will be set aside, if it cannot be downloaded either.
        headers = headers_of(opening)
        is_blind_copy = not recipients(headers) and self._store.is_player(headers.sender)
        return is_blind_copy or is_ours(opening, self._config)

    def _take(self, session: ImapSession, batch: list[_Waiting], others: list[Place]) -> None:
        """Download and store a batch. If it fails half way, what came before is still stored."""
        folder, validity, _ = batch[0].place
        session.resume(folder, validity)
        bodies = session.fetch([each.place.uid for each in batch if each.is_wanted_whole], WHOLE)
        fetched: list[Fetched] = []
        last = 0
        try:
            for waiting in batch:
                raw = content(bodies.get(waiting.place.uid, {}))
                with suppress(Gone):
                    whole = Fetched(raw, waiting.arrived) if raw else None
                    fetched.append(whole or _download(session, waiting, others))
                last = waiting.place.uid
        finally:
            if last:
                self._store.keep(folder, Position(validity, last), fetched)


def _waiting(place: Place, envelope: Items | None) -> _Waiting:
    """A message to download, with the arrival and size in its envelope, if there is one."""
    if envelope is None:
        return _Waiting(place, datetime.now(UTC), None)
    arrived = envelope.get(b"INTERNALDATE") or datetime.now(UTC)
    size = envelope.get(b"RFC822.SIZE")
    return _Waiting(place, arrived.astimezone(UTC), size if isinstance(size, int) else 0)


def _batches(queue: Iterable[_Waiting]) -> Iterator[list[_Waiting]]:
    """Split the queue into runs from one folder, each small enough to hold in memory."""
    batch: list[_Waiting] = []
    size = 0
    for waiting in queue:
        size += waiting.size or 0
        full = len(batch) == _BATCH_MESSAGES or size > _BATCH_BYTES
        if batch and (full or waiting.place.folder != batch[0].place.folder):
            yield batch
            batch, size = [], waiting.size or 0
        batch.append(waiting)
    if batch:
        yield batch


def _download(session: ImapSession, waiting: _Waiting, others: Sequence[Place]) -> Fetched:
    """Fetch one message. If it keeps failing while `others` do not, return it with a fault."""
    place, headers = waiting.place, None
    if waiting.oversized:
        if found := session.fetch_with_retries(place, _HEADERS, others):
            return Fetched(content(found) or b"", waiting.arrived, limits.TOO_LARGE)
    elif waiting.is_wanted_whole:  # One whose envelope never came may not be ours to read.
        if found := session.fetch_with_retries(place, WHOLE, others):
            return Fetched(content(found) or b"", waiting.arrived)
        headers = content(session.fetch_one(place, _HEADERS) or {})
    fault = _UNFETCHABLE.format(uid=place.uid, folder=place.folder)
    return Fetched(headers or b"", waiting.arrived, fault, place)


@contextmanager
def _interrupting(session: ImapSession, stop: threading.Event) -> Iterator[None]:
    """Cut the connection soon after `stop` is set, so that a silent server cannot delay it."""
    finished = threading.Event()

    def guard() -> None:
        while not finished.wait(0.5):
            if stop.is_set():
                finished.wait(0.5)  # time to log out in good order
                session.interrupt()

    threading.Thread(target=guard, name="imap-stop", daemon=True).start()
    try:
        yield
    finally:
        finished.set()
