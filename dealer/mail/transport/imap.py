"""Takes the game's mail from a mailbox, which may be someone's own. Nothing in it is changed."""

import heapq
import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Protocol

from imapclient.datetime_util import format_criteria_date

from dealer.config import Config
from dealer.errors import TryLater
from dealer.mail.parsing import limits
from dealer.mail.parsing.headers import Headers
from dealer.mail.transport.fetched import Fetched, Place
from dealer.mail.transport.imap_envelope import ENVELOPE, OPENING, envelopes, is_ours, recipients
from dealer.mail.transport.imap_session import WHOLE, Gone, ImapSession, Reply
from rules.errors import Refusal

_HEADERS = ["BODY.PEEK[HEADER]"]
_BATCH_MESSAGES = 200
_BATCH_BYTES = 8 * limits.MEBIBYTE
_LONGEST_PAUSE_SECONDS = 300

log = logging.getLogger(__name__)


class Store(Protocol):
    """Where a Mailbox keeps what it has fetched."""

    def position(self, folder: str) -> Place | None:
        """The last place in a folder that has been read, if any."""

    def keep(self, position: Place, fetched: Sequence[Fetched]) -> None:
        """Commit the messages and the position together."""

    def is_player(self, address: str) -> bool:
        """Whether this is a player's address."""

    def warn(self, warning: str) -> None:
        """Keep a warning about the mailbox for the Minister, or with "" withdraw it."""


class _Waiting(NamedTuple):
    """A message that is still to be downloaded."""

    place: Place
    arrived: datetime
    size: int | None  # unknown if the server would not even give its envelope

    @property
    def is_wanted_whole(self) -> bool:
        return self.size is not None and self.size <= limits.MESSAGE_BYTES


class Mailbox:
    """Fetches the game's mail that arrived after `since` into a store, each message once."""

    def __init__(self, config: Config, store: Store, since: datetime) -> None:
        assert config.imap
        self._config = config
        self._shortest_pause = min(1.0, config.imap.poll_seconds)
        self._session = ImapSession(config.imap)
        self._store = store
        self._since = since.astimezone(UTC).replace(microsecond=0)
        # All mail from before this time has been stored. A monotonic clock would stop in a sleep.
        self.read_until: datetime | None = None

    def fetch(self) -> None:
        """Take everything new, once."""
        with self._session.connected():
            self._catch_up()

    def fetch_again(self, place: Place) -> Fetched | None:
        """Fetch a message that was passed over. None if it proves not to be the game's."""
        with self._session.connected():
            self._session.check_still_there(place)
            waiting = self._if_ours(place, None, datetime.min.replace(tzinfo=UTC))
            return waiting and self._download(waiting)

    def watch(self, stop: threading.Event, report: Callable[[str], None]) -> None:
        """Take mail as it comes, until `stop`. Reports each failure, and "" when caught up."""
        pause_seconds = self._shortest_pause
        while not stop.is_set():
            try:
                with self._session.connected():
                    while not stop.is_set():
                        self._catch_up()
                        report("")
                        self._session.wait(stop)
                        pause_seconds = self._shortest_pause
            except (TryLater, Refusal) as failure:
                if not stop.is_set():
                    report(str(failure))
            stop.wait(pause_seconds)
            pause_seconds = min(2 * pause_seconds, _LONGEST_PAUSE_SECONDS)

    def _catch_up(self) -> None:
        """Store all the new mail of every folder, in order of arrival."""
        session = self._session
        began, folders = datetime.now(UTC), session.folders()
        self._store.warn(session.warning)
        # The first folder is surveyed last, which leaves it open for IDLE.
        surveys = {folder: self._survey(folder) for folder in folders[::-1]}
        queues = (waiting for waiting, _ in surveys.values())
        queue = list(heapq.merge(*queues, key=lambda waiting: waiting.arrived))
        session.others = [each.place for each in reversed(queue) if each.is_wanted_whole]
        for batch in _batches(queue):
            self._take(batch)
        for folder, (_, end) in surveys.items():
            if end != self._store.position(folder):
                self._store.keep(end, [])
        session.resume(folders[0], surveys[folders[0]][1].validity)
        self.read_until = began

    def _survey(self, folder: str) -> tuple[list[_Waiting], Place]:
        """The game's new mail in a folder, and the position after all that is there."""
        session, known = self._session, self._store.position(folder)
        validity, highest = session.select(folder)
        if known and known.validity == validity:
            uids, highest = session.search_after(known.uid), known.uid
        else:
            # SINCE goes by whole days, in the server's time zone.
            day = format_criteria_date(self._since - timedelta(days=1))
            uids = session.search_after(0, "SINCE", day.decode())
        session.others = [Place(folder, validity, uid) for uid in reversed(uids)]
        queue = []
        for uid, envelope in envelopes(session, uids):
            with suppress(Gone):
                if waiting := self._if_ours(Place(folder, validity, uid), envelope, self._since):
                    queue.append(waiting)
        return queue, Place(folder, validity, max([highest, *uids]))

    def _if_ours(self, place: Place, envelope: Reply | None, since: datetime) -> _Waiting | None:
        """A message as one to download, unless it is too old or is not the game's."""
        envelope = envelope or self._session.fetch_with_retries(place, ENVELOPE)
        if not envelope:
            return _Waiting(place, datetime.now(UTC), None)
        if envelope.arrived < since:
            return None
        if self._may_be_ours(place, Headers.of(envelope.raw)):
            return _Waiting(place, envelope.arrived, envelope.size)
        log.info("UID %d in %s is not the game's, so is left", place.uid, place.folder)
        return None

    def _may_be_ours(self, place: Place, headers: Headers) -> bool:
        """Whether to take a message. One that names no recipient is taken if it is a player's."""
        if is_ours(headers, self._config):
            return True
        if recipients(headers):
            return False
        opening = self._session.fetch_with_retries(place, OPENING)
        if not opening:
            return True  # It will be set aside, if it cannot be downloaded either.
        headers = Headers.of(opening.raw)
        is_blind_copy = not recipients(headers) and self._store.is_player(headers.sender)
        return is_blind_copy or is_ours(headers, self._config)

    def _take(self, batch: list[_Waiting]) -> None:
        """Download and store a batch. If it fails half way, what came before is still stored."""
        folder, validity, _ = batch[0].place
        self._session.resume(folder, validity)
        bodies = self._session.fetch([it.place.uid for it in batch if it.is_wanted_whole], WHOLE)
        fetched: list[Fetched] = []
        last = None
        try:
            for waiting in batch:
                with suppress(Gone):
                    fetched.append(self._download(waiting, bodies.get(waiting.place.uid)))
                last = waiting.place
        finally:
            if last:
                self._store.keep(last, fetched)

    def _download(self, waiting: _Waiting, whole: Reply | None = None) -> Fetched:
        """Fetch a message, unless it has come `whole`. One that keeps failing gets a fault."""
        session, (place, arrived, size), headers = self._session, waiting, None
        if waiting.is_wanted_whole:
            if whole := whole or session.fetch_with_retries(place, WHOLE):
                return Fetched(whole.raw, arrived)
            headers = session.fetch_one(place, _HEADERS)
        # One whose envelope never came may not be ours to read.
        elif size is not None and (headers := session.fetch_with_retries(place, _HEADERS)):
            return Fetched(headers.raw, arrived, limits.TOO_LARGE)
        folder, _, uid = place
        fault = f"The mail server would not hand over message {uid} of the folder {folder!r}."
        return Fetched(headers.raw if headers else b"", arrived, fault, place)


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
