"""From a player's own text to words, leaving out what is never run."""

import re
import unicodedata
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

# Every letter of ours lies between these, so it is known even when quoted without ">".
_OPENING = re.compile(r"===\s+The\s+Ministry\s+of\s+Cards")
_CLOSING = re.compile(r"===\s+End\s+of\s+letter\s+===")

_BRACKET = re.compile(r"\[\[|\]\]|[{}]")
_LINE_END = re.compile(r"[ \t]*(\n|$)")
_BULLET = re.compile(r"\s*(?:[-*+•·◦‣▪–—]|\(?\d{1,3}[.)]|\(?[a-z]\))\s+(?=\S)|\s*[-•](?=[^\W\d])")
_WORD = re.compile(r"(\s*)(e\.g\.|i\.e\.|\w+n't|\w+|(\S)\3*)", re.IGNORECASE)
_PLAINER = str.maketrans("’♤♡♢♧❤。", "'♠♥♦♣♥.", "\ufe0e\ufe0f\u200b\u200c\u200d\u2060\ufeff\xad")
_QUOTES = '"“”„«»`'


class Gap(IntEnum):
    NONE = 0
    SPACE = 1
    LINE = 2
    PARAGRAPH = 3


class Token(NamedTuple):
    """A word or a mark, with what came before it. Commas and bullets are not tokens."""

    word: str  # in lower case
    text: str
    gap: Gap
    comma: bool
    bullet: bool
    quoted: bool


END = Token("", "", Gap.PARAGRAPH, False, False, False)


def without_our_letters(text: str) -> str:
    if not (opening := _OPENING.search(text)):
        return text
    # The last closing, since a name or a reason inside the letter could imitate one.
    end = max((found.end() for found in _CLOSING.finditer(text, opening.end())), default=len(text))
    return f"{text[: opening.start()]}\n\n{without_our_letters(text[end:])}"


def without_asides(text: str) -> tuple[str, str]:
    """The text less its [[comments]] and {{proposals}}, and those. One left open never ends."""
    kept, asides = [], []
    awaited: list[str] = []
    start = 0
    for found in _BRACKET.finditer(text):
        mark = found[0]
        if mark == "[[" or (mark == "{" and awaited[-1:] != ["]]"]):
            if not awaited:
                kept.append(text[start : found.start()])
                start = found.start()
            awaited.append("]]" if mark == "[[" else "}")
        elif awaited and mark == awaited[-1]:
            awaited.pop()
            if not awaited:
                asides.append(text[start : found.end()])
                start = found.end()
                # A proposal that ends its line also ends the sentence that introduced it.
                kept.append(" ." if mark == "}" and _LINE_END.match(text, start) else " ")
    (asides if awaited else kept).append(text[start:])
    return "".join(kept), _BRACKET.sub("\n\n", "".join(asides))


def tokenize(text: str) -> Iterator[Token]:
    gap, comma, quoted = Gap.PARAGRAPH, False, False
    for line in unicodedata.normalize("NFKC", text).translate(_PLAINER).splitlines():
        if not (line := line.strip()):
            gap, quoted = Gap.PARAGRAPH, False
            continue
        marker = _BULLET.match(line)
        bullet = bool(marker)
        for found in _WORD.finditer(line, marker.end() if marker else 0):
            space, word, _ = found.groups()
            if space and not gap:
                gap = Gap.SPACE
            if word[0] in _QUOTES:
                quoted = not quoted
            elif word[0] == ",":
                comma = True
            elif word[0] != "*":
                yield Token(word.casefold(), word, gap, comma, bullet, quoted)
                gap, comma, bullet = Gap.NONE, False, False
        gap = max(gap, Gap.LINE)


@lru_cache(maxsize=4096)
def words(phrase: str) -> tuple[str, ...]:
    """A keyword or a name, as it would be read in the middle of a line."""
    return tuple(token.word for token in tokenize(f"x {phrase}"))[1:]


def excerpt(tokens: list[Token], longest: int = 120) -> str:
    """The tokens as they were written, on one line and safe to print."""
    text = "".join("," * t.comma + " " * bool(t.gap or t.comma) + t.text for t in tokens[:longest])
    text = "".join(c if c.isprintable() else "?" for c in text[: 2 * longest]).lstrip(", ")
    return text if len(text) <= longest else f"{text[: longest - 3]}..."
