"""What goes wrong around the Dealer: its process, its disk, its mail server and its relay."""

import re
import sqlite3
from contextlib import closing, contextmanager
from hashlib import sha256
from unittest.mock import patch

from sqlalchemy import event

from dealer.errors import TryLater
from dealer.ledger import database
from dealer.mail.transport.smtp_faults import LetterDeferred, LetterInterrupted
from tests.support import relay


class Crash(BaseException):
    """The process has died. Nothing in it may catch this."""


@contextmanager
def crash(ledger, random):
    """The process dies at some statement or commit, and so can make no other."""
    left = random.choice((random.randint(1, 8), random.randint(1, 300)))

    def step(*_):
        nonlocal left
        left -= 1
        if left < 0:
            raise Crash

    def connection_of(session, real=database._connection):  # Plain SQL fires no event.
        step()
        return real(session)

    with (
        _listening(ledger, step, "before_cursor_execute", "commit"),
        patch.object(database, "_connection", connection_of),
    ):
        yield


@contextmanager
def failed_commit(ledger, _random):
    """The disk fails when all the work is done, and only the commit is left."""

    def fail(connection):
        connection.connection.rollback()  # as SQLite does
        error = sqlite3.OperationalError("disk I/O error")
        error.sqlite_errorcode = sqlite3.SQLITE_IOERR
        raise error

    with _listening(ledger, fail, "commit"):
        yield


@contextmanager
def full_disk(ledger, _random):
    """SQLite refuses to let the file grow."""
    with _pragma(ledger, "max_page_count", 1):
        yield


@contextmanager
def lock(ledger, _random):
    """Another program holds the write lock, for longer than the Dealer waits."""
    with _pragma(ledger, "busy_timeout", 0), closing(sqlite3.connect(ledger.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def _listening(ledger, listener, *moments):
    for moment in moments:
        event.listen(ledger._engine, moment, listener)
    try:
        yield
    finally:
        for moment in moments:
            event.remove(ledger._engine, moment, listener)


@contextmanager
def _pragma(ledger, name, value):
    with ledger.read_only() as session:
        connection = session.connection().connection.driver_connection
    [[usual]] = connection.execute(f"PRAGMA {name}")
    connection.execute(f"PRAGMA {name} = {value}")
    try:
        yield
    finally:
        connection.execute(f"PRAGMA {name} = {usual}")


class MailServer:
    """Stands in for the Dealer's `Sender`, and keeps a hash of each letter that it takes."""

    def __init__(self, random, counts):
        self.random, self.counts = random, counts
        self.fault_rate = 0.0
        self.taken = {}  # by Message-ID: the recipient and the hash

    def send(self, recipient, raw):
        fault = None
        if self.random.random() < self.fault_rate:
            fault = self.random.choice(("defers", "is down", "hangs up", "takes and hangs up"))
            self.counts[f"fault: the server {fault}"] += 1
        if fault in (None, "takes and hangs up"):
            self._take(recipient, raw)
        if fault:
            raise {"defers": LetterDeferred, "is down": TryLater}.get(fault, LetterInterrupted)(
                fault
            )

    def close(self):
        pass

    def _take(self, recipient, raw):
        message_id = re.search(rb"\nMessage-ID: (\S+)", raw)[1].decode()
        if message_id in self.taken:
            self.counts["letters: sent again"] += 1
        letter = recipient, hash(re.sub(rb"\nDate: .*", b"", raw, count=1))  # A clock is mended.
        assert self.taken.setdefault(message_id, letter) == letter, f"{message_id} has changed"


class Relay:
    """Answers in place of the beacon's relays. Its `fault` is "is down", "lies", or None."""

    def __init__(self, counts):
        self.counts, self.fault = counts, None

    def ask(self, url):
        number = int(url.rpartition("/")[2])
        if self.fault:
            self.counts[f"fault: the relay {self.fault}"] += 1
        if self.fault == "is down":
            raise ConnectionRefusedError
        return relay.sign(number + 1 if self.fault == "lies" else number)

    @staticmethod
    def randomness(number):
        return sha256(bytes.fromhex(relay.sign(number))).hexdigest()
