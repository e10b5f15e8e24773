"""Turning a message's bytes into text."""

import codecs
import re
from email.errors import HeaderParseError
from email.header import decode_header

import webencodings

# Browsers have dropped these, so webencodings has too. Mail still uses them.
_MAIL_ONLY = re.compile(
    r"(?:unicode-1-1-)?utf-7|utf-32|iso-2022-(?:kr|jp-2)|hz-gb-2312|(?:cp|ibm)(?:437|85[02])"
    r"|cp9(?:32|36|49|50)"
)
_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u2069\ud800-\udfff\ufeff]+"
)
_WINDOWS_1252 = [bytes([byte]).decode("cp1252", "ignore") for byte in range(256)]


def _stray_byte(error: UnicodeError) -> tuple[str, int]:
    """Read a byte that does not fit its charset as Windows-1252, where most such come from."""
    assert isinstance(error, UnicodeDecodeError)
    return _WINDOWS_1252[error.object[error.start]], error.start + 1


codecs.register_error("dealer.stray_byte", _stray_byte)


def decode(data: bytes, charset: str = "") -> str:
    """Decode text in its declared charset. A bad byte spoils nothing around it."""
    return webencodings.decode(data, _encoding(charset.lower()), "dealer.stray_byte")[0]


def _encoding(label: str) -> webencodings.Encoding:
    """The encoding that a label names. ASCII and unknown labels are read as UTF-8."""
    if _MAIL_ONLY.fullmatch(label):
        return webencodings.Encoding(label, codecs.lookup(label))
    named = None if "ascii" in label else webencodings.lookup(label)
    return named or webencodings.UTF8


def tidy(text: str) -> str:
    """The text as its reader saw it: one kind of line end and of space, and nothing invisible."""
    return _INVISIBLE.sub("", _SPACE.sub(" ", _LINE_END.sub("\n", text)))


def decode_words(header: str) -> str:
    """A header as one line, with its encoded words (RFC 2047) and its raw 8-bit text decoded."""
    try:
        words = decode_header(header)
    except (HeaderParseError, ValueError):
        words = [(header, None)]
    text = "".join(
        decode(
            word.encode("latin-1") if isinstance(word, str) else word,
            (charset or "").partition("*")[0],  # a language may follow
        )
        for word, charset in words
    )
    return " ".join(tidy(text).split())
