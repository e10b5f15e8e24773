"""Cards. A card is its written name, so it is stored, shown and compared in one form."""

from collections.abc import Iterable
from functools import cache
from typing import Self, TypeVar

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = {"S": "Spades", "H": "Hearts", "D": "Diamonds", "C": "Clubs"}


class Face(str):
    """A Rank and a Suit: `10H`."""

    rank: str
    suit: str
    height: int  # 2 to 14, with the Ace high

    def __new__(cls, name: str) -> Self:
        face = super().__new__(cls, name)
        written = name.rpartition(" ")[2]
        face.rank, face.suit = written[:-1], written[-1:]
        if face.rank not in RANKS or face.suit not in SUITS:
            raise ValueError("no such Rank and Suit")
        face.height = RANKS.index(face.rank) + 2
        return face


class Card(Face):
    """A face with a Back: `Blue 10H`."""

    back: str
    face: str

    def __new__(cls, name: str) -> Self:
        card = super().__new__(cls, name)
        card.back, _, card.face = name.rpartition(" ")
        if not card.back:
            raise ValueError("a card needs a Back")
        return card


FACES = tuple(Face(rank + suit) for suit in SUITS for rank in RANKS)

AnyFace = TypeVar("AnyFace", bound=Face)


@cache
def pack(back: str) -> tuple[Card, ...]:
    """The 52 standard cards with this Back."""
    return tuple(Card(f"{back} {face}") for face in FACES)


def in_order(cards: Iterable[AnyFace]) -> tuple[AnyFace, ...]:
    """Sort cards from the highest Rank down, and then by Suit and name."""
    return tuple(sorted(cards, key=lambda card: (-card.height, "SHDC".index(card.suit), card)))


def listed(cards: Iterable[str]) -> str:
    """Join names with commas."""
    return ", ".join(cards)
