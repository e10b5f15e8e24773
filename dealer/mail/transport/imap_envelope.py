"""Finds the game's mail in a mailbox, by a few headers and without downloading it."""

import re
from collections import Counter
from collections.abc import Iterator

from dealer.address import ADDRESS, stored_form
from dealer.config import Config
from dealer.mail.parsing import mailing_list
from dealer.mail.parsing.headers import Headers
from dealer.mail.transport.imap_session import ImapSession, Reply

_RECIPIENT_FIELDS = (
    *("to", "cc", "bcc", "resent-to", "delivered-to", "x-delivered-to", "x-original-to"),
    *("envelope-to", "x-envelope-to", "x-forwarded-to", "resent-cc", "original-recipient"),
)
_FIELDS = ("from", "list-id", "received", *_RECIPIENT_FIELDS)
_RECEIVED_FOR = re.compile(rf"\bfor\s+<?({ADDRESS.pattern})", re.IGNORECASE)

ENVELOPE = [
    "INTERNALDATE",
    "RFC822.SIZE",
    f"BODY.PEEK[HEADER.FIELDS ({' '.join(_FIELDS).upper()})]",
]
"""What is fetched of every message."""

OPENING = ["BODY.PEEK[]<0.65536>"]
"""What is fetched if the server finds no recipient, which it may fail to after a stray byte."""
_AT_ONCE = _RECENT = 200
_RECENT_SPAM = 1000


def envelopes(session: ImapSession, uids: list[int]) -> Iterator[tuple[int, Reply | None]]:
    """Each of these UIDs in the open folder, with its envelope if the server gave it."""
    for start in range(0, len(uids), _AT_ONCE):
        batch = uids[start : start + _AT_ONCE]
        found = session.fetch(batch, ENVELOPE)
        yield from ((uid, found.get(uid)) for uid in batch)


def recipients(headers: Headers) -> set[str]:
    """Whom a message is addressed or was delivered to. A blind copy may show only in Received."""
    delivered = _RECEIVED_FOR.findall(" ".join(headers.all("received")))
    return {*headers.addresses(*_RECIPIENT_FIELDS), *map(stored_form, delivered)}


def is_ours(headers: Headers, config: Config) -> bool:
    """Whether a message was sent to the Dealer or the forum, or came through the list."""
    if config.imap and stored_form(config.imap.user) == config.game.address:
        return True  # The mailbox is the Dealer's own, so even a blind copy is meant for it.
    ours = mailing_list.our_addresses(config) & recipients(headers)
    return bool(ours) or mailing_list.is_public(headers, config)


def list_ids(session: ImapSession) -> Counter[str]:
    """How often each List-Id occurs on the latest mail of the folders that are read."""
    latest = (each for folder in session.folders() for each in _latest(session, folder, _RECENT))
    return Counter(list_id for headers in latest for list_id in headers.list_ids())


def ours_in_spam(session: ImapSession, config: Config) -> dict[str, int]:
    """How much of the game's mail is among the latest in each spam folder that is not read."""
    read = session.folders()
    return Counter(
        folder
        for folder in session.spam_folders()
        if folder not in read
        for headers in _latest(session, folder, _RECENT_SPAM)
        if is_ours(headers, config)
    )


def folder_holding(session: ImapSession, config: Config, word: str) -> str | None:
    """The folder, read or spam, with a message for the game that has `word` in its subject."""
    for folder in dict.fromkeys((*session.folders(), *session.spam_folders())):
        if any(is_ours(it, config) for it in _latest(session, folder, _RECENT, "SUBJECT", word)):
            return folder
    return None


def _latest(session: ImapSession, folder: str, most: int, *criteria: str) -> list[Headers]:
    """The headers of those of a folder's latest messages that match."""
    session.select(folder)
    found = envelopes(session, session.latest(most, *criteria))
    return [Headers.of(envelope.raw) for _, envelope in found if envelope]
