"""Plain text: tidying the names and reasons that a Minister types, and wording sentences."""

import unicodedata
from collections.abc import Iterable
from datetime import datetime

from rules.errors import Refusal


def is_printable(text: str) -> bool:
    """Whether the text has no invisible characters, but for the joiners that some scripts need."""
    return text.replace("\u200c", "").replace("\u200d", "").isprintable()


def one_line(text: str, what: str, longest: int = 500) -> str:
    """Return the text as one tidy line, or refuse if it is empty, too long or unprintable."""
    line = unicodedata.normalize("NFC", " ".join(text.split()))
    if not 0 < len(line) <= longest:
        raise Refusal(f"{what} must be from 1 to {longest} characters long.")
    if not is_printable(line):
        raise Refusal(f"{what} cannot hold control or invisible characters: {line!r}.")
    return line


def counted(number: float, noun: str) -> str:
    """A number with its noun: "1 card", "2 cards"."""
    return f"{number} {noun}" if abs(number) == 1 else f"{number} {noun}s"


def series(words: Iterable[str], conjunction: str = "and") -> str:
    """A list as in a sentence: "Red, Blue and Fish". An empty one is "none"."""
    *most, last = [*words] or ["none"]
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def times(number: int) -> str:
    """How often: "once", "twice", "3 times"."""
    return {1: "once", 2: "twice"}.get(number, f"{number} times")


def utc(moment: datetime) -> str:
    """A time as letters and pages write it."""
    return f"{moment:%Y-%m-%d %H:%M} UTC"
