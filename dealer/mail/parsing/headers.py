"""Header fields, and the addresses and ids in them.

The standard library's parsers raise, recurse or take quadratic time on some real headers.
Values are kept as Latin-1, one character to a byte, until something needs them as text.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from itertools import islice
from typing import Self
from urllib.parse import unquote

from dealer.address import stored_form
from dealer.mail.parsing.charsets import decode, with_crlf
from dealer.mail.parsing.limits import HEADER_BYTES

LOOP_HEADER = "X-Dealer-Loop"  # on every letter, so that the Dealer knows its own

_LONGEST_VALUE = 8192  # of a field that is no list
_MOST_ADDRESSES = 2000  # since a domain in Unicode is slow to check

# Fields and their continuations. An mbox's "From " line may come first.
_BLOCK = re.compile(rb"(?:(?:[!-9;-~]++[ \t]*+:|[ \t]|From )[^\n]*+\n?)*+")
_BLANK_LINE = re.compile(rb"\n\r?\n")
_FIELD = re.compile(r"^(([!-9;-~]++)[ \t]*+:(.*+(?:\n[ \t].*+)*+)\n?)", re.MULTILINE)
_PARAMETER = re.compile(r';\s*+([\w*-]++)\s*+=\s*+(?:"([^"]*+)"?|([^;\s]*+))')
_PIECE = re.compile(r"(?P<name>[\w-]+)\*(?:(?P<number>[0-9]{1,3})\*?)?")
_IN_COMMENT = re.compile(r"\\.?|[()]|[^\\()]++", re.DOTALL)
_OUTSIDE_COMMENT = re.compile(r'"(?:(?P<quoted>(?:\\.|[^\\"])*+)"|.*)|\\.?|\(|[^\\"(]++', re.DOTALL)
_ANGLED = re.compile(r"<([^<>]*+)>")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}>")


class Headers:
    """The header fields of a message or a part, in order. Names are in lower case."""

    def __init__(self, block: bytes) -> None:
        self.block = block
        self.fields: list[tuple[str, str]] = []
        self._values: dict[str, list[str]] = {}
        self._written: dict[str, list[str]] = {}
        for written, label, folded in _FIELD.findall(block.decode("latin-1")):
            name, value = label.lower(), folded.replace("\r\n", "").replace("\n", "").strip(" \t\r")
            self.fields.append((name, value))
            self._values.setdefault(name, []).append(value)
            self._written.setdefault(name, []).append(written)

    @classmethod
    def of(cls, raw: bytes) -> Self:
        """The headers of a whole message, as far as the limit."""
        return cls(raw[: header_end(raw, 0, min(len(raw), HEADER_BYTES))])

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def get(self, name: str) -> str:
        """The value of the topmost field of this name, or "" if there is none."""
        return self._values.get(name, [""])[0]

    def all(self, name: str) -> list[str]:
        """The value of each field of this name, from the top down."""
        return self._values.get(name, [])

    def written(self, name: str) -> list[bytes]:
        """The same fields as they were sent, each with its name, folds and line end."""
        return [with_crlf(field.encode("latin-1")) for field in self._written.get(name, [])]

    def addresses(self, *names: str) -> list[str]:
        """The addresses in all the fields of these names, in their stored form."""
        return addresses(value for name in names for value in self.all(name))

    @cached_property
    def sender(self) -> str:
        """The address in From, unless there is any doubt which that is."""
        if len(self.get("from")) > _LONGEST_VALUE:
            return ""
        found = list(_mailboxes(self.get("from")))
        single = len(found) == len(self.all("from")) == 1
        return stored_form(found[0]) if single else ""

    def list_ids(self) -> list[str]:
        """The id in each List-Id field, without its description."""
        angled = (value.rpartition("<")[2] for value in self.all("list-id"))
        return [value.partition(">")[0].strip().lower() for value in angled]

    def keyword(self, name: str) -> str:
        """A field's value without its parameters and comments: `text/plain`, `base64`."""
        return self.get(name).partition(";")[0].partition("(")[0].strip().lower()

    def parameters(self, name: str) -> dict[str, str]:
        """A field's parameters, with those that RFC 2231 splits or encodes made whole."""
        found = _PARAMETER.findall(self.get(name), 0, _LONGEST_VALUE)
        values = {key.lower(): quoted or bare for key, quoted, bare in reversed(found)}
        return _extended(values) | values

    @property
    def boundary(self) -> bytes:
        """What stands between the parts of a multipart."""
        return self.parameters("content-type").get("boundary", "").encode("latin-1")


def _extended(values: dict[str, str]) -> dict[str, str]:
    """The parameters that are written `name*=` or `name*0=`, under their plain names."""
    pieces = (_PIECE.fullmatch(key) for key in values)
    joined: dict[str, str] = {}
    for piece in sorted(filter(None, pieces), key=lambda piece: int(piece["number"] or 0)):
        value = values[piece[0]]
        if piece[0].endswith("*"):  # percent-encoded, after a charset and a language
            value = unquote(value.split("'", 2)[-1], "latin-1")
        joined[piece["name"]] = joined.get(piece["name"], "") + value
    return joined


def header_end(raw: bytes, start: int, end: int) -> int:
    """Where the fields end: at the blank line, or else at the first line that is no field."""
    if raw.startswith((b"\n", b"\r\n"), start, end):
        return start
    block = _BLOCK.match(raw, start, end)
    stop = block.end() if block else start
    # One badly folded field must not turn the fields after it into the sender's text.
    blank = _BLANK_LINE.search(raw, start, end)
    if stop > start and blank and _FIELD.search(raw[stop : blank.start()].decode("latin-1")):
        return blank.start() + 1
    return stop


def without_remarks(value: str, stand_in: Callable[[str], str] = lambda quoted: '""') -> str:
    """A field less its comments and quoted strings, in which anyone can write anything."""
    kept = []
    depth = position = 0
    while token := (_IN_COMMENT if depth else _OUTSIDE_COMMENT).match(value, position):
        text, position = token[0], token.end()
        if depth or text == "(":
            depth += (text == "(") - (text == ")")
        else:
            kept.append(stand_in(token["quoted"] or "") if text.startswith('"') else text)
    return "".join(kept)


def addresses(values: Iterable[str]) -> list[str]:
    """The addresses in fields such as To, in their stored form."""
    found = (stored_form(text) for value in values for text in _mailboxes(value))
    return list(filter(None, islice(found, _MOST_ADDRESSES)))


def _mailboxes(value: str) -> Iterator[str]:
    """The unchecked text of each address in a field. A display name is never taken for one."""
    if not value.isascii():  # A domain may be in UTF-8 (RFC 6532).
        value = decode(value.encode("latin-1", "replace"))
    for mailbox in without_remarks(value).replace(";", ",").split(","):
        candidates = _ANGLED.findall(mailbox) or mailbox.rpartition(":")[2].split()
        yield from (text.strip() for text in candidates if "@" in text)


def message_ids(text: str) -> list[str]:
    """The ids in `text` that are safe to write in a header."""
    return _MESSAGE_ID.findall(text)


def moment(text: str) -> datetime | None:
    """The time that a field such as Date gives, if it can be read."""
    try:
        written = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return written.replace(tzinfo=written.tzinfo or UTC)
