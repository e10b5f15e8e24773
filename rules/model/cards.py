"""Cards. A card is its written name, so it is shown and compared in one form.

It is made from its stored form, which differs only where the name alone could be misread:
`Red 10/Stars` is the Red 10 of Stars, and `Fish Old_Boot` the Old Boot of the Fish Pack.
"""

import re
from collections.abc import Iterable
from typing import Self, TypeVar

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = {"S": "Spades", "H": "Hearts", "D": "Diamonds", "C": "Clubs"}

_SPELLED = "Two Three Four Five Six Seven Eight Nine Ten Jack Queen King Ace"
RANK_NAMES = dict(zip(RANKS, _SPELLED.split(), strict=True))

_HEIGHTS = {rank: height for height, rank in enumerate(RANKS, 2)}
_SUIT_ORDER = {suit: place for place, suit in enumerate(SUITS)}
_NAME = re.compile(r"[^\W\d_][\w'-]{2,}")


class Face(str):
    """A Rank and a Suit, as in `10H`, or a name such as `Joker`, whose Rank and Suit are ""."""

    rank: str
    suit: str
    height: int  # 2 to 14, with the Ace high; 0 if the Rank is not a standard one
    stored: str

    def __new__(cls, name: str) -> Self:
        back, space, written = name.rpartition(" ")
        rank, suit, shown = _parts(written)
        face = super().__new__(cls, back + space + shown)
        face.rank, face.suit, face.height, face.stored = rank, suit, _HEIGHTS.get(rank, 0), name
        return face


class Card(Face):
    """A face with a Back: `Blue 10H`."""

    back: str
    face: str

    def __new__(cls, name: str) -> Self:
        card = super().__new__(cls, name)
        card.back = name.rpartition(" ")[0]
        if not card.back:
            raise ValueError("a card needs a Back")
        card.face = card[len(card.back) + 1 :]
        return card


def _parts(stored: str) -> tuple[str, str, str]:
    """The Rank, the Suit and the written name of a stored face."""
    if stored[:-1] in RANKS and stored[-1] in SUITS:
        return stored[:-1], stored[-1], stored
    rank, _, suit = stored.partition("/")
    if rank.isdigit() and suit in SUITS:
        return rank, suit, rank + suit
    if rank and suit:
        return rank, suit, f"{rank} of {SUITS.get(suit, suit)}"
    if _NAME.fullmatch(stored):
        return "", "", stored.replace("_", " ")
    raise ValueError("no such Rank and Suit")


def face_of(rank: str, suit: str) -> Face:
    """The face with this Rank and Suit, standard or not."""
    return Face(rank + suit if rank in RANKS and suit in SUITS else f"{rank}/{suit}")


def backed(back: str, face: Face) -> Card:
    """The card with this Back and face."""
    return Card(f"{back} {face.stored}")


def without_back(card: Card) -> Face:
    """The face of this card."""
    return Face(card.stored.rpartition(" ")[2])


def as_stored(value: object) -> str:
    """A card's stored form. It is the `enc_hook` with which msgspec writes cards."""
    return value.stored if isinstance(value, Face) else str(value)


FACES = tuple(Face(rank + suit) for suit in SUITS for rank in RANKS)

AnyFace = TypeVar("AnyFace", bound=Face)


def in_order(cards: Iterable[AnyFace]) -> tuple[AnyFace, ...]:
    """Sort cards from the highest Rank down, and then by Suit and name."""

    def place(card: Face) -> tuple[int, str, int, str]:
        return -card.height, card.rank, _SUIT_ORDER.get(card.suit, len(SUITS)), card

    return tuple(sorted(cards, key=place))


def listed(cards: Iterable[str]) -> str:
    """Join names with commas."""
    return ", ".join(cards)
