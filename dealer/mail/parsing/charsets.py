"""Turning a message's bytes into text."""

import re
from email.errors import HeaderParseError
from email.header import decode_header

import webencodings

_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u2069\ud800-\udfff\ufeff]+"
)


def decode(data: bytes, charset: str = "") -> str:
    """Decode text in its declared charset, or else as UTF-8. A bad byte becomes U+FFFD."""
    # ASCII is a part of UTF-8, and scripts often send the one under the name of the other.
    declared = None if "ascii" in charset.lower() else webencodings.lookup(charset)
    return webencodings.decode(data, declared or webencodings.UTF8)[0]


def tidy(text: str) -> str:
    """The text as its reader saw it: one kind of line end and of space, and nothing invisible."""
    return _INVISIBLE.sub("", _SPACE.sub(" ", _LINE_END.sub("\n", text)))


def one_line(text: str) -> str:
    """The same on one line, with single spaces."""
    return " ".join(tidy(text).split())


def decode_words(header: str) -> str:
    """A header as one line, with its encoded words (RFC 2047) and its raw 8-bit text decoded."""
    try:
        words = decode_header(header)
    except (HeaderParseError, ValueError):
        words = [(header, None)]
    text = ""
    for word, label in words:
        charset = (label or "").partition("*")[0]  # a language may follow
        text += decode(word.encode("latin-1") if isinstance(word, str) else word, charset)
    return one_line(text)


def with_crlf(data: bytes) -> bytes:
    """The same text with the line ends that mail has on the wire."""
    return data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
