"""Emptying the outbox. The caller holds the sending lock, so only one process does it at a time."""

import logging

from dealer.errors import TryLater
from dealer.ledger import memos, outbox
from dealer.ledger.schema import Letter
from dealer.mail.compose import compose
from dealer.mail.smtp import LetterDeferred, LetterRejected, Postman
from dealer.transaction import Desk

log = logging.getLogger("dealer")

BATCH = 50


def send_batch(desk: Desk, postman: Postman) -> int:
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


def send_all(desk: Desk) -> None:
    postman = Postman(desk.config)
    try:
        while send_batch(desk, postman):
            pass
    except TryLater as error:
        note_health(desk, memos.SMTP_FAULT, str(error))
        raise
    finally:
        postman.close()
    note_health(desk, memos.SMTP_FAULT, "")


def note_health(desk: Desk, key: str, fault: str) -> None:
    """Keeps the latest word of a mail server for `dealer status`."""
    with desk.ledger.reading() as session:
        if memos.get(session, key) == fault:
            return
    with desk.ledger.writing() as session:
        memos.put(session, key, fault)


def _send(desk: Desk, postman: Postman, letter: Letter) -> bool:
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
