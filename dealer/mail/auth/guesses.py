"""Guessing what a post's body and header fields were before the list rewrote them."""

import base64
import binascii
import re
from collections.abc import Iterator
from email import quoprimime
from itertools import product
from typing import NamedTuple

from dealer.mail.parsing.charsets import decode_words, with_crlf
from dealer.mail.parsing.headers import Headers
from dealer.mail.parsing.mailing_list import Mailbox, mailboxes, poster_name
from dealer.mail.parsing.mime import Part

Guesses = list[str | None]
"""The values that a field may have had, the likeliest first. None is for no such field."""

_FOOTER_MARK = re.compile(rb"^(?:-- ?|[-_=*~]{3,}|_\._,_\._,_)\r?$", re.MULTILINE)
_LONGEST_FOOTER = 4000
_MOST_FOOTER_MARKS = 3
_MOST_ENCODED_BYTES = 64 * 1024  # Mailman holds posts over 40 KB
_WIDTHS = (75, 74, 73, 72, 77)  # the last is too wide, but Python writes it
_ESCAPED = re.compile(rb"[^\t\r\n -<>-~]|[ \t](?=\r\n|\Z)")
_TAG = re.compile(r"(?P<before>(?:\w{2,3}: )?)(?P<tag>\[[^\]]*+\])\s*+(?P<rest>.*)")
_REPLY_PREFIXES = ("Re: ", "RE: ", "AW: ", "SV: ", "Sv: ", "VS: ")  # Mailman makes each "Re: "
_ASCII_SUPERSETS = ("utf-8", "us-ascii", "iso-8859-1", "windows-1252")
_LONGEST_SUBJECT = 1000


class Body(NamedTuple):
    """A guess at the body that the author sent."""

    data: bytes
    part: Part  # whose Content- fields say what it is
    encodings: Guesses | None = None  # the author's, if the list wrote those fields afresh


def at_body(post: Part) -> Iterator[Body]:
    """The bodies that a list may have turned into that of `post`, the likeliest first."""
    yield Body(bytes(post.body), post)
    if post.type == "multipart/mixed":
        yield from _without_footer_part(post)
    elif post.type == "text/plain":
        yield from _without_footer_text(post)


def _without_footer_part(post: Part) -> Iterator[Body]:
    """The body less a footer that the list added as a part.

    A list adds a part to a multipart/mixed, and puts any other body inside a new one.
    """
    if len(post.children) < 2 or post.children[-1].type != "text/plain":
        return
    if len(post.children) <= 3:
        yield Body(bytes(post.children[-2].body), post.children[-2])
    delimiter = b"\n--" + post.headers.boundary
    parts, _, closing = bytes(post.body).rpartition(delimiter)
    yield Body(parts.rpartition(delimiter)[0] + delimiter + closing, post)


def _without_footer_text(post: Part) -> Iterator[Body]:
    """The body less a footer in its text, in each encoding that the author may have used."""
    for data in _above_footer(bytes(post.body)):
        yield Body(data, post)
    for text in _above_footer(post.content(len(post.body))):
        yield Body(text, post, ["8bit", "7bit", None])
        if len(text) > _MOST_ENCODED_BYTES:
            continue
        # The list ends the text with a line end, if the author did not.
        for ended in (text, text.removesuffix(b"\n").removesuffix(b"\r")):
            for lines in dict.fromkeys([with_crlf(ended), ended.replace(b"\r\n", b"\n")]):
                yield Body(base64.encodebytes(lines), post, ["base64"])
            for data in dict.fromkeys(_quoted_printable(with_crlf(ended))):
                yield Body(data, post, ["quoted-printable"])


def _above_footer(text: bytes) -> Iterator[bytes]:
    """The text above each of the last few lines that could open a footer."""
    marks = list(_FOOTER_MARK.finditer(text, max(0, len(text) - _LONGEST_FOOTER)))
    return (text[: mark.start()] for mark in marks[::-1][:_MOST_FOOTER_MARKS])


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


