"""Moving over the words of a message, knowing nothing of the game."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import TypeVar

from dealer.language.tokens import END, Gap, Token, excerpt, tokenize, words
from rules.errors import Refusal

T = TypeVar("T")

_ABBREVIATIONS = {"dr", "mr", "mrs", "ms", "st", "vs", "cf", "etc", "prop", "eg", "ie"}


class Scanner:
    def __init__(self, text: str) -> None:
        self._unread = tokenize(text)  # lazily, so that a huge message is refused early
        self.tokens: list[Token] = []
        self.at = 0

    def peek(self, ahead: int = 0) -> Token:
        place = self.at + ahead
        if place >= len(self.tokens):
            self.tokens += islice(self._unread, place - len(self.tokens) + 100)
        return self.tokens[place] if 0 <= place < len(self.tokens) else END

    def is_stop(self, ahead: int = 0) -> bool:
        """A full stop, but not the dot of an ellipsis, an abbreviation or an address."""
        word, after = self.peek(ahead).word, self.peek(ahead + 1)
        if word != "." and not word.startswith(("!", "?")):
            return False
        abbreviated = word == "." and self.peek(ahead - 1).word in _ABBREVIATIONS
        return not abbreviated and (after.gap > Gap.NONE or not after.word[:1].isalnum())

    def at_line_end(self) -> bool:
        return self.peek().gap >= Gap.LINE or self.is_stop()

    def rest(self, most: int = 80) -> list[Token]:
        """From here to the end of the sentence, its stop included."""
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
        """Pass over the longest of these that comes next."""
        if not (seen := self.sees(*phrases)):
            return None
        phrase = max(seen, key=lambda phrase: len(words(phrase)))
        self.at += len(words(phrase))
        return phrase

    def take_near(self, *phrases: str) -> str | None:
        """For the optional end of a command, which a new paragraph or list item cannot be."""
        token = self.peek()
        return None if token.gap == Gap.PARAGRAPH or token.bullet else self.take(*phrases)

    def longest(self, meanings: Mapping[str, T]) -> T | None:
        phrase = self.take(*meanings)
        return meanings[phrase] if phrase else None

    def number(self) -> int | None:
        if not re.fullmatch(r"[0-9]{1,9}", self.peek().word):
            return None
        self.at += 1
        return int(self.peek(-1).word)

    def expected(self, what: str, hint: str = "") -> Refusal:
        place = f'at "{excerpt(self.rest(6), 30)}"' if self.rest(1) else "at the end"
        return Refusal(f"I expected {what} {place}.{hint}")
