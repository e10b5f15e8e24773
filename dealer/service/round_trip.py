"""Sends a real test letter, and waits for it to come in as the game's mail does."""

import secrets
import time
from contextlib import ExitStack, closing

from dealer.errors import TryLater
from dealer.ledger import inbox, locks
from dealer.mail.transport import imap_envelope
from dealer.mail.transport.compose import compose, new_message_id
from dealer.mail.transport.imap_session import ImapSession
from dealer.mail.transport.listener import listening
from dealer.mail.transport.smtp import Sender
from dealer.mail.transport.smtp_faults import LetterDeferred, LetterRejected
from dealer.play.store import GameWriter
from dealer.service import receiving
from rules.errors import Refusal

_LOOK_SECONDS = 1
_TEXT = "This is a test of the Dealer's mail, sent by `dealer check --send`. It needs no answer.\n"


def prove(store: GameWriter, recipient: str, seconds: float) -> None:
    """Write to the game's address or the forum's. Raises unless the letter is back in time."""
    config, word = store.config, secrets.token_hex(8)
    if not config.smtp:
        raise Refusal("No test letter can be sent: there is no [smtp].")
    imap = ImapSession(config.imap) if config.imap else None
    with store.ledger.read_only() as session:
        last = max((each.id for each in inbox.latest(session, 1)), default=0)

    def keep(raw: bytes, via_our_server: bool) -> None:
        receiving.receive(store, raw, "listener", via_our_server)

    with ExitStack() as stack:
        if imap:
            stack.enter_context(imap.connected())
        if config.listen and not locks.daemon_is_running(config):
            stack.enter_context(listening(config, keep))
        _send(store, recipient, word)
        deadline = time.monotonic() + seconds
        while not _has_arrived(store, imap, word, last):
            if time.monotonic() > deadline:
                raise TryLater(_missing(store, recipient, seconds))
            time.sleep(_LOOK_SECONDS)


def _send(store: GameWriter, recipient: str, word: str) -> None:
    raw = compose(
        store.config,
        recipient=recipient,
        subject=f"[{store.config.game.name}] Test letter {word}",
        text=f"{_TEXT}\n{word}\n",
        html=None,
        message_id=new_message_id(store.config),
        date=store.clock(),
    )
    try:
        with closing(Sender(store.config)) as sender:
            sender.send(recipient, raw)
    except (LetterDeferred, LetterRejected) as error:
        raise Refusal(str(error)) from None


def _has_arrived(store: GameWriter, imap: ImapSession | None, word: str, last: int) -> bool:
    """Whether a message with this word is in the mailbox, or in the inbox after number `last`."""
    with store.ledger.read_only() as session:
        if inbox.any_holds(session, word.encode(), after=last):
            return True
    folder = imap_envelope.folder_holding(imap, store.config, word) if imap else None
    if folder and imap and folder not in imap.folders():
        raise Refusal(
            f"The test letter went to the spam folder {folder!r}. "
            "Make a filter that keeps the game's mail out of it, or add it to imap.folders."
        )
    return folder is not None


def _missing(store: GameWriter, recipient: str, seconds: float) -> str:
    """The error text for a test letter that has not come back, with its likeliest cause."""
    late = f"The test letter to {recipient} was sent, but has not come back in {seconds:g} seconds."
    if recipient != store.config.game.address:
        return (
            f"{late} The list may be holding it, or the Dealer may not be subscribed to its own "
            "posts. Gmail withholds those, so there, look in the list's archive."
        )
    if store.config.imap:
        return f"{late} Check that game.address is delivered to imap.user, in one of imap.folders."
    return f"{late} Check that your mail server passes game.address on to the Dealer."
