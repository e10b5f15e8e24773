"""From a player's own text to tokens, leaving out what is never run."""

import re
import unicodedata
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from dealer.wrapping import was_wrapped

# Every letter of ours lies between these, so it is known even when quoted without ">".
_OPENING = re.compile(r"===\s+The\s+Ministry\s+of\s+Cards")
_CLOSING = re.compile(r"===\s+End\s+of\s+letter\s+===")

_MOST_BLOCKS = 200
_BRACKET = re.compile(r"\[\[|\]\]|[{}]")
_LINE_END = re.compile(r"[ \t]*(\n|$)")
_BULLET = re.compile(
    r"\s*(?:[-*+•·◦‣▪–—]|\(?\d{1,3}[.)]|\(?[a-z]\)|\(?[ivx]{1,4}[.)])\s+(?=\S)|\s*[-•](?=[^\W\d])"
)
_WORD = re.compile(r"(\s*)(e\.g\.|i\.e\.|\w+n't|\w+|(\S)\3*)", re.IGNORECASE)
_PLAINER = str.maketrans("’♤♡♢♧❤。", "'♠♥♦♣♥.", "\ufe0e\ufe0f\u200b\u200c\u200d\u2060\ufeff\xad")
# U+FDFA and U+FDFB are left alone, since each would grow into a whole phrase.
_NOT_ASCII = re.compile(r"[a-zA-Z]?[^\x00-\x7f\ufdfa\ufdfb]{1,60}")
_ACTING = re.compile(
    r"\b(?:I|hereby)\s+(?:\w+\s+){0,2}(?:do|perform|take|make|act)\s+"
    r"(?:(?:each\s+of\s+|all\s+of\s+)?(?:the\s+following|these|this)|as\s+follows|thus)"
    r"(?:\s+(?:game|two|three|actions?|moves?|things|steps))*(?:,?\s+in\s+order)?[:.]?\s*\Z"
    r"|(?:^|\n)\s*(?:my\s+)?(?:(?:weekly|game|card)\s+)?(?:actions?|moves?):\s*\Z",
    re.IGNORECASE,
)
# What ends in no stop may be only the title of a proposal.
_QUOTED_TEXT = re.compile(
    r'(?P<deed>\bI (?:(?P<case>CFJ|call)|propose|submit)\b[^"“”{}.]{0,60})'
    r'["“](?P<text>[^"“”{}]{1,2000}?(?(case)|\.))["”]'
)
_BRACED = re.compile(r"(?<!\{)(\{++)([^{}]*+)(\}++)")
# A quotation closes in its own paragraph. A mark that opens none is a token like any other.
_QUOTATION = re.compile(r'(?<!\w)(?:["“„`](?=\S)|«)((?:[^"“”„«»`\n]|\n(?![ \t]*\n))++)["”“»`]')
_QUOTE = "\x02"  # stands for either mark of a quotation


class Gap(IntEnum):
    """The white space before a token."""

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
    wrapped: bool = False  # it begins a line, and would not have fitted on the one above


BRACES = "¶"  # stands where a {{proposal}} was left out
END = Token("", "", Gap.PARAGRAPH, False, False, False)


def without_our_letters(text: str) -> str:
    """The text less any letter of the Dealer's that was pasted or quoted in it."""
    if not (opening := _OPENING.search(text)):
        return text
    # The last closing, since a name or a reason inside the letter could imitate one.
    end = max((found.end() for found in _CLOSING.finditer(text, opening.end())), default=len(text))
    return f"{text[: opening.start()]}\n\n{without_our_letters(text[end:])}"


def with_texts_in_braces(text: str) -> str:
    """The text with braces in place of the quotation marks round a case's or a proposal's words."""
    return _QUOTED_TEXT.sub(r"\g<deed>{\g<text>}.", text)


def without_action_braces(text: str) -> str:
    """The text less the braces of each "I do the following: { … }", whose content is meant."""

    def opened(found: re.Match[str]) -> str:
        introduced = _ACTING.search(text[max(found.start() - 100, 0) : found.start()])
        return f"\n\n{found[2]}\n\n" if introduced else found[0]

    return _BRACED.sub(opened, text, count=_MOST_BLOCKS)


