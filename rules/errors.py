"""The error by which the rules refuse a request, and hints for misspelt names."""

from collections.abc import Iterable
from difflib import get_close_matches


class Refusal(Exception):
    """A request that changes nothing. Its text gives the cause and, if there is one, the fix."""


def suggestion(typed: str, known: Iterable[str]) -> str:
    """Return " Did you mean X?" for the known name nearest to `typed`, or "" if none is near."""
    names = {name.casefold(): name for name in known}
    nearest = get_close_matches(typed.casefold()[:80], names, n=1)
    return f" Did you mean {names[nearest[0]]}?" if nearest else ""
