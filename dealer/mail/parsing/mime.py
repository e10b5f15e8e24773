"""A message as a tree of parts (RFC 2046).

Parts are views of the raw bytes, and limits are checked on the way down. The standard library
builds the whole tree first, line by line, which a hostile message makes cost gigabytes.
"""

import binascii
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from dealer.mail.parsing import limits
from dealer.mail.parsing.charsets import decode_words
from dealer.mail.parsing.headers import Headers, header_end
from dealer.mail.parsing.limits import PastLimit

_AFTER_BOUNDARY = re.compile(rb"(--)?[ \t]{0,200}\r?(?:\n|\Z)")
_BLANK_LINE = re.compile(rb"\r?\n")
_NOT_BASE64 = bytes(byte for byte in range(256) if not re.match(rb"[A-Za-z0-9+/=]", bytes([byte])))
_BASE64_RUN = re.compile(rb"[^=]{2,}")
_PADDING = re.compile(rb"(?<![ \t])[ \t]++(?=\r?\n|\Z)")  # servers may add it (RFC 2045, 6.7)


@dataclass(frozen=True, eq=False)
class Part:
    """A message or one part of it, with the parts that it holds."""

    headers: Headers
    type: str
    body: memoryview
    children: tuple["Part", ...] = ()

    @cached_property
    def filename(self) -> str:
        """The name that it has as a file, if any."""
        named = self.headers.parameters("content-disposition").get("filename")
        name = named or self.headers.parameters("content-type").get("name")
        return decode_words(name) if name else ""

    @property
    def attached(self) -> bool:
        """Whether this is a file, not something typed into the message."""
        return bool(self.filename) or self.headers.keyword("content-disposition") == "attachment"

    def walk(self) -> Iterator["Part"]:
        """This part and all that it holds, in order."""
        yield self
        for child in self.children:
            yield from child.walk()

    def content(self, most_bytes: int) -> bytes:
        """The start of the body, with its transfer encoding undone."""
        # Quoted-printable, the most wasteful, takes a little over three bytes for one.
        data = bytes(self.body[: 4 * most_bytes])
        match self.headers.keyword("content-transfer-encoding"):
            case "base64":
                data = _from_base64(data)
            case "quoted-printable":
                data = binascii.a2b_qp(_PADDING.sub(b"", data))
        return data[:most_bytes]


def parse(raw: bytes) -> Part:
    """Parse a message into its tree of parts. Raises PastLimit."""
    if len(raw) > limits.MESSAGE_BYTES:
        raise PastLimit(limits.TOO_LARGE)
    return _Parser(raw).part(0, len(raw), depth=0)


class _Parser:
    """Splits one message into parts, and counts them against the limits."""

    def __init__(self, raw: bytes) -> None:
        self._raw = raw
        self._parts = self._boundaries = self._header_bytes = 0

    def part(self, start: int, end: int, depth: int, default: str = "text/plain") -> Part:
        """The part between two offsets. `default` is its type if it declares none."""
        if depth > limits.DEPTH:
            raise PastLimit(limits.TOO_DEEP)
        if self._parts > limits.PARTS:
            raise PastLimit(limits.TOO_MANY_PARTS)
        self._parts += 1
        headers, start = self._headers(start, end)
        kind = headers.keyword("content-type")
        kind = kind if "/" in kind else default
        encoding = headers.keyword("content-transfer-encoding")
        spans: Iterable[tuple[int, int]] = []
        if kind.startswith("multipart/"):
            spans = self._spans(headers.boundary, start, end)
        elif kind == "message/rfc822" and encoding not in ("base64", "quoted-printable"):
            spans = [(start, end)]
        default = "message/rfc822" if kind == "multipart/digest" else "text/plain"
        children = tuple(self.part(*span, depth + 1, default) for span in spans)
        return Part(headers, kind, memoryview(self._raw)[start:end], children)

    def _headers(self, start: int, end: int) -> tuple[Headers, int]:
        """A part's headers, and where its body starts."""
        stop = header_end(self._raw, start, min(end, start + limits.HEADER_BYTES + 1))
        self._header_bytes += stop - start
        if self._header_bytes > limits.HEADER_BYTES:
            raise PastLimit(limits.TOO_MANY_HEADERS)
        blank = _BLANK_LINE.match(self._raw, stop, end)
        return Headers(self._raw[start:stop]), blank.end() if blank else stop

    def _spans(self, boundary: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Where each part of a multipart lies. A missing last boundary is forgiven."""
        delimiter = b"\n--" + boundary
        opened = None
        position = start - 1
        while boundary and (found := self._raw.find(delimiter, position, end)) >= 0:
            # Lines that only begin like a boundary are no parts, but cost as much to look at.
            self._boundaries += 1
            if self._boundaries > limits.PARTS * limits.DEPTH:
                raise PastLimit(limits.TOO_MANY_PARTS)
            position = found + len(delimiter)
            if rest := _AFTER_BOUNDARY.match(self._raw, position, end):
                if opened is not None:
                    line_end = found - 1 if self._raw[found - 1] == ord("\r") else found
                    yield opened, max(opened, line_end)
                if rest[1]:
                    return
                opened = rest.end()
        if opened is not None:
            yield opened, end


def _from_base64(data: bytes) -> bytes:
    """Decode base64, forgiving stray characters, missing padding, and padding in the middle."""
    runs = _BASE64_RUN.findall(data.translate(None, _NOT_BASE64))
    # One character left over holds no whole byte.
    whole = (run[:-1] if len(run) % 4 == 1 else run for run in runs)
    return b"".join(binascii.a2b_base64(run + b"==") for run in whole)
