"""Moving over the words of a message, knowing nothing of the game."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from dealer.language.tokens import END, Gap, Token, excerpt, tokenize, words
from rules.errors import Refusal

T = TypeVar("T")

_ABBREVIATIONS = {"dr", "mr", "mrs", "ms", "st", "vs", "cf", "etc", "prop", "eg", "ie"}
_NUMBER_WORDS = words(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
)
_MULTIPLES = ("dozen", "hundred", "thousand", "million")


class Scanner:
    """The tokens of a text, and the place `at` which reading stands. Set that to go back."""

    def __init__(self, text: str) -> None:
        self._unread = tokenize(text)  # lazily, so that a huge message is refused early
        self.tokens: list[Token] = []
        self.at = 0

    def peek(self, ahead: int = 0) -> Token:
        """The token so far ahead, or behind. Past either end of the text it is `END`."""
        place = self.at + ahead
        if place >= len(self.tokens):
            self.tokens += islice(self._unread, place - len(self.tokens) + 100)
        return self.tokens[place] if 0 <= place < len(self.tokens) else END

    def foresee(self, read: Callable[[], T]) -> T:
        """What `read` would find here. Nothing is passed over."""
        start = self.at
        found = read()
        self.at = start
        return found

    def after(self, joints: Sequence[str], read: Callable[[], T]) -> T:
        """What `read` finds after an optional joint. If it finds nothing, nothing is passed."""
        start = self.at
        self.take(*joints)
        if not (found := read()):
            self.at = start
        return found

    def is_stop(self, ahead: int = 0) -> bool:
        """Whether that token ends a sentence. The dot of an ellipsis or an address does not."""
        word, after = self.peek(ahead).word, self.peek(ahead + 1)
        if word != "." and not word.startswith(("!", "?")):
            return False
        abbreviated = word == "." and self.peek(ahead - 1).word in _ABBREVIATIONS
        return not abbreviated and (after.gap > Gap.NONE or not after.word[:1].isalnum())

    def at_line_end(self) -> bool:
        """Whether the line or the sentence ends here."""
        return self.peek().gap >= Gap.LINE or self.is_stop()

    def rest(self, most: int = 80) -> list[Token]:
        """The tokens from here to the end of the sentence, its stop included."""
        rest: list[Token] = []
        for ahead in range(most):
            token = self.peek(ahead)
            if token is END or (ahead and token.gap == Gap.PARAGRAPH):
                break
            rest.append(token)
            if self.is_stop(ahead):
                break
        return rest

    def sees(self, *phrases: str) -> list[str]:
        """Those of the phrases that come next."""
        next_word = self.peek().word
        return [
            phrase
            for phrase in phrases
            if (expected := words(phrase))[0] == next_word
            and all(self.peek(ahead).word == word for ahead, word in enumerate(expected))
        ]

    def take(self, *phrases: str) -> str | None:
        """Pass over the longest of these phrases that comes next, and return it."""
        if not (seen := self.sees(*phrases)):
            return None
        phrase = max(seen, key=lambda phrase: len(words(phrase)))
        self.at += len(words(phrase))
        return phrase

    def take_near(self, *phrases: str) -> str | None:
        """Like `take`, but it does not go on into a new paragraph or list item."""
        token = self.peek()
        return None if token.gap == Gap.PARAGRAPH or token.bullet else self.take(*phrases)

    def longest(self, meanings: Mapping[str, T]) -> T | None:
        """Like `take`, but it returns what the phrase means."""
        phrase = self.take(*meanings)
        return meanings[phrase] if phrase else None

    def number(self) -> int | None:
        """Pass over the number that comes next, if one does, and return it."""
        if not re.fullmatch(r"[0-9]{1,9}", self.peek().word):
            return None
        self.at += 1
        return int(self.peek(-1).word)

    def quantity(self) -> int | None:
        """A whole number, as in "5", "five", "1,000" or "a point", but not "2.5" or "two dozen"."""
        if self.sees("a point"):
            self.at += 1
            return 1
        if word := self.take(*_NUMBER_WORDS):
            goes_on = self.sees(*_NUMBER_WORDS, *_MULTIPLES) and self.peek().gap < Gap.LINE
            return None if goes_on or self.sees("-") else _NUMBER_WORDS.index(word)
        if (number := self.number()) is None:
            return None
        while (token := self.peek()).comma and token.gap == Gap.NONE and token.word.isdigit():
            if len(token.word) != 3 or number > 10**9 or (more := self.number()) is None:
                return None
            number = number * 1000 + more
        if self.sees(*_MULTIPLES):
            return None
        is_joined = self.peek().gap == self.peek(1).gap == Gap.NONE
        return None if is_joined and self.peek(1).word.isdigit() else number

    def expected(self, what: str, hint: str = "") -> Refusal:
        """The Refusal to raise when something else stands here."""
        place = f'at "{excerpt(self.rest(6), 30)}"' if self.rest(1) else "at the end"
        return Refusal(f"I expected {what} {place}.{hint}")