def at_fields(post: Headers, body: Body, author: str) -> dict[str, Guesses]:
    """Guesses at each field that a list may change, by its name in lower case."""
    fields: dict[str, Guesses] = {
        "from": [*_from(post, author)],
        "subject": [*_subjects(post.get("subject")[:_LONGEST_SUBJECT]), None],
        "cc": _recipients(post, "cc"),
        "reply-to": _recipients(post, "reply-to"),
        "sender": [None, post.get("sender")] if "sender" in post else [None],
        "mime-version": [post.get("mime-version") or None, None],
    }
    content = body.part.headers
    for name in ("content-type", "content-transfer-encoding", "content-disposition"):
        fields[name] = [content.get(name) or None]
    if body.part.type == "text/plain":
        fields["content-type"] += [*_content_types(content), None]
        fields["content-transfer-encoding"] += ["7bit", "8bit", None]
    if body.encodings:
        fields["content-transfer-encoding"] = body.encodings
    return {name: list(dict.fromkeys(values)) for name, values in fields.items()}


def _from(post: Headers, author: str) -> Iterator[str]:
    """Guesses at From, out of the fields that the list may have moved the author into."""
    if post.sender == author:
        yield post.get("from")
        return
    fields = ("x-original-from", "reply-to", "cc")
    entries = [entry for field in fields for entry in mailboxes(post, field)]
    for entry in [entry for entry in entries if entry.address == author][:2]:
        yield entry.written
        yield _quoted(entry)
    if (name := poster_name(post)) and name.isascii():
        yield from (f"{name} <{author}>", f'"{name}" <{author}>')
    yield from (author, f"<{author}>")


def _recipients(post: Headers, field: str) -> Guesses:
    """Guesses at Cc or Reply-To.

    A list adds the author or itself at either end, and drops needless quotation marks.
    """
    entries = mailboxes(post, field)
    found: Guesses = [post.get(field) or None]
    for kept in filter(None, (entries, entries[:-1], entries[1:])):
        found.append(", ".join(entry.written for entry in kept))
        found.append(", ".join(map(_quoted, kept)))
    return [*found, None]


def _quoted(mailbox: Mailbox) -> str:
    """An entry with its name in quotation marks, and its address in angle brackets."""
    if not mailbox.name:
        return f"<{mailbox.written.strip('<>')}>"
    return f'"{mailbox.name}" <{mailbox.written.rpartition("<")[2]}'


def _subjects(written: str) -> Iterator[str]:
    """Guesses at the Subject, with and without the list's tag, in each likely encoding."""
    yield written
    yield from _untagged(written)
    if "=?" in written:  # the list may have encoded it afresh
        for subject in _untagged(decode_words(written)):
            data = subject.encode()
            in_q = quoprimime.header_encode(data).removeprefix("=?iso-8859-1?q?").removesuffix("?=")
            in_b = base64.b64encode(data).decode()
            yield from (f"=?UTF-8?Q?{in_q}?=", f"=?utf-8?Q?{in_q}?=", f"=?utf-8?q?{in_q}?=")
            yield from (f"=?UTF-8?B?{in_b}?=", f"=?utf-8?B?{in_b}?=", f"=?utf-8?b?{in_b}?=")


def _untagged(subject: str) -> Iterator[str]:
    """Guesses at a subject before the list added its tag, or moved a reply's to the front."""
    tagged = _TAG.fullmatch(subject)
    if not tagged:
        return
    untagged = tagged["before"] + tagged["rest"]
    yield untagged
    if untagged.startswith("Re: "):
        topic = untagged.removeprefix("Re: ")
        for prefix in _REPLY_PREFIXES:
            yield f"{prefix}{tagged['tag']} {topic}"
            yield f"{prefix}{tagged['tag']} Re: {topic}"
            yield f"{prefix}{topic}"


def _content_types(headers: Headers) -> Iterator[str]:
    """Guesses at the Content-Type of plain text.

    Mailman relabels text as ASCII where it can, and respells and reorders the parameters.
    """
    parameters = headers.parameters("content-type")
    charset = parameters.get("charset", "us-ascii").lower()
    names = _ASCII_SUPERSETS if charset == "us-ascii" else (charset,)
    spellings = [spell(name) for name in names for spell in (str.lower, str.upper)]
    flowed = [f"{key}={parameters[key]}" for key in ("format", "delsp") if key in parameters]
    for separator, name, quote in product(("; ", ";"), spellings, ("", '"')):
        labelled = f"charset={quote}{name}{quote}"
        yield separator.join(["text/plain", labelled, *flowed])
        yield separator.join(["text/plain", *flowed, labelled])
    yield "; ".join(["text/plain", *flowed])
