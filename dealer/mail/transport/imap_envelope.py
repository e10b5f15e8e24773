"""The few facts that are fetched of every message, to tell the game's mail from its owner's."""

from dealer.config import Config
from dealer.mail.parsing import mailing_list
from dealer.mail.parsing.headers import Headers
from dealer.mail.transport.imap_session import Items, content

_RECIPIENT_FIELDS = (
    *("to", "cc", "bcc", "resent-to", "delivered-to", "x-delivered-to", "x-original-to"),
    *("envelope-to", "x-envelope-to", "x-forwarded-to"),
)
ENVELOPE = [
    "INTERNALDATE",
    "RFC822.SIZE",
    f"BODY.PEEK[HEADER.FIELDS (LIST-ID {' '.join(_RECIPIENT_FIELDS).upper()})]",
]


def headers_of(envelope: Items) -> Headers:
    """The List-Id and the recipients in a fetched envelope."""
    return Headers.of(content(envelope) or b"")


def is_ours(envelope: Items, config: Config) -> bool:
    """Whether a message is addressed to the Dealer or the forum, or came through the list."""
    headers = headers_of(envelope)
    ours = mailing_list.our_addresses(config) & {*headers.addresses(*_RECIPIENT_FIELDS)}
    return bool(ours) or mailing_list.is_public(headers, config)
