"""Acting on the mail that waits, in order of arrival.

Messages that wait together share a commit, and the outcome is the same as if each had come alone.
"""

import logging
import multiprocessing
import signal
import time
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from dealer.config import Config
from dealer.errors import Damaged, TryLater
from dealer.ledger import inbox, locks
from dealer.ledger.schema import InboxRow, Outcome
from dealer.oversight import health, list_marks
from dealer.play import intake
from dealer.play.intake import Arrival
from dealer.play.store import GameWriter

log = logging.getLogger("dealer")

BATCH = 50  # few enough to be acted on in time, so that none is proven twice
BATCH_SECONDS = 0.25
MOST_CRASHES = 3  # after so many, a message is tried in a process of its own
_TRIALS = 2
_TRIAL_SECONDS = 120

T = TypeVar("T")


def act_on_all(store: GameWriter) -> None:
    """Act on every message that waits."""
    while act_on_batch(store):
        pass


def act_on_batch(store: GameWriter) -> int:
    """Act on the oldest messages. Returns how many it took up, which is 0 only if none waits."""
    with store.ledger.read_only() as session:
        if not inbox.oldest_waiting(session):
            return 0
    with locks.working(store.config):
        waiting = _waiting(store, BATCH)
        if waiting and not crash_count(store.config, waiting[0].id):
            with counting_crashes(store.config, waiting[0].id):
                if _try(store, waiting):
                    return len(waiting)
        for _ in waiting:  # One at a time, a message that is at fault shows itself.
            _act_on_oldest(store)
    return len(waiting)


def _waiting(store: GameWriter, most: int) -> list[InboxRow]:
    with store.ledger.read_only() as session:
        return inbox.waiting(session, most)


def _examine(store: GameWriter, waiting: Sequence[InboxRow]) -> Iterator[Arrival]:
    """Parse and prove each message. That may ask DNS, and needs no write lock."""
    with store.ledger.read_only() as session:
        usual_mark = list_marks.usual_mark(session, store.config, store.clock())
    for mail in _until_deadline(waiting):
        yield (arrival := intake.examine(mail, store.config, usual_mark))
        if posted := arrival.proof.posted:
            usual_mark = max(usual_mark, posted.mark)


def _act(store: GameWriter, batch: Sequence[Arrival]) -> None:
    """Act on a batch in one commit. Raises TryLater if its first message waits for DNS."""
    done: list[InboxRow] = []
    waits_for_dns = None
    with store.transaction() as transaction:
        for arrival in _until_deadline(batch):
            # The Minister may have dismissed it by now, or let an older one be run.
            if inbox.oldest_waiting(transaction.session) != arrival.mail.id:
                break
            if not intake.act_on(transaction, arrival):
                waits_for_dns = arrival.mail.id
                break
            done.append(arrival.mail)
    for mail in done:
        level = logging.INFO if mail.status == "done" else logging.WARNING
        sender = transaction.state.name(mail.player) if mail.player else "no player"
        log.log(level, "message %d, %s, from %s: %s", mail.id, mail.kind, sender, mail.outcome)
    if waits_for_dns and not done:
        raise TryLater(health.dns_wait(waits_for_dns))


def _until_deadline(items: Iterable[T]) -> Iterator[T]:
    """Yield the first item, and more while there is time, so that slow DNS holds up nobody."""
    deadline = time.monotonic() + BATCH_SECONDS
    for item in items:
        yield item
        if time.monotonic() > deadline:
            return


def _try(store: GameWriter, waiting: Sequence[InboxRow]) -> bool:
    """Act on messages. False if several meet a bug. One that meets it alone is set aside."""
    try:
        _act(store, list(_examine(store, waiting)))
        return True
    except (TryLater, Damaged):
        raise
    except Exception as error:  # Its own words may hold a card.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        fault = f"it raised {type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
    if is_alone := len(waiting) == 1:
        _set_aside(store, waiting[0].id, fault)
    return is_alone


def _act_on_oldest(store: GameWriter) -> None:
    """Act on one message, and set it aside if it fails."""
    for mail in _waiting(store, 1):
        is_suspect = crash_count(store.config, mail.id) >= MOST_CRASHES
        with counting_crashes(store.config, mail.id):
            if not is_suspect:
                _try(store, [mail])
            elif all(_kills_a_process(store.config, mail.id) for _ in range(_TRIALS)):
                fault = "it crashes or hangs the Dealer, even when it is tried alone"
                _set_aside(store, mail.id, fault)


def _kills_a_process(config: Config, number: int) -> bool:
    """Act on a message in a new process, and return whether that died or hung.

    A worker may be killed from outside at any moment. Only this shows a message to be the cause.
    """
    trial = multiprocessing.get_context("spawn").Process(
        target=_act_apart, args=(config, number), daemon=True
    )
    trial.start()
    trial.join(_TRIAL_SECONDS)
    status = trial.exitcode
    trial.kill()
    if status in (-signal.SIGTERM, TryLater.EXIT_STATUS):
        raise TryLater(f"Message {number} could not be tried just now.")
    return status != 0


def _act_apart(config: Config, number: int) -> None:
    try:
        store = GameWriter(config)
        if waiting := [mail for mail in _waiting(store, 1) if mail.id == number]:
            _try(store, waiting)
    except (TryLater, Damaged, KeyboardInterrupt):
        raise SystemExit(TryLater.EXIT_STATUS) from None


def _set_aside(store: GameWriter, number: int, fault: str) -> None:
    with store.ledger.writing() as session:
        mail = inbox.get(session, number)
        if mail.status == "waiting":
            mail.mark("aside", Outcome.FAULT, detail=fault)
    log.error("message %d is set aside: %s", number, fault)


def crash_count(config: Config, mail: int) -> int:
    """How many times in a row the worker has crashed in a batch that began with this message.

    It is kept in a file that a crash leaves behind. In the ledger it would cost every batch a
    second write to the disk. Only the holder of the working lock may use it.
    """
    with suppress(OSError, ValueError):
        number, crashes = map(int, _crash_file(config).read_text().split())
        return crashes if number == mail else 0
    return 0


@contextmanager
def counting_crashes(config: Config, mail: int) -> Iterator[None]:
    """Record a crash in advance, and erase the count if the block ends without one."""
    crashes = crash_count(config, mail) + 1
    with suppress(OSError):  # A full disk is the ledger's to report.
        _crash_file(config).write_text(f"{mail} {crashes}")
    try:
        yield
    finally:
        _crash_file(config).unlink(missing_ok=True)


def _crash_file(config: Config) -> Path:
    return config.game.ledger.with_name(f".{config.game.ledger.name}.in-hand")
