"""Finding the word that a typo was meant for, in a time that does not grow with the list."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

_SHORTEST = 4  # below this, one letter more or less makes another word
_LONGEST = 40


class Speller:
    """Knows a typo by its accents, or by one letter added, dropped, changed or swapped."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = set(known)
        self._initials = {_bare(word[0]) for word in self._known}
        self._by_key: dict[str, set[str]] = {}
        for word in self._known:
            for key in _keys(word):
                self._by_key.setdefault(key, set()).add(word)

    def meant(self, typed: str) -> str | None:
        """The known word that this is a typo for, if there is just one."""
        if typed in self._known or len(typed) > _LONGEST or _bare(typed[:1]) not in self._initials:
            return None
        for key in _keys(typed):
            near = [word for word in self._by_key.get(key, ()) if _bare(word[0]) == key[0]]
            if near:
                return None if near[1:] else near[0]
        return None


def _keys(word: str) -> Iterator[str]:
    """What a word shares with its typos, the closest likeness first."""
    bare = _bare(word) or word
    yield bare
    if len(bare) < _SHORTEST:
        yield f"{bare[0]}{''.join(sorted(bare))}."
    else:
        yield from (bare[:place] + bare[place + 1 :] for place in range(1, len(bare)))


@lru_cache(maxsize=4096)
def _bare(word: str) -> str:
    """The word without its accents."""
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
