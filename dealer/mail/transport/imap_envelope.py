"""Tells the game's mail from the rest of a mailbox, by a few headers and without downloading it."""

import re

from dealer.address import ADDRESS, stored_form
from dealer.config import Config
from dealer.mail.parsing import mailing_list
from dealer.mail.parsing.headers import Headers
from dealer.mail.transport.imap_session import Items, content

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
    """Whether a message is addressed to the Dealer or the forum, or came through the list."""
    headers = headers_of(envelope)
    ours = mailing_list.our_addresses(config) & {*headers.addresses(*_RECIPIENT_FIELDS)}
    return bool(ours) or mailing_list.is_public(headers, config)
