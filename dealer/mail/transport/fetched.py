"""A message as a mailbox or a file hands it over."""

from codecs import BOM_UTF8
from datetime import datetime
from typing import NamedTuple


class Place(NamedTuple):
    """Where a message lies in an IMAP mailbox. A UID holds only while its UIDVALIDITY does."""

    folder: str
    validity: int
    uid: int


class Fetched(NamedTuple):
    """A message's bytes. With a `fault` they are only what could be had: headers, or nothing."""

    raw: bytes
    arrived: datetime
    fault: str | None = None
    place: Place | None = None  # given if it was passed over, so that it can be fetched again


def without_bom(raw: bytes) -> bytes:
    """A message less the byte-order mark that Microsoft and editors put before its first header."""
    return raw.removeprefix(BOM_UTF8)
