"""The error by which the rules refuse a request, and hints for misspelt names."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches


class Refusal(Exception):
    """A request that changes nothing. Its text gives the cause and, if there is one, the fix."""


def closest(typed: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known name that is nearest to what was typed, if any is so alike, on a scale up to 1."""
    names = {name.casefold(): name for name in known}
    nearest = get_close_matches(typed.casefold()[:80], names, n=1, cutoff=likeness)
    return names[nearest[0]] if nearest else None


def suggestion(typed: str, known: Iterable[str]) -> str:
    """Return " Did you mean X?" for the known name nearest to `typed`, or "" if none is near."""
    return f" Did you mean {name}?" if (name := closest(typed, known)) else ""


def choices(typed: str, known: Collection[str]) -> str:
    """Return the suggestion for `typed`, and all the known names too if they are few."""
    listed = f" There are: {', '.join(known) or 'none yet'}." if len(known) <= 20 else ""
    return suggestion(typed, known) + listed


def check_entries(numbers: Iterable[int], last: int) -> None:
    """Refuse a number that is no entry of a journal which ends at `last`."""
    if unknown := [number for number in numbers if not 1 <= number <= last]:
        raise Refusal(f"There is no entry {unknown[0]}. The last is {last}.")
