"""Telling the sender's own lines from quotes, forwards, signatures and footers.

A quoted command that is taken for the sender's would run twice, so in doubt a line is not eir own.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from dealer.mail.parsing import quote_markers
from dealer.mail.parsing.quote_markers import QUOTE

_LETTER_OPENS = "=== The Ministry of Cards"
_LETTER_ENDS = "=== End of letter"
_NARROWEST_WRAP, _WIDEST_WRAP = 72, 80
# Some clients run the attribution on from the sender's last word.
_RUN_ON = re.compile(
    r"(?<=[^\s>|-])(?: |-{3} ?)"
    r"(?=On (?:\w{3,9},? ){0,2}\d[^\n]{0,30}\d:\d\d[^\n]{0,150} wrote:$)",
    re.MULTILINE,
)


def split(text: str) -> tuple[str, str]:
    """The sender's own text, with a blank line where a quote was, and all the rest."""
    lines = list(_lines(text))
    own = _owned([line.strip()[: quote_markers.LINE_CHARACTERS] for line in lines])
    runs: dict[bool, list[str]] = {True: [], False: []}
    for is_own, run in groupby(zip(own, lines, strict=True), key=lambda pair: pair[0]):
        runs[is_own].append("\n".join(line.rstrip() for _, line in run).strip("\n"))
    return "\n\n".join(filter(None, runs[True])), "\n".join(runs[False])


def _lines(text: str) -> Iterator[str]:
    for line in text.split("\n"):
        if line.endswith(" wrote:") and not QUOTE.match(line):
            yield from _RUN_ON.split(line, maxsplit=1)
        else:
            yield line


def _owned(lines: list[str]) -> list[bool]:
    own = [not QUOTE.match(line) for line in lines]
    end = _drop_markers(lines, own)
    own[end:] = [False] * (len(lines) - end)
    _drop_wrapped_quotes(lines, own)
    _drop_half_quoted_letters(lines, own)
    return own


def _drop_markers(lines: list[str], own: list[bool]) -> int:
    """Disown attributions and the like, and say where the sender's text ends for good."""
    for number, line in enumerate(lines):
        if not (line and own[number] and quote_markers.could_mark(line)):
            continue
        window = lines[number : number + quote_markers.WINDOW_LINES]
        if quote_markers.ends_own_text(window):
            return _above_rule(lines, number)
        if count := quote_markers.introduction_lines(window):
            if not _quote_follows(lines, number + count):
                return _above_rule(lines, number)  # nothing shows where this quote ends
            own[number : number + count] = [False] * count
        elif quote_markers.is_advertisement(window):
            own[number] = False
    return len(lines)


def _quote_follows(lines: list[str], start: int) -> bool:
    following = (lines[number] for number in range(start, len(lines)))
    return bool(QUOTE.match(next(filter(None, following), "")))


def _above_rule(lines: list[str], end: int) -> int:
    while end and (not lines[end - 1] or quote_markers.is_rule(lines[end - 1])):
        end -= 1
    return end


def _drop_wrapped_quotes(lines: list[str], own: list[bool]) -> None:
    """A client that wraps after it has quoted leaves the ends of long lines with no mark."""
    for number in range(1, len(lines) - 1):
        above, line, below = lines[number - 1 : number + 2]
        if line and own[number] and QUOTE.match(above) and QUOTE.match(below):
            overflowed = _NARROWEST_WRAP - len(line.split()[0]) <= len(above) <= _WIDEST_WRAP
            own[number] = not overflowed or above.endswith((".", "?", "!", ":"))


def _drop_half_quoted_letters(lines: list[str], own: list[bool]) -> None:
    """Our letter's opening is what shields the rest, so without it the rest must go too."""
    opening = None
    for number, line in enumerate(lines):
        if _LETTER_OPENS in line and not own[number]:
            opening = number
        elif _LETTER_ENDS in line and opening is not None:
            if own[number]:
                own[opening : number + 1] = [False] * (number + 1 - opening)
            opening = None
