"""The daemon's work, done step by step in one thread, and done again when a fault stops it."""

from contextlib import ExitStack, contextmanager, suppress
from math import inf
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

from dealer.errors import TryLater
from dealer.ledger import stoppages
from dealer.mail.transport.fetched import Fetched
from dealer.service import beacon, clock, receiving, sending, worker
from tests.simulation import faults
from tests.support import signing

_LEDGER_FAULTS = (faults.crash, faults.failed_commit, faults.full_disk, faults.lock)
_LEDGER_FAULT_RATE = 0.05
_SERVER_FAULT_RATE = 0.01


class Host:
    """Its faults have a `Random` of their own, since they must make no difference to the game."""

    def __init__(self, driver, random, counts):
        self.driver, self.random, self.counts = driver, random, counts
        self.server, self.relay = faults.MailServer(random, counts), faults.Relay(counts)
        self._fault_rate = 0.0

    @contextmanager
    def running(self):
        """Cuts the product off from the network, the wall clock, and chance in its secrets."""
        stand_ins = {
            "dealer.mail.auth.proof.dns_lookup": signing.lookup,
            "dealer.service.beacon._ask": self.relay.ask,
            "dealer.service.sending.Sender": lambda _: self.server,
            "dealer.service.worker.BATCH_SECONDS": inf,
            "dealer.play.transaction.secrets": SimpleNamespace(token_bytes=Random(0).randbytes),
            "dealer.play.store.datetime": SimpleNamespace(now=lambda _: self.driver.now),
        }
        with ExitStack() as stack:
            for name, stand_in in stand_ins.items():
                stack.enter_context(patch(name, stand_in))
            stack.callback(lambda: self.driver.store.ledger.close())
            yield

    def allow_faults(self, bad_luck):
        self._fault_rate = _LEDGER_FAULT_RATE * bad_luck
        self.server.fault_rate = _SERVER_FAULT_RATE * bad_luck

    def persist(self, task, work):
        """Does some work, perhaps under a fault, and then again if the fault stopped it."""
        if self.random.random() < self._fault_rate:
            fault = self.random.choice(_LEDGER_FAULTS)
            with suppress(faults.Crash, TryLater), fault(self.driver.store.ledger, self.random):
                return work(self.driver.store)
            self.counts[f"fault: {fault.__name__.replace('_', ' ')} while {task}"] += 1
            if fault is faults.crash:
                self.driver.restart()
        return work(self.driver.store)

    def take_in(self, backlog):
        """Stores messages in one commit, as a fetch from the mailbox does, and acts on them."""

        def keep(store):
            with store.ledger.writing() as session:
                for raw in backlog:
                    receiving.keep(store, session, Fetched(raw, store.clock()), "imap")

        self.persist("storing", keep)
        self.persist("acting", worker.act_on_all)

    def go_on_after_a_leap(self):
        """No deadline passes until the Minister has said that the clock is right."""
        assert not self.persist("keeping time", clock.keep_time)
        with self.driver.store.transaction() as transaction:
            stoppages.trust_clock(transaction.session, transaction.now)

    def keep_time(self):
        self.persist("keeping time", clock.note_time)
        self.persist("keeping time", _draw)
        self.persist("keeping time", clock.keep_time)
        self.persist("keeping time", _draw)

    def send(self):
        """Letters that the server will not take now stay in the outbox."""

        def send(store):
            try:
                while sending.send_batch(store, self.server) == sending.BATCH:
                    pass
            except TryLater as error:
                if str(store.ledger.path) in str(error):
                    raise

        self.persist("sending", send)

    def prune(self):
        self.persist("pruning", clock.prune_old_mail)


def _draw(store):
    beacon.publish_schedule(store)
    try:
        while beacon.draw_due(store):
            pass
    except TryLater as error:
        if "No relay gave" not in str(error):
            raise
