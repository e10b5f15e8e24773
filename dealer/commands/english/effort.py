"""Limits that keep any text from costing much more to read than prose. Prose stays within them."""

from rules.errors import Refusal

_MOST_SKIMMED = 480_000  # tokens
_TOKENS_A_BREAK_COSTS = 7  # the end of a line or of a sentence
_MOST_EFFORT = 20_000  # tokens that are read closely


class TooMuch(Refusal):
    """The text has more that looks like commands than any player's would."""


class Effort:
    """The work that has gone into reading one text closely."""

    def __init__(self) -> None:
        self._spent = 0

    @property
    def is_to_spare(self) -> bool:
        """Whether there is still time for a sentence that has no card or command in it."""
        return self._spent < _MOST_EFFORT // 4

    def spend(self, tokens: int) -> None:
        """Count some work, and raise `TooMuch` if that passes the limit."""
        self._spent += tokens
        if self._spent > _MOST_EFFORT:
            raise TooMuch


def check_length(tokens: int, breaks: int) -> None:
    """Raise `TooMuch` if a text is too long even to skim."""
    if tokens + breaks * _TOKENS_A_BREAK_COSTS > _MOST_SKIMMED:
        raise TooMuch
