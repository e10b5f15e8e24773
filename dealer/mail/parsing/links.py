"""Undoing what mail clients do to the links in our letters, each of which writes a command."""

import re
from urllib.parse import parse_qs, unquote

from dealer.mail.parsing.charsets import tidy

_SPELLED_OUT = re.compile(r"[<(\[]mailto:([^<>()\[\]]++)[>)\]]", re.IGNORECASE)
_ESCAPED = re.compile(
    r"""^(?=\S*%20)[\w.~'%,:-]++(?=\ *$)        # a line whose very spaces are escaped
      | %[2-7][CD] | %3A                        # elsewhere, what looks like a card, and a colon
      | %[C-F][0-9A-F](?:%[89AB][0-9A-F])++     # a character outside ASCII""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def as_meant(text: str) -> str:
    """A text less each mailto that only repeats the words before it, and with escapes decoded."""
    kept, start = [], 0
    for link in _SPELLED_OUT.finditer(text):
        before = text[start : link.start()]
        kept.append(before.rstrip() if _repeats(link[1], before) else before + link[0])
        start = link.end()
    return _ESCAPED.sub(_decoded, "".join(kept) + text[start:])


def subjects_in(text: str) -> str:
    """The subjects of the links that a text spells out. One may hold a turn's code."""
    return " ".join(_field(target, "subject") for target in _SPELLED_OUT.findall(text))


def _repeats(target: str, before: str) -> bool:
    """Whether a link writes just what a text ends with. Either may have been wrapped anywhere."""
    written = _unspaced(_field(target, "body"))
    return bool(written) and _unspaced(before).endswith(written)


def _field(target: str, name: str) -> str:
    return tidy("".join(parse_qs(_unspaced(target).partition("?")[2]).get(name, ())))


def _unspaced(text: str) -> str:
    return "".join(text.split())


def _decoded(escapes: re.Match[str]) -> str:
    return " ".join(tidy(unquote(escapes[0])).split())
