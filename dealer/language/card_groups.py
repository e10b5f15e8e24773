"""The ways of naming cards that are not one Back before one face.

"The Red and Blue Aces of Spades", "the Ace of Spades from the Red pack", "its Blue twin",
"Red: KD, KC" and "R7H" each name exact cards, with no need to know what anyone holds.
"""

import re
from collections.abc import Callable, Sequence

from dealer.language.scanner import Scanner
from dealer.language.tokens import Gap
from rules.model.cards import SUITS, Card, Face, backed, face_of, without_back

ReadFace = Callable[[], Face | None]

_SHORTHAND = re.compile(r"([a-z])(10|[2-9jqka])([shdc])")
_BETWEEN_BACKS = ("and the", "and my", "and", "&", "/", "+", "- and")
_SUITS = {name.lower(): letter for letter, name in SUITS.items()}


def read(
    scanner: Scanner, packs: Sequence[str], face: ReadFace, before: Sequence[Face]
) -> list[Face]:
    """The cards that come next in one of these ways, if any. `before` is the list so far."""
    start = scanner.at
    reader = _Groups(scanner, packs, face, before)
    for way in (reader.backs_first, reader.backs_last, reader.twin, reader.shorthand):
        scanner.take("both of", "both")
        scanner.take("the", "my")
        if cards := way():
            return cards
        scanner.at = start
    return []


class _Groups:
    """Each public method reads one way of naming cards, and gives none if that is not there."""

    def __init__(
        self, scanner: Scanner, packs: Sequence[str], face: ReadFace, before: Sequence[Face]
    ) -> None:
        self.scanner, self.packs, self.face, self.before = scanner, packs, face, before

    def backs_first(self) -> list[Face]:
        """As in "Red and Blue Aces of Spades", or "Red: KD, KC"."""
        if not (backs := self._backs()):
            return []
        if self.scanner.take(":"):
            return _cards(backs, self._bare_faces())
        marked = self.scanner.take("-backed", "backed", "-back", "back", "pack's", "pack")
        faces = self._in_suits()
        return _cards(backs, faces) if marked or backs[1:] or faces[1:] else []

    def backs_last(self) -> list[Face]:
        """As in "Ace of Spades from the Red pack", or "AS (R)"."""
        scanner = self.scanner
        if not (faces := self._unless_as()):
            return []
        mark = scanner.take("from", "of", "in", "with", "(")
        scanner.take("both")
        scanner.take("the", "a")
        backs = self._backs() or self._by_initial(scanner.peek().word if mark == "(" else "")
        scanner.take("packs", "pack", "decks", "deck", "backs", "back")
        if not mark or (mark == "(" and not scanner.take(")")):
            return []
        # In "AS with Blue AS", the Back is the next card's.
        goes_on = mark != "(" and scanner.peek().gap < Gap.LINE and not scanner.peek().comma
        if goes_on and scanner.foresee(self._unless_as):
            return []
        return _cards(backs, faces)

    def twin(self) -> list[Face]:
        """As in "its Blue twin"."""
        scanner = self.scanner
        scanner.take("its", "their")
        backs = self._backs()
        word = scanner.take("twins", "twin", "counterpart", "one")
        earlier = self.before if word == "twins" else self.before[-1:]
        faces = [without_back(card) for card in earlier if isinstance(card, Card)]
        return _cards(backs, faces) if word else []

    def shorthand(self) -> list[Face]:
        """As in "R7H"."""
        token = self.scanner.peek()
        found = _SHORTHAND.fullmatch(token.word)
        if not found or (token.word.isalpha() and not token.text[1:].isupper()):  # "bad" is a word
            return []
        return _cards(self._by_initial(found[1]), [Face(f"{found[2]}{found[3]}".upper())])

    def _backs(self) -> list[str]:
        scanner, backs = self.scanner, list[str]()

        def another() -> str | None:
            back = scanner.take(*self.packs)
            return None if back in backs else back

        while back := scanner.after(_BETWEEN_BACKS if backs else (), another):
            backs.append(back)
        return backs

    def _by_initial(self, letter: str) -> list[str]:
        """The one Back that begins with this letter, which is then passed over."""
        backs = [back for back in self.packs if back[0].casefold() == letter]
        if len(backs) != 1:
            return []
        self.scanner.at += 1
        return backs

    def _in_suits(self) -> list[Face]:
        """A face, and any more of its Rank, as in "Kings of Diamonds and Clubs"."""
        scanner = self.scanner
        if not (first := self.face()):
            return []
        faces = [first]
        while scanner.peek(-1).word in _SUITS and len(faces) < len(_SUITS):
            if not (suit := scanner.after(("and of", "and"), lambda: scanner.longest(_SUITS))):
                break
            faces.append(face_of(first.rank, suit))
        return faces

    def _bare_faces(self) -> list[Face]:
        faces = self._in_suits()
        while 0 < len(faces) < 52 and (more := self.scanner.after(("and", "&"), self._unless_as)):
            faces += more
        return faces

    def _unless_as(self) -> list[Face]:
        """The faces that come next. With no Back before it, "as" is only a word."""
        return [] if self.scanner.peek().text == "as" else self._in_suits()


def _cards(backs: Sequence[str], faces: Sequence[Face]) -> list[Face]:
    return [backed(back, face) for face in faces for back in backs]
