"""Sends the letters in the outbox. Only the process that holds the sending lock may do it."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from itertools import takewhile
from threading import Event

from filelock import Timeout

from dealer.config import Config
from dealer.errors import TryLater
from dealer.ledger import addresses, inbox, locks, memos, outbox
from dealer.ledger.schema import Letter
from dealer.letters import budget
from dealer.mail.transport.compose import compose
from dealer.mail.transport.smtp import Sender
from dealer.mail.transport.smtp_faults import LetterDeferred, LetterInterrupted, LetterRejected
from dealer.play.store import GameWriter

log = logging.getLogger("dealer")

BATCH = 50
_OTHERS_TO_TRY = 3


class _Stuck(Exception):
    """A letter was interrupted, and it is not yet known whether it or the server is at fault."""

    def __init__(self, letter: Letter, cause: str) -> None:
        self.letter, self.cause = letter, cause


def send_batch(store: GameWriter, sender: Sender, stop: Event | None = None) -> int:
    """Send some of the letters that are due, and return how many were taken up.

    If the account or the connection is at fault, they stay due, and TryLater says why. Once
    `stop` is set, no more are begun.
    """
    with store.ledger.read_only() as session:
        letters = budget.next_letters(store.config, session, store.clock(), BATCH)
        only_saved = store.config.smtp and memos.get(session, memos.ONLY_SAVED)
    if only_saved:
        _queue_those_only_saved(store, int(only_saved))
        return send_batch(store, sender, stop)
    try:
        _send_each(store, sender, takewhile(lambda _: not (stop and stop.is_set()), letters))
    except _Stuck as stuck:
        _get_past(store, sender, stuck)
    return len(letters)


def send_all(store: GameWriter) -> None:
    """Send every letter that is due, and record for `dealer status` how the server fared."""
    try:
        with closing(Sender(store.config)) as sender:
            while send_batch(store, sender):
                pass
    except TryLater as error:
        memos.note(store.ledger, memos.SMTP_FAULT, str(error))
        raise
    memos.note(store.ledger, memos.SMTP_FAULT, "")


def send_unless_running(store: GameWriter) -> None:
    """Send every letter that is due, unless a daemon is running, which will."""
    while not locks.daemon_is_running(store.config):
        with suppress(Timeout), locks.sending(store.config).acquire(timeout=0.5):
            send_all(store)
            return


def _send_each(store: GameWriter, sender: Sender, letters: Iterable[Letter]) -> list[int]:
    """Send letters in order, record what became of each, and return the numbers of those sent."""
    sent: list[int] = []
    try:
        for letter in letters:
            try:
                sender.send(letter.recipient, _composed(store.config, letter))
            except LetterInterrupted as error:
                raise _Stuck(letter, str(error)) from None
            except LetterDeferred as error:
                _record_refusal(store, letter, str(error), try_again=True)
            except LetterRejected as error:
                _record_refusal(store, letter, str(error), try_again=False)
            else:
                sent.append(letter.id)
    finally:
        if sent:  # A crash before this line sends them again, which is better than not at all.
            with store.ledger.writing() as session:
                outbox.mark_sent(session, sent, store.clock())
                if not store.config.smtp and not inbox.latest(session, 1):
                    memos.put(session, memos.ONLY_SAVED, max(sent))
    return sent


def _queue_those_only_saved(store: GameWriter, last: int) -> None:
    """Queue what went to the Maildir while the game was being set up, before any mail had come."""
    with store.ledger.writing() as session:
        for letter in outbox.unsend(session, last):
            if not letter.player or letter.recipient in addresses.of(session, letter.player):
                outbox.requeue(letter, letter.written)
        memos.put(session, memos.ONLY_SAVED, "")


def _get_past(store: GameWriter, sender: Sender, stuck: _Stuck) -> None:
    """Find whether an interrupted letter or the server is at fault, and defer the one or pause."""
    letter, now = stuck.letter, store.clock()
    with store.ledger.read_only() as session:
        others = outbox.others_due(session, now, letter, _OTHERS_TO_TRY)
        others = budget.affordable(store.config, session, now, others)
    # With no other letter to try, go by whether this one has been found at fault before.
    suspect = _send_one_of(store, sender, others) if others else letter.attempts > 0
    if not suspect:
        raise TryLater(f"{stuck.cause} It stopped at letter L{letter.id} to {letter.recipient}.")
    try:
        _send_each(store, sender, [letter])
    except _Stuck as again:
        error = f"Other letters go, but not this one: {again.cause}"
        _record_refusal(store, letter, error, try_again=True)


def _send_one_of(store: GameWriter, sender: Sender, letters: Sequence[Letter]) -> bool:
    """Try letters until the server takes one, and return whether it did."""
    for letter in letters:
        with suppress(_Stuck):
            sent = _send_each(store, sender, [letter])
            if sent:
                return True
    return False


def _record_refusal(store: GameWriter, letter: Letter, error: str, *, try_again: bool) -> None:
    log.warning("letter %d was not taken; `dealer status` says why", letter.id)
    with store.ledger.writing() as session:
        outbox.mark_refused(session, letter.id, error, store.clock() if try_again else None)


def _composed(config: Config, letter: Letter) -> bytes:
    return compose(
        config,
        recipient=letter.recipient,
        subject=letter.subject,
        text=letter.text,
        html=letter.html,
        message_id=letter.message_id,
        date=letter.written,
        references=letter.thread.split(),
        cites_itself=letter.player is not None,
    )
