"""The daemon: receivers fill the inbox, a worker acts on it, and a sender empties the outbox."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from functools import partial

from dealer.errors import TryLater
from dealer.ledger import memos, stoppages
from dealer.mail.transport.imap import Mailbox
from dealer.mail.transport.listener import listening
from dealer.mail.transport.smtp import Sender
from dealer.play.store import GameWriter
from dealer.service import alerts, beacon, clock, once, receiving, sending, worker
from dealer.site.publishing import Publisher

log = logging.getLogger("dealer")

# Other processes write to the ledger too, and cannot wake us.
POLL_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60
HANG_UP_SECONDS = 5
ALERT_SECONDS = 15
PRUNE_SECONDS = 24 * 3600
# How long a stop waits for the work in hand. The ledger is safe whenever the daemon ends.
STOP_SECONDS = 3
GATHER_SECONDS = 0.01  # Messages that come closer together than this are a stream.


class _Every:
    """Paces a chore, so that it is done at most once in so many seconds."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._next = seconds, 0.0

    def is_due(self) -> bool:
        if time.monotonic() < self._next:
            return False
        self._next = time.monotonic() + self._seconds
        return True


class Daemon:
    """Runs the game's threads until `stop` is set."""

    def __init__(self, store: GameWriter, since: datetime | None = None) -> None:
        self.store, self.since = store, since
        self.stop = threading.Event()
        self._mail_waits, self._letters_wait = threading.Event(), threading.Event()
        self._mailbox: Mailbox | None = None
        self._last_sent = self._stop_by = 0.0
        self._timekeeping, self._alerting = _Every(POLL_SECONDS), _Every(ALERT_SECONDS)
        self._sender, self._watch = Sender(store.config), clock.Watch(store)
        self._crash: BaseException | None = None

    @contextmanager
    def running(self) -> Iterator[None]:
        """Run for the length of a `with` block. At its end, the work in hand gets a moment."""
        config = self.store.config
        with once.serving(self.store), ExitStack() as stack:
            stack.callback(self._raise_any_crash)
            stack.enter_context(self._thread(self._keep_sending, self._sender.interrupt))
            stack.enter_context(self._thread(self._keep_working))
            stack.enter_context(self._thread(self._keep_pruning))
            stack.enter_context(self._thread(self._keep_drawing))
            if config.imap:
                stack.enter_context(self._thread(self._keep_watching))
            if config.site:
                stack.enter_context(self._thread(self._keep_publishing))
            if config.listen:
                stack.enter_context(listening(config, self._accept))
            yield

    def _raise_any_crash(self) -> None:
        if self._crash:
            raise self._crash

    def _accept(self, raw: bytes, via_our_server: bool) -> None:
        receiving.receive(self.store, raw, "listener", via_our_server)
        self._mail_waits.set()

    def _keep_watching(self) -> None:
        self._mailbox = receiving.mailbox(self.store, self.since, self._mail_waits.set)
        self._mailbox.watch(self.stop, lambda fault: self._note(memos.IMAP_FAULT, fault or ""))

    def _keep_publishing(self) -> None:
        publisher = Publisher(self.store)
        while not self.stop.wait(POLL_SECONDS):
            with suppress(TryLater):
                _log_fault(publisher.refresh() or "")

    def _keep_working(self) -> None:
        self._repeat(self._work, self._mail_waits, _log_fault)

    def _keep_sending(self) -> None:
        with closing(self._sender):
            self._repeat(self._send, self._letters_wait, partial(self._note, memos.SMTP_FAULT))

    def _keep_pruning(self) -> None:
        while not self.stop.is_set():
            with suppress(TryLater):
                clock.prune_old_mail(self.store)
            self.stop.wait(PRUNE_SECONDS)

    def _keep_drawing(self) -> None:
        self._repeat(self._draw, threading.Event(), partial(self._note, memos.BEACON_FAULT))

    def _draw(self) -> bool:
        """Make the draws whose rounds of the beacon are out. True if more may be due."""
        beacon.publish_schedule(self.store)
        made = beacon.draw_due(self.store)
        if made:
            self._letters_wait.set()
        return made

    def _work(self) -> bool:
        """Act on a batch of messages, or else on the clock. True if more may be waiting."""
        if self._alerting.is_due():  # First, since mail that is stuck ends the step.
            alerts.alert_minister(self.store)
        count = worker.act_on_batch(self.store)
        if count:
            self._letters_wait.set()
            if count < worker.BATCH:
                self._gather()
            return True
        if self._timekeeping.is_due():
            self._keep_time()
        return False

    def _gather(self) -> None:
        """While mail streams in, wait a moment for more of it, so that it shares one commit."""
        deadline = time.monotonic() + worker.BATCH_SECONDS
        while self._mail_waits.is_set() and time.monotonic() < deadline:
            self._mail_waits.clear()
            self._mail_waits.wait(GATHER_SECONDS)

    def _keep_time(self) -> None:
        """Act on deadlines, but only on those up to which mail has been read."""
        self._watch.look()
        clock.note_time(self.store)
        read_until = self.store.clock()
        if self.store.config.listen:
            with self.store.ledger.read_only() as session:
                read_until = stoppages.heard_until(session, read_until)
        if self.store.config.imap:
            if not self._mailbox or not self._mailbox.read_until:
                return
            read_until = min(read_until, self._mailbox.read_until)
        if clock.keep_time(self.store, read_until):
            self._letters_wait.set()

    def _send(self) -> bool:
        """Send a batch of letters. True if more may be due."""
        count = sending.send_batch(self.store, self._sender, self.stop)
        if count:
            self._last_sent = time.monotonic()
        elif time.monotonic() > self._last_sent + HANG_UP_SECONDS:
            self._sender.close()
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
                delay, fault = min(2 * delay, LONGEST_WAIT_SECONDS), str(error)
                note(fault)
                self.stop.wait(delay)
                continue
            if fault != "":
                delay, fault = POLL_SECONDS, ""
                note(fault)
            if not more:
                wake.wait(POLL_SECONDS)

    def _note(self, key: str, fault: str) -> None:
        """Log a mail server's fault, and record it for `dealer status`. Empty text clears it."""
        _log_fault(fault)
        with suppress(TryLater):
            memos.note(self.store.ledger, key, fault)

    @contextmanager
    def _thread(
        self, job: Callable[[], None], interrupt: Callable[[], None] | None = None
    ) -> Iterator[None]:
        """Run a job in a thread for the length of a `with` block. Its crash stops the daemon.

        A job that is slow to stop is interrupted, if it can be, and may then record what it did.
        """

        def run() -> None:
            try:
                job()
            except BaseException as error:  # A daemon with a dead thread would seem well.
                self._crash = error
                self.stop.set()

        thread = threading.Thread(target=run, name=job.__name__, daemon=True)
        thread.start()
        try:
            yield
        finally:
            for event in (self.stop, self._mail_waits, self._letters_wait):
                event.set()
            self._stop_by = self._stop_by or time.monotonic() + STOP_SECONDS
            thread.join(self._stop_by - time.monotonic())
            if interrupt:
                interrupt()
                thread.join(1)


def _log_fault(fault: str) -> None:
    if fault:
        log.warning(fault)
