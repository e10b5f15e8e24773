"""Bytes to text, whatever the sender's client claimed about them."""

import codecs
import re
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header

# Names that Python lacks, and charsets whose name clients use for a larger one.
_MEANT = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "iso-8859-1": "cp1252",
    "iso-8859-8-i": "iso-8859-8",
    "iso-2022-jp": "iso2022_jp_ext",
    "ks_c_5601-1987": "cp949",
    "shift_jis": "cp932",
    "unicode-1-1-utf-7": "utf-7",
    "windows-31j": "cp932",
    "windows-874": "cp874",
    "x-mac-roman": "mac-roman",
    "x-sjis": "cp932",
}
# Python's own codecs are no charsets, and punycode takes quadratic time.
_NOT_CHARSETS = {"idna", "punycode", "raw-unicode-escape", "unicode-escape"}

_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u2069\ud800-\udfff\ufeff\ufffc]"
)


def decode(data: bytes, charset: str = "") -> str:
    declared = _MEANT.get(charset.lower(), charset[:40])
    for name in filter(None, (declared, "utf-8", "cp1252")):
        with suppress(LookupError, ValueError, RuntimeError):
            if codecs.lookup(name).name not in _NOT_CHARSETS:
                return data.decode(name)
    return data.decode("latin-1")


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
