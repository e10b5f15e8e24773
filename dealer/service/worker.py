"""Acting on the mail that waits, in order of arrival.

Messages that wait together share a commit, and the outcome is the same as if each had come alone.
"""

import logging
import time
import traceback
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from dealer.errors import TryLater
from dealer.ledger import inbox
from dealer.ledger.schema import InboxRow
from dealer.mail.auth.proof import Proof
from dealer.play import intake
from dealer.play.reading import Reading
from dealer.play.store import GameStore
from rules.model.state import State

log = logging.getLogger("dealer")

BATCH = 20
BATCH_SECONDS = 0.1

Examined = tuple[InboxRow, Reading, Proof]
T = TypeVar("T")


def act_on_all(desk: GameStore) -> None:
    while act_on_batch(desk):
        pass


def act_on_batch(desk: GameStore, most: int = BATCH) -> int:
    """How many messages it took up, which is 0 only if none waits."""
    with desk.ledger.reading() as session:
        if not (waiting := inbox.waiting(session, most)):
            return 0
        state = desk.head(session).state
    try:
        _act(desk, _examined(desk, waiting, state))
    except TryLater:
        raise
    except Exception as error:
        if waiting[1:]:  # Taken one at a time, the message at fault will show itself.
            return act_on_batch(desk, 1)
        _set_aside(desk, waiting[0].id, error)
    return len(waiting)


def _examined(desk: GameStore, waiting: Sequence[InboxRow], state: State) -> list[Examined]:
    """The slow steps, which need no write lock."""
    with desk.ledger.reading() as session:
        readings = [intake.reading_of(mail, desk.config, session, state) for mail in waiting]
    return [
        (mail, reading, intake.proof_of(mail, desk.config, reading))
        for mail, reading in _until_deadline(zip(waiting, readings, strict=True))
    ]


def _act(desk: GameStore, batch: Sequence[Examined]) -> None:
    """Whatever has been overtaken since it was examined is left waiting, to be read again."""
    done: list[InboxRow] = []
    with desk.transaction() as transaction:
        session = transaction.session
        numbers = inbox.waiting_numbers(session, len(batch))
        for number, (mail, reading, proof) in _until_deadline(zip(numbers, batch, strict=False)):
            if number != mail.id or not reading.holds_in(session, transaction.state):
                break
            intake.act_on(transaction, mail, reading, proof)
            done.append(mail)
    for mail in done:
        level = logging.INFO if mail.status == "done" else logging.WARNING
        sender = transaction.state.name(mail.player) if mail.player else "no player"
        log.log(level, "message %d, %s, from %s: %s", mail.id, mail.kind, sender, mail.outcome)


def _until_deadline(items: Iterable[T]) -> Iterator[T]:
    """The first, and more while there is time: slow DNS or long replies must hold up nobody."""
    deadline = time.monotonic() + BATCH_SECONDS
    for item in items:
        yield item
        if time.monotonic() > deadline:
            return


def _set_aside(desk: GameStore, number: int, error: Exception) -> None:
    # The error's own text could hold cards, so only its kind and its place are kept.
    frame = traceback.extract_tb(error.__traceback__)[-1]
    fault = f"it raised {type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
    with desk.ledger.writing() as session:
        mail = session.get_one(InboxRow, number)
        if mail.status == "waiting":
            mail.status, mail.outcome = "aside", fault
    log.error("message %d is set aside: %s", number, fault)
