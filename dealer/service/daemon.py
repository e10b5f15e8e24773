"""The daemon: receivers fill the inbox, a worker acts on it, and a sender empties the outbox."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from datetime import datetime
from functools import partial
from threading import Event, Thread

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
        self.stop = Event()
        self._mail_waits, self._letters_wait = Event(), Event()
        self._mailbox: Mailbox | None = None
        self._last_sent = 0.0
        self._timekeeping, self._alerting = _Every(POLL_SECONDS), _Every(ALERT_SECONDS)
        self._pruning, self._publisher = _Every(PRUNE_SECONDS), Publisher(store)
        self._sender, self._watch = Sender(store.config), clock.Watch(store)
        self._crash: BaseException | None = None

    @contextmanager
    def running(self) -> Iterator[None]:
        """Run for the length of a `with` block. At its end, the work in hand gets a moment."""
        config, repeat = self.store.config, self._repeat
        with once.serving(self.store):
            threads = [
                sender := self._start("sender", self._keep_sending),
                self._start("worker", lambda: repeat(self._work, self._mail_waits)),
                self._start("beacon", lambda: repeat(self._draw, Event(), memos.BEACON_FAULT)),
                self._start("chores", lambda: repeat(self._do_chores, Event())),
                self._start("mailbox", self._keep_watching),
            ]
            try:
                with listening(config, self._accept) if config.listen else nullcontext():
                    yield
            finally:
                for event in (self.stop, self._mail_waits, self._letters_wait):
                    event.set()
                deadline = time.monotonic() + STOP_SECONDS
                for thread in threads:
                    thread.join(deadline - time.monotonic())
                self._sender.interrupt()  # If a server is slow, the letters that went are recorded.
                sender.join(1)
                if self._crash:
                    raise self._crash

    def _start(self, name: str, job: Callable[[], None]) -> Thread:
        """Run a job in a thread. Its crash stops the daemon, which would otherwise seem well."""

        def run() -> None:
            try:
                job()
            except BaseException as error:
                self._crash = error
                self.stop.set()

        thread = Thread(target=run, name=name, daemon=True)
        thread.start()
        return thread

    def _accept(self, raw: bytes, via_our_server: bool) -> None:
        receiving.receive(self.store, raw, "listener", via_our_server)
        self._mail_waits.set()

    def _keep_watching(self) -> None:
        if self.store.config.imap:
            self._mailbox = receiving.mailbox(self.store, self.since, self._mail_waits.set)
            self._mailbox.watch(self.stop, partial(self._note, memos.IMAP_FAULT))

    def _keep_sending(self) -> None:
        with closing(self._sender):
            self._repeat(self._send, self._letters_wait, memos.SMTP_FAULT)

    def _do_chores(self) -> bool:
        """Bring the site up to date, and prune old mail. Neither leaves more to do."""
        self._note("", self._publisher.refresh() or "")
        if self._pruning.is_due():
            clock.prune_old_mail(self.store)
        return False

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
            self.stop.wait(GATHER_SECONDS)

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

    def _repeat(self, step: Callable[[], bool], wake: Event, memo: str = "") -> None:
        """Take steps until stopped: at once while there is more to do, and backing off if stuck."""
        delay, fault = POLL_SECONDS, None
        while not self.stop.is_set():
            wake.clear()
            try:
                more = step()
            except TryLater as error:
                delay, fault = min(2 * delay, LONGEST_WAIT_SECONDS), str(error)
                self._note(memo, fault)
                self.stop.wait(delay)
                continue
            if fault != "":
                delay, fault = POLL_SECONDS, ""
                self._note(memo, fault)
            if not more:
                wake.wait(POLL_SECONDS)

    def _note(self, memo: str, fault: str) -> None:
        """Log a fault, and record it for `dealer status` if it has a memo. "" clears that."""
        if fault:
            log.warning(fault)
        if memo:
            with suppress(TryLater):
                memos.note(self.store.ledger, memo, fault)
