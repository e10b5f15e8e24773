"""Guessing what a post's body was before the list added its footer and encoded it afresh."""

import base64
import binascii
import re
from collections.abc import Iterator
from itertools import product
from typing import Literal, NamedTuple

from dealer.mail.parsing.mime import Part

Encoding = Literal["kept", "none", "base64", "quoted-printable"]

_FOOTER_MARK = re.compile(rb"^(?:-- ?|[-_=*~]{3,}|_\._,_\._,_)\r?$", re.MULTILINE)
_LONGEST_FOOTER = 4000
_MOST_FOOTER_MARKS = 3
_MOST_ENCODED_BYTES = 64 * 1024  # Mailman holds posts over 40 KB
_WIDTHS = (75, 74, 73, 72, 77)  # the last is too wide, but Python writes it
_ESCAPED = re.compile(rb"[^\t\r\n -<>-~]|[ \t](?=\r\n|\Z)")


class Body(NamedTuple):
    """A guess at the body that the author sent."""

    data: bytes
    part: Part  # whose Content- fields say what it is
    encoding: Encoding = "kept"  # the author's, if the list wrote those fields afresh


def guesses(post: Part) -> Iterator[Body]:
    """The bodies that a list may have turned into that of `post`, the likeliest first."""
    yield Body(bytes(post.body), post)
    if post.type == "multipart/mixed":
        yield from _without_footer_part(post)
    elif post.type == "text/plain":
        yield from _without_footer_text(post)


def with_crlf(data: bytes) -> bytes:
    """The same text with the line ends that mail has on the wire."""
    return data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")


def _without_footer_part(post: Part) -> Iterator[Body]:
    """The body less a footer that the list added as a part.

    A list adds a part to a multipart/mixed, and puts any other body inside a new one.
    """
    if len(post.children) < 2 or post.children[-1].type != "text/plain":
        return
    if len(post.children) <= 3:
        yield Body(bytes(post.children[-2].body), post.children[-2])
    delimiter = b"\n--" + post.headers.parameters("content-type")["boundary"].encode("latin-1")
    parts, _, closing = bytes(post.body).rpartition(delimiter)
    yield Body(parts.rpartition(delimiter)[0] + delimiter + closing, post)


def _without_footer_text(post: Part) -> Iterator[Body]:
    """The body less a footer in its text, in each encoding that the author may have used."""
    for data in _above_footer(bytes(post.body)):
        yield Body(data, post)
    for text in _above_footer(post.content(len(post.body))):
        yield Body(text, post, "none")
        if len(text) > _MOST_ENCODED_BYTES:
            continue
        # The list ends the text with a line end, if the author did not.
        for ended in (text, text.removesuffix(b"\n").removesuffix(b"\r")):
            for lines in dict.fromkeys([with_crlf(ended), ended.replace(b"\r\n", b"\n")]):
                yield Body(base64.encodebytes(lines), post, "base64")
            for data in dict.fromkeys(_quoted_printable(with_crlf(ended))):
                yield Body(data, post, "quoted-printable")


def _above_footer(text: bytes) -> Iterator[bytes]:
    """The text above each of the last few lines that could open a footer."""
    marks = list(_FOOTER_MARK.finditer(text, max(0, len(text) - _LONGEST_FOOTER)))
    for mark in marks[::-1][:_MOST_FOOTER_MARKS]:
        yield text[: mark.start()]


def _quoted_printable(text: bytes) -> Iterator[bytes]:
    """The ways in which clients write quoted-printable. They differ in where they break lines."""
    yield binascii.b2a_qp(text)
    escaped = _ESCAPED.sub(lambda found: b"=%02X" % found[0][0], text)
    for width, slack, at_spaces in product(_WIDTHS, (0, 1), (False, True)):
        lines = (
            _with_soft_breaks(line, width, slack, at_spaces) for line in escaped.split(b"\r\n")
        )
        data = b"\r\n".join(lines)
        yield data
        if not text.endswith(b"\n"):
            yield data + b"="


def _with_soft_breaks(line: bytes, width: int, slack: int, at_spaces: bool) -> bytes:
    """A line with soft breaks. Its last piece needs no "=", so it may be longer by `slack`."""
    pieces = []
    start = 0
    while len(line) - start > width + slack:
        end = start + width
        if at_spaces and (space := line.rfind(b" ", start + 1, end)) > 0:
            end = space + 1
        elif (escape := line.rfind(b"=", end - 2, end)) > 0:
            end = escape
        pieces.append(line[start:end])
        start = end
    return b"=\r\n".join([*pieces, line[start:]])
