"""Splits an mbox, a file of messages that each follow a line beginning with "From ".

`mailbox.mbox` splits at every such line, even at "From now on" in the middle of a message.
"""

import re
from collections.abc import Iterable, Iterator

from dealer.mail.parsing.headers import Headers
from dealer.mail.parsing.limits import MESSAGE_BYTES
from dealer.mail.transport.fetched import without_bom

FROM_LINE = re.compile(rb"(?:\xef\xbb\xbf)?From(?:[ \t](?![ \t]*:)|\r?\n)")

_TIME = re.compile(rb"\d:\d\d")
_ESCAPED_FROM = re.compile(rb">+From ")
_USUAL_FIELDS = ("to", "date", "subject", "message-id")
_MOST_BYTES = MESSAGE_BYTES + 2  # with the blank line that follows a message


def split(lines: Iterable[bytes]) -> Iterator[bytes]:
    """The messages in the lines after an mbox's first. A huge one is cut just past the limit."""
    stretches = _stretches(lines)
    _, message = next(stretches)
    for from_line, text in stretches:
        if _begins_message(from_line, Headers.of(without_bom(bytes(text)))):
            yield _less_separator(message)
            message = text
        elif len(message) <= _MOST_BYTES:
            message += from_line + text
    yield _less_separator(message)


def _stretches(lines: Iterable[bytes]) -> Iterator[tuple[bytes, bytearray]]:
    """Each line that begins with "From ", and the text from there to the next."""
    from_line, text = b"", bytearray()
    for line in lines:
        if FROM_LINE.match(line):
            yield from_line, text
            from_line, text = line, bytearray()
        elif len(text) <= _MOST_BYTES:
            text += line[1:] if _ESCAPED_FROM.match(line) else line
    yield from_line, text


def _begins_message(from_line: bytes, below: Headers) -> bool:
    """Whether a From line separates two messages. Programs write anything on it, or nothing."""
    if from_line.rstrip().endswith(b":"):  # "From the archive:", above a pasted message
        return False
    usual = sum(name in below for name in _USUAL_FIELDS)
    if _TIME.search(from_line):
        return "from" in below or usual > 0
    return "from" in below and usual > 0


def _less_separator(message: bytearray) -> bytes:
    """A message without the blank line that an mbox puts after it."""
    if message.endswith((b"\n\n", b"\n\r\n")):
        message = message.removesuffix(b"\n").removesuffix(b"\r")
    return without_bom(bytes(message))[: MESSAGE_BYTES + 1]
