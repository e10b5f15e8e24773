"""Finds the game's mail in a mailbox, by a few headers and without downloading it."""

import re
from collections import Counter

from dealer.address import ADDRESS, stored_form
from dealer.config import Config
from dealer.mail.parsing import mailing_list
from dealer.mail.parsing.headers import Headers
from dealer.mail.transport.imap_session import ImapSession, Items, content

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
_RECENT = 200
_RECENT_SPAM = 1000


def headers_of(envelope: Items) -> Headers:
    """The headers in a fetched envelope or opening."""
    return Headers.of(content(envelope) or b"")


def recipients(headers: Headers) -> set[str]:
    """Whom a message is addressed or was delivered to. A blind copy may show only in Received."""
    delivered = _RECEIVED_FOR.findall(" ".join(headers.all("received")))
    return {*headers.addresses(*_RECIPIENT_FIELDS), *map(stored_form, delivered)}


def is_ours(envelope: Items, config: Config) -> bool:
    """Whether a message was sent to the Dealer or the forum, or came through the list."""
    if config.imap and stored_form(config.imap.user) == config.game.address:
        return True  # The mailbox is the Dealer's own, so even a blind copy is meant for it.
    headers = headers_of(envelope)
    ours = mailing_list.our_addresses(config) & recipients(headers)
    return bool(ours) or mailing_list.is_public(headers, config)


def list_ids(session: ImapSession) -> Counter[str]:
    """How often each List-Id occurs on the latest mail of the folders that are read."""
    envelopes = (each for folder in session.folders() for each in _latest(session, folder, _RECENT))
    return Counter(list_id for each in envelopes for list_id in headers_of(each).list_ids())


def ours_in_spam(session: ImapSession, config: Config) -> dict[str, int]:
    """How much of the game's mail is among the latest in each spam folder that is not read."""
    read = session.folders()
    counts = {
        folder: sum(1 for each in _latest(session, folder, _RECENT_SPAM) if is_ours(each, config))
        for folder in session.spam_folders()
        if folder not in read
    }
    return {folder: count for folder, count in counts.items() if count}


def folder_holding(session: ImapSession, config: Config, word: str) -> str | None:
    """The folder, read or spam, with a message for the game that has `word` in its subject."""
    for folder in dict.fromkeys((*session.folders(), *session.spam_folders())):
        session.select(folder)
        envelopes = session.fetch(session.latest(_RECENT, "SUBJECT", word), ENVELOPE)
        if any(is_ours(each, config) for each in envelopes.values()):
            return folder
    return None


def _latest(session: ImapSession, folder: str, most: int) -> list[Items]:
    """The envelopes of a folder's latest messages."""
    session.select(folder)
    uids = session.latest(most)
    batches = (uids[start : start + _RECENT] for start in range(0, len(uids), _RECENT))
    return [each for batch in batches for each in session.fetch(batch, ENVELOPE).values()]
