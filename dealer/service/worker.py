"""Acting on the mail that waits, in order of arrival.

Messages that wait together share a commit, and the outcome is the same as if each had come alone.
"""

import logging
import time
import traceback
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from dealer.errors import TryLater
from dealer.ledger import inbox
from dealer.ledger.schema import InboxRow
from dealer.mail.auth.proof import Proof
from dealer.play import authorship, intake
from dealer.play.reading import Reading
from dealer.play.store import GameStore
from dealer.service import deaths

log = logging.getLogger("dealer")

BATCH = 100
BATCH_SECONDS = 0.25
MOST_DEATHS = 3

T = TypeVar("T")


class Examined(NamedTuple):
    """A message that has been read, and whose sender has been looked into."""

    mail: InboxRow
    reading: Reading
    proof: Proof


def act_on_all(store: GameStore) -> None:
    """Act on every message that waits."""
    while act_on_batch(store):
        pass


def act_on_batch(store: GameStore, most: int = BATCH) -> int:
    """Act on the oldest messages. Returns how many it took up, which is 0 only if none waits."""
    with store.ledger.reading() as session:
        if not (waiting := inbox.waiting(session, most)):
            return 0
        store.head(session)  # A damaged journal stops the worker here, and is no message's fault.
    first = waiting[0].id
    died = deaths.count(store.config, first)
    if died:  # Taken one at a time, the message at fault will show itself.
        waiting = waiting[:1]
    try:
        if died >= MOST_DEATHS:
            _set_aside(store, first, f"the worker died {died} times while it was in hand")
        else:
            with deaths.marked(store.config, first):
                act(store, examine(store, waiting))
    except TryLater:
        raise
    except Exception as error:
        if waiting[1:]:
            return act_on_batch(store, 1)
        _set_aside(store, first, _described(error))
    if died:
        deaths.forget(store.config, first)
    return len(waiting)


def examine(store: GameStore, waiting: Sequence[InboxRow]) -> list[Examined]:
    """Read and prove each message. These are the slow steps, and need no write lock."""
    config = store.config
    with store.ledger.reading() as session:
        state = store.head(session).state
        readings = [
            intake.reading_of(mail, config, session, state) for mail in _until_deadline(waiting)
        ]
        posts = any(reading.message.public for reading in readings)
        list_signs = posts and authorship.list_signs(session, store.clock())
    return [
        Examined(mail, reading, intake.proof_of(mail, config, reading, list_signs=list_signs))
        for mail, reading in _until_deadline(zip(waiting, readings, strict=False))
    ]


def act(store: GameStore, batch: Sequence[Examined]) -> None:
    """Act on a batch in one commit. A reading that has gone stale is left to be made again."""
    done: list[InboxRow] = []
    with store.transaction() as transaction:
        session = transaction.session
        # Another process may have got to them first.
        waiting = inbox.waiting_numbers(session, len(batch), after=batch[0].mail.id - 1)
        for number, (mail, reading, proof) in _until_deadline(zip(waiting, batch, strict=False)):
            if number != mail.id or not reading.holds_in(session, transaction.state):
                break
            intake.act_on(transaction, mail, reading, proof)
            done.append(mail)
    for mail in done:
        level = logging.INFO if mail.status == "done" else logging.WARNING
        sender = transaction.state.name(mail.player) if mail.player else "no player"
        log.log(level, "message %d, %s, from %s: %s", mail.id, mail.kind, sender, mail.outcome)


def _until_deadline(items: Iterable[T]) -> Iterator[T]:
    """Yield the first item, and more while there is time, so that slow DNS holds up nobody."""
    deadline = time.monotonic() + BATCH_SECONDS
    for item in items:
        yield item
        if time.monotonic() > deadline:
            return


def _described(error: Exception) -> str:
    """The error's kind and place. Its own text could hold cards."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"it raised {type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"


def _set_aside(store: GameStore, number: int, fault: str) -> None:
    with store.ledger.writing() as session:
        mail = session.get_one(InboxRow, number)
        if mail.status == "waiting":
            mail.status, mail.outcome = "aside", fault
    log.error("message %d is set aside: %s", number, fault)