def without_asides(text: str) -> tuple[str, list[str]]:
    """The text less its [[comments]] and {{proposals}}, and then each of those.

    A bracket that is never closed hides nothing.
    """
    opened: list[re.Match[str]] = []
    spans: list[tuple[int, int]] = []
    for found in _BRACKET.finditer(text):
        innermost = opened[-1][0] if opened else ""
        if found[0] == "[[" or (found[0] == "{" and innermost != "[["):
            opened.append(found)
        elif innermost + found[0] in ("[[]]", "{}"):
            start = opened.pop().start()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, found.end()))
    kept: list[str] = []
    after = 0
    for start, end in spans:
        # A proposal that ends its line also ends the sentence that introduced it.
        proposal = f" {BRACES} ." if _LINE_END.match(text, end) else f" {BRACES} "
        kept += text[after:start], proposal if text[start] == "{" else " "
        after = end
    return "".join([*kept, text[after:]]), [text[start:end] for start, end in spans]


def without_brackets(text: str) -> str:
    """The text of some comments and proposals, each as paragraphs of its own."""
    return _BRACKET.sub("\n\n", text)


def tokenize(text: str) -> Iterator[Token]:
    """The words and marks of a text. Asterisks and paired quotation marks are left out."""
    gap, comma, quoted, above = Gap.PARAGRAPH, False, False, ""
    for line in _lines(_QUOTATION.sub(rf"{_QUOTE}\1{_QUOTE}", text.replace(_QUOTE, "?"))):
        wrapped, above = bool(above) and was_wrapped(above, line), line
        if not (line := line.strip()):
            gap, quoted = Gap.PARAGRAPH, False
            continue
        marker = _BULLET.match(line)
        bullet = bool(marker)
        for found in _WORD.finditer(line, marker.end() if marker else 0):
            space, word, _ = found.groups()
            if space and not gap:
                gap = Gap.SPACE
            if word[0] == _QUOTE:
                quoted ^= len(word) % 2 == 1
            elif word[0] == ",":
                comma = True
            elif word[0] != "*":
                yield _token(word, gap, comma, bullet, quoted, wrapped)
                gap, comma, bullet, wrapped = Gap.NONE, False, False, False
        gap = max(gap, Gap.LINE)


@lru_cache(maxsize=4096)  # Most words recur, and a long text then takes a fraction of the memory.
def _token(text: str, gap: Gap, comma: bool, bullet: bool, quoted: bool, wrapped: bool) -> Token:
    return Token(text.casefold(), text, gap, comma, bullet, quoted, wrapped)


def _lines(text: str) -> Iterator[str]:
    """The lines in their plainest characters. Short runs keep normalising linear in time."""
    for line in text.splitlines():
        if not line.isascii():
            line = _NOT_ASCII.sub(lambda run: unicodedata.normalize("NFKC", run[0]), line)
            line = line.translate(_PLAINER)
        yield line


def one_of(lines: str) -> str:
    """A regular expression that matches whatever any of these lines matches."""
    return f"(?:{'|'.join(line.strip() for line in lines.strip().splitlines())})"


def word_set(text: str) -> frozenset[str]:
    """The words of a text, as a set."""
    return frozenset(text.split())


def mid_line(phrase: str) -> list[Token]:
    """The tokens of a phrase in the middle of a line, where "-" or "1." is no bullet."""
    return list(tokenize(f"x {phrase}"))[1:]


@lru_cache(maxsize=4096)
def words(phrase: str) -> tuple[str, ...]:
    """A keyword or a name, as the words that it is read as."""
    return tuple(token.word for token in mid_line(phrase))


def excerpt(tokens: list[Token], longest: int = 120) -> str:
    """The tokens as they were written, on one line and safe to print."""
    text = "".join(map(_as_written, tokens[:longest]))
    text = "".join(c if c.isprintable() else "?" for c in text[: 2 * longest]).lstrip(", ")
    return text if len(text) <= longest else f"{text[: longest - 3]}..."


def _as_written(token: Token) -> str:
    if token.comma:
        return f", {token.text}"
    return f" {token.text}" if token.gap else token.text
