"""Players' names in mail: finding one among many, and refusing one that looks like another's."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from dealer.language.tokens import Token, mid_line, words
from rules.errors import Refusal, closest
from rules.model.state import State
from rules.office import roster


class NameIndex:
    """Every name that a present player answers to. Accents are optional, if nobody else fits."""

    def __init__(self, names: Iterable[tuple[str, int]]) -> None:
        spellings = [(name, name, player) for name, player in names]
        owners = Counter(bare for bare, _ in {(words(_bare(n)), p) for n, _, p in spellings})
        spellings += [
            (_bare(name), name, player)
            for name, _, player in spellings
            if _bare(name) != name and owners[words(_bare(name))] == 1
        ]
        self._by_first_word: dict[str, list[tuple[str, list[Token], int]]] = {}
        for written, name, player in sorted(spellings, key=lambda each: -len(words(each[0]))):
            if tokens := mid_line(written):
                self._by_first_word.setdefault(tokens[0].word, []).append((name, tokens, player))

    def beginning(self, word: str) -> list[tuple[str, list[Token], int]]:
        """The names that begin with this word, longest first, each with its tokens and player."""
        return self._by_first_word.get(word, [])

    def meant(self, word: str) -> str | None:
        """The name that this word is a typo for, or the first word of, if it can be only one."""
        named = self.beginning(word) or self.beginning(respelt(word, self._by_first_word) or "")
        whole = [name for name, tokens, _ in named if len(tokens) == 1]
        return next(iter(whole), named[0][0] if len(named) == 1 else None)


def respelt(typed: str, known: Iterable[str], likeness: float = 0.75) -> str | None:
    """The known word that this is a slip for: one with its initial, and about its length."""
    near = [word for word in known if word[0] == typed[:1] and abs(len(word) - len(typed)) < 2]
    return closest(typed, near, likeness) if near and typed not in near else None


def _bare(name: str) -> str:
    """The name without its accents."""
    letters = (c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c))
    return unicodedata.normalize("NFC", "".join(letters))


@lru_cache(maxsize=8)
def index(names: tuple[tuple[str, int], ...]) -> NameIndex:
    """The index of these names, each with its player. It is made once for each roster."""
    return NameIndex(names)


def check_unmistakable(before: State, after: State) -> None:
    """Refuse any new name that reads or looks the same as one of another player."""
    old, names = roster.names(before), roster.names(after)
    for name, player in names.items():
        if old.get(name) == player:
            continue
        for other, owner in names.items():
            if owner != player and _look(other) == _look(name):
                raise Refusal(f"{name!r} would be taken for {other!r}. Choose another name.")


@lru_cache(maxsize=4096)
def _look(name: str) -> str:
    """The name as mail reads it, with each letter of another script as its Latin double."""
    return "".join(words("".join(map(_latin, name))))


def _latin(letter: str) -> str:
    """The ASCII letter that this one looks like, if there is one."""
    if letter.isascii():
        return letter
    from confusable_homoglyphs.confusables import confusables_data  # large, and seldom needed

    doubles = (each["c"] for each in confusables_data.get(letter, ()))
    return next((double for double in doubles if double.isascii()), letter)
