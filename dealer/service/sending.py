"""Emptying the outbox. Only the process that holds the sending lock may do it."""

import logging
from contextlib import suppress

from filelock import Timeout

from dealer.errors import TryLater
from dealer.ledger import locks, memos, outbox
from dealer.ledger.schema import Letter
from dealer.mail.transport.compose import compose
from dealer.mail.transport.smtp import LetterDeferred, LetterRejected, Sender
from dealer.play.store import GameStore

log = logging.getLogger("dealer")

BATCH = 50


def send_batch(desk: GameStore, postman: Sender) -> int:
    """How many letters were due. If the server is down, they stay due and TryLater says why."""
    with desk.ledger.reading() as session:
        letters = outbox.due(session, desk.clock(), BATCH)
    sent: list[int] = []
    try:
        for letter in letters:
            if _send(desk, postman, letter):
                sent.append(letter.id)
    finally:
        if sent:  # A crash before this line sends them again, which is better than not at all.
            with desk.ledger.writing() as session:
                outbox.mark_sent(session, sent)
    return len(letters)


def send_all(desk: GameStore) -> None:
    postman = Sender(desk.config)
    try:
        while send_batch(desk, postman):
            pass
    except TryLater as error:
        memos.note(desk.ledger, memos.SMTP_FAULT, str(error))
        raise
    finally:
        postman.close()
    memos.note(desk.ledger, memos.SMTP_FAULT, "")


def send_unless_running(desk: GameStore) -> None:
    """A command sends the mail that it queued, unless a daemon is there to."""
    while not locks.daemon_is_running(desk.config):
        with suppress(Timeout), locks.sending(desk.config).acquire(timeout=0.5):
            send_all(desk)
            return


def _send(desk: GameStore, postman: Sender, letter: Letter) -> bool:
    raw = compose(
        desk.config,
        recipient=letter.recipient,
        subject=letter.subject,
        text=letter.text,
        html=letter.html,
        message_id=letter.message_id,
        date=letter.written,
        references=letter.thread.split(),
    )
    try:
        postman.send(letter.recipient, raw)
    except (LetterDeferred, LetterRejected) as error:
        log.warning("letter %d was not taken; `dealer status` says why", letter.id)
        retry_from = desk.clock() if isinstance(error, LetterDeferred) else None
        with desk.ledger.writing() as session:
            outbox.mark_refused(session, letter.id, str(error), retry_from)
        return False
    return True
