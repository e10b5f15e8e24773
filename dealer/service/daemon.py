"""The daemon: receivers fill the inbox, a worker acts on it, and a sender empties the outbox."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime

from dealer.errors import TryLater
from dealer.ledger import locks, memos
from dealer.mail.transport.listener import listening
from dealer.mail.transport.smtp import Sender
from dealer.play.store import GameStore
from dealer.service import receiving, schedule, sending, worker

log = logging.getLogger("dealer")

# Other processes write to the ledger too, and cannot wake us.
POLL_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60
HANG_UP_SECONDS = 5
# A pause after each batch, so that mail which is streaming in shares the next one's commit.
GATHER_SECONDS = 0.02


class Daemon:
    def __init__(self, desk: GameStore, since: datetime | None = None) -> None:
        self.desk, self.since = desk, since
        self.stop = threading.Event()
        self._mail_waits, self._letters_wait = threading.Event(), threading.Event()
        self._caught_up = not desk.config.imap
        self._time_kept = self._last_sent = 0.0
        self._postman = Sender(desk.config)
        self._crash: BaseException | None = None

    @contextmanager
    def running(self) -> Iterator[None]:
        """On the way out it stops taking mail, then finishes the messages and letters in hand."""
        config = self.desk.config
        with locks.daemon_lock(config), locks.sending(config), ExitStack() as stack:
            stack.callback(self._postman.close)
            self.desk.state()
            stack.enter_context(self._thread(self._keep_sending))
            stack.enter_context(self._thread(self._keep_working))
            if config.imap:
                stack.enter_context(self._thread(self._keep_watching))
            if config.listen:
                stack.enter_context(listening(config, self._accept))
            yield
        if self._crash:
            raise self._crash

    def _accept(self, raw: bytes, believed: bool) -> None:
        receiving.receive(self.desk, raw, "listener", believed)
        self._mail_waits.set()

    def _keep_watching(self) -> None:
        def report(fault: str | None) -> None:
            self._caught_up = not fault
            self._note(memos.IMAP_FAULT, fault or "")

        receiving.mailbox(self.desk, self.since, self._mail_waits.set).watch(self.stop, report)

    def _keep_working(self) -> None:
        self._repeat(self._work, self._mail_waits, _log_fault)

    def _keep_sending(self) -> None:
        self._repeat(self._send, self._letters_wait, lambda f: self._note(memos.SMTP_FAULT, f))

    def _work(self) -> bool:
        if count := worker.act_on_batch(self.desk):
            self._letters_wait.set()
            if count < worker.BATCH:
                self.stop.wait(GATHER_SECONDS)
            return True
        # While the mailbox is out of reach, a move that was made in time may be lying in it.
        if self._caught_up and time.monotonic() > self._time_kept + POLL_SECONDS:
            self._time_kept = time.monotonic()
            if schedule.keep_time(self.desk):
                self._letters_wait.set()
        return False

    def _send(self) -> bool:
        if count := sending.send_batch(self.desk, self._postman):
            self._last_sent = time.monotonic()
        elif time.monotonic() > self._last_sent + HANG_UP_SECONDS:
            self._postman.close()
        return count == sending.BATCH

    def _repeat(
        self, step: Callable[[], bool], wake: threading.Event, note: Callable[[str], object]
    ) -> None:
        """Take steps until stopped: at once while there is more to do, and backing off if stuck."""
        delay, fault = POLL_SECONDS, None
        while not self.stop.is_set():
            wake.clear()
            try:
                more = step()
            except TryLater as error:
                note(fault := str(error))
                self.stop.wait(delay := min(2 * delay, LONGEST_WAIT_SECONDS))
                continue
            if fault != "":
                note(fault := "")
                delay = POLL_SECONDS
            if not more:
                wake.wait(POLL_SECONDS)

    def _note(self, key: str, fault: str) -> None:
        _log_fault(fault)
        with suppress(TryLater):
            memos.note(self.desk.ledger, key, fault)

    @contextmanager
    def _thread(self, job: Callable[[], None]) -> Iterator[None]:
        def run() -> None:
            try:
                job()
            except BaseException as error:  # A daemon with a dead thread would seem well.
                self._crash = error
                self.stop.set()

        thread = threading.Thread(target=run, name=job.__name__)
        thread.start()
        try:
            yield
        finally:
            for event in (self.stop, self._mail_waits, self._letters_wait):
                event.set()
            thread.join()


def _log_fault(fault: str) -> None:
    if fault:
        log.warning(fault)
