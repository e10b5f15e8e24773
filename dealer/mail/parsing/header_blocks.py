"""Recognising another message's headers, which Outlook and others write above unmarked quotes.

A window is a line and the few after it, stripped and cut to a bounded length.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from dealer.address import ADDRESS
from dealer.mail.parsing import phrases

DATE = re.compile(r"(?<!\d)(?:(?:19|20)\d\d(?!\d)|\d\d?:\d\d|\d\d?[./-]\d\d?[./-]\d\d)")
CLOCK = re.compile(r"\d[:.h]\d\d(?![./\d])")

# Not \w, which leaves out the vowel signs of Indic scripts and of Thai.
_LABEL = r"[^\s\d:：.,!?<>@()\[\]{}-][^\s:：,!?<>@]{0,20}+"
ANY_FIELD = re.compile(rf"{_LABEL}(?: {_LABEL}){{0,2}} ?[:：](?!//)")
_LATER_FIELD = re.compile(r"[:：](?<=\D.)(?!//)")
_FROM_FIELD = re.compile(rf"\**{phrases.FROM_LABEL}\** ?[:：]", re.IGNORECASE)
_OTHER_FIELD = re.compile(rf"\**{phrases.OTHER_LABEL}\** ?[:：]", re.IGNORECASE)
TABLE_FIELD = re.compile(r"\| [^|@]{1,20}+\|[^|@]{1,100}+@[^|]{1,100}+\|")  # NetEase draws a table
NOTES_FIELD = re.compile(r"(?:to|cc|subject)(?:$|\t|  )", re.IGNORECASE)  # Lotus writes no colon


def is_certain(window: Sequence[str]) -> bool:
    """Whether headers start here with a sender and two more fields, in a language that we list."""
    lines = _first_lines(window)
    if _FROM_FIELD.match(lines[0]) and _is_one_line_header(lines[0]):
        return True
    known = _FROM_FIELD.match(lines[0]) or _OTHER_FIELD.match(lines[0])
    labelled = _count(ANY_FIELD, lines[:2]) == 2 and _count(_OTHER_FIELD, lines) >= 2
    return bool(known and labelled and _count(_FROM_FIELD, lines))


def is_possible(window: Sequence[str]) -> bool:
    """Whether what starts here has the shape of headers, in any language."""
    first = window[0]
    if TABLE_FIELD.fullmatch(first):
        return True
    if not ANY_FIELD.match(first):
        return bool(NOTES_FIELD.match(first)) and _count(NOTES_FIELD, window) >= 3
    lines = _first_lines(window)
    if _FROM_FIELD.match(first):
        stands_alone = len(first.split()) <= 4 and not any(window[1:2])
        if stands_alone or ADDRESS.search(first) or _count(_OTHER_FIELD, lines):
            return True
    fields = list(takewhile(ANY_FIELD.match, lines))
    if len(fields) >= 2 and _OTHER_FIELD.match(first) and _count(_FROM_FIELD, lines):
        return True
    return _is_one_line_header(first) or _has_sender_and_date(fields)


def field_lines(window: Sequence[str]) -> int:
    """How many lines the headers that start here take up."""
    count = 1
    for number, line in enumerate(window):
        if _FROM_FIELD.match(line) or _OTHER_FIELD.match(line):
            count = number + 1
        elif line and not window[number - 1]:
            break
    return count


def _has_sender_and_date(fields: Sequence[str]) -> bool:
    if len(fields) < 2:
        return False
    timed = any(DATE.search(field) and CLOCK.search(field) for field in fields[:3])
    if ADDRESS.search(fields[0]):
        return len(fields) >= 3 or bool(DATE.search(fields[1]) or ADDRESS.search(fields[1]))
    # Outlook leaves out the address of a sender whom it knows.
    return len(fields) >= 3 and (timed or bool(DATE.search(fields[1])))


def _is_one_line_header(line: str) -> bool:
    """Whether a line has several fields and a time, as when a phone runs headers together."""
    return len(_LATER_FIELD.findall(line)) >= 3 and bool(DATE.search(line) and CLOCK.search(line))


def _first_lines(window: Sequence[str]) -> list[str]:
    """The first few lines that are not blank."""
    return [line for line in window if line][:5] or [""]


def _count(pattern: re.Pattern[str], lines: Sequence[str]) -> int:
    return sum(1 for line in lines if pattern.match(line))
