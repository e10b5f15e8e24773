"""Forms: patterns that say which words may stand in a clause, and in what order.

A form is written like a regular expression whose atoms are whole words, as in
`I VERB (my|the)? CARDS`. It is matched against an outline that has lost its plain punctuation.
"""

import re
from functools import cached_property

_PIECE = re.compile(r"(\(\?[:!]|\{[\d,]+\}|[()|?*+])|\s+|([^\s(){|?*+]+)")
_PAIRED = re.compile(r"\( ([^()]*)(?<![;-]) \)")  # ";)" is a wink, and closes nothing
_PLAIN_MARK = re.compile(r"[.,:;=&]|[!–—-]+")


class Form:
    """A form. Each keyword gives the form that a word in it stands for."""

    def __init__(self, form: str, **slots: str) -> None:
        self._form, self._slots = form, slots

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """It finds the form in `unpunctuated` text."""
        return re.compile(rf"(?<!\S)(?:{self._expression(self._form)})")

    def fits(self, outline: str) -> bool:
        """Whether the whole of an outline is in this form."""
        return bool(self.pattern.fullmatch(unpunctuated(outline)))

    def _expression(self, form: str) -> str:
        return _PIECE.sub(self._translated, form)

    def _translated(self, piece: re.Match[str]) -> str:
        mark, word = piece.groups()
        if word in self._slots:
            return f"(?:{self._expression(self._slots[word])})"
        return f"(?:{re.escape(word)} )" if word else mark or ""


def unpunctuated(outline: str) -> str:
    """The words, each before a space, less the marks that never change a meaning."""
    words = _PAIRED.sub(r"\1", outline).split()
    return "".join(f"{word} " for word in words if not _PLAIN_MARK.fullmatch(word))
