"""Finding which elements a message's style sheets hide or strike out."""

import re
from dataclasses import dataclass, field

HIDING = re.compile(
    r"display:none|visibility:(?:hidden|collapse)|mso-hide:all|line-through"
    r"|(?:^|;)color:transparent"
    r"|(?:^|;)(?:font-size|opacity|max-height):0(?:\.0+)?[a-z%]{0,3}(?:[;!]|$)"
)
"""Matches declarations, in lower case and without spaces, that keep text from being read."""

_SHEET = re.compile(r"<style\b[^>]*+>?(.*?)(?:</style|\Z)", re.DOTALL | re.IGNORECASE)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_BLOCK_EDGE = re.compile(r"([^{}]*+)([{}]|\Z)")
_SIMPLE = re.compile(r"(?:[a-z][a-z0-9]*+)?(?:[.#][\w-]++)?")
_NAME = re.compile(r"[.#][\w-]++|^[a-z][a-z0-9]*+")
_COMBINATOR = re.compile(r"[\s>+~]+")
_PSEUDO_ELEMENT = re.compile(r"::|:(?:before|after)")
_MOST_CHARACTERS = 100_000


@dataclass(frozen=True, slots=True)
class Hiding:
    """Selectors such as `span`, `.gone` or `span#gone`, whose elements are not to be read."""

    certain: set[str] = field(default_factory=set)
    possible: set[str] = field(default_factory=set)  # it depends on the screen, or on the context


def hiding(html: str) -> Hiding:
    """What the style sheets of a page hide."""
    sheets = "".join(_SHEET.findall(html))
    if len(sheets) > _MOST_CHARACTERS:
        return Hiding(possible={"*"})
    found = Hiding()
    opened: list[str] = []  # a rule's selectors, after any @media that holds it
    for text, edge in _BLOCK_EDGE.findall(_COMMENT.sub("", sheets).lower()):
        if edge == "{":
            opened.append(text.rpartition(";")[2])
        elif opened:
            selectors = opened.pop()
            if HIDING.search("".join(text.split())):
                _add(found, selectors, conditional=bool(opened))
    return found


def _add(found: Hiding, selectors: str, *, conditional: bool) -> None:
    for selector in filter(None, map(str.strip, selectors.split(","))):
        if _SIMPLE.fullmatch(selector) and not conditional:
            found.certain.add(selector)
        elif not _PSEUDO_ELEMENT.search(selector):
            names = _NAME.findall(_COMBINATOR.split(selector)[-1])
            found.possible.add(names[-1] if names else "*")
