"""Finding which elements a message's style sheets hide or strike out."""

import re
from dataclasses import dataclass, field

HIDING = re.compile(
    r"display:none|visibility:(?:hidden|collapse)|mso-hide:all|line-through"
    r"|(?:^|;)(?:color:transparent|font-size:[12]p[xt])"
    r"|(?:^|;)(?:font-size|opacity|max-height):0(?:\.0+)?[a-z%]{0,3}(?:[;!]|$)"
)
"""Matches declarations, in lower case and without spaces, that keep text from being read."""

FADING = re.compile(r"(?:^|;)(?:color:(?:white|#fff|rgb\(255,255,255)|(?:height|width):0(?![.\d]))")
"""Matches those that may, depending on what is around the text."""

_SHEET = re.compile(r"<style\b[^>]*+>?(.*?)(?:</style|\Z)", re.DOTALL | re.IGNORECASE)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_BLOCK_EDGE = re.compile(r"([^{}]*+)([{}]|\Z)")
_SIMPLE = re.compile(r"(?:[a-z][a-z0-9]*+)?(?:[.#][\w-]++)?")
_NAME = re.compile(r"[.#\[][\w-]++|^[a-z][a-z0-9]*+")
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
            declarations = "".join(text.split())
            if HIDING.search(declarations):
                _add(found, selectors, conditional=bool(opened))
            elif FADING.search(declarations):
                _add(found, selectors, conditional=True)
    return found


def _add(found: Hiding, selectors: str, *, conditional: bool) -> None:
    """Record the selectors of one rule that hides text. A complex one is known by its last name."""
    for selector in filter(None, map(str.strip, selectors.split(","))):
        if _SIMPLE.fullmatch(selector) and not conditional:
            found.certain.add(selector)
        elif not _PSEUDO_ELEMENT.search(selector):
            names = _NAME.findall(_COMBINATOR.split(selector)[-1])
            found.possible.add(names[-1] if names else "*")
