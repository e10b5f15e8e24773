"""Runs `dealer` in a real process that can be killed at a chosen boundary.

The product has no hooks for this: the three ways by which it commits, acknowledges and sends are
wrapped from outside.
"""

import os
import signal
import threading
from collections import Counter
from contextlib import contextmanager

from dealer.cli import main
from dealer.ledger.database import Ledger
from dealer.mail.transport.smtp import Sender
from dealer.service import receiving
from tests.support.forks import forked


def launched(nomic, *arguments, kill_at=None, barrier=None):
    """It lists the boundaries that it passes in a file. Its first write waits at `barrier`."""
    arguments = ["--config", str(nomic.config_path), *arguments]
    return forked(_run, arguments, nomic.folder, kill_at, barrier)


def boundaries_passed(nomic):
    return (nomic.folder / "boundaries").read_text().splitlines()


def _run(arguments, folder, kill_at, barrier):
    counts = Counter()

    def reach(point):
        # Threads overtake each other, so each counts for itself.
        key = f"{threading.current_thread().name}: {point}"
        counts[key] += 1
        boundary = f"{key} {counts[key]}"
        with (folder / "boundaries").open("a") as file:
            print(boundary, file=file)
        if boundary == kill_at:
            os.kill(os.getpid(), signal.SIGKILL)

    Ledger.writing = _committing(Ledger.writing, reach, [barrier] if barrier else [])
    Sender.send = _between(Sender.send, reach, "before send", "after send")
    receiving.receive = _between(receiving.receive, reach, "on arrival", "before acknowledgement")
    main(arguments)


def _committing(writing, reach, barriers):
    @contextmanager
    def wrapped(ledger):
        while barriers:
            barriers.pop().wait(60)
        with writing(ledger) as session:
            yield session
            session.flush()
            reach("before commit")
        reach("after commit")

    return wrapped


def _between(function, reach, before, after):
    def wrapped(*arguments, **options):
        reach(before)
        result = function(*arguments, **options)
        reach(after)
        return result

    return wrapped
