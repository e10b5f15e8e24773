"""Cards, the deck of all that exist under a ruleset, and the labels that pick cards out.

A card is its written name, so it is shown and compared in one form. It is made from its stored
form, which differs only where the name alone could be misread: `Red 10/Stars` is the Red 10 of
Stars, and `Fish Old_Boot` the Old Boot of the Fish Pack.

A label is a Back, a Rank, a Suit or a face, or one of those after a Back: "Fish", "Red QS".
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Self, TypeVar

from rules.model.values import Backs, Labels, Value

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = {"S": "Spades", "H": "Hearts", "D": "Diamonds", "C": "Clubs"}

_SPELLED = "Two Three Four Five Six Seven Eight Nine Ten Jack Queen King Ace"
RANK_NAMES = dict(zip(RANKS, _SPELLED.split(), strict=True))

_COLOURS = {"S": "black", "H": "red", "D": "red", "C": "black"}
_HEIGHTS = {rank: height for height, rank in enumerate(RANKS, 2)}
_SUIT_ORDER = {suit: place for place, suit in enumerate(SUITS)}
_NAME = re.compile(r"[^\W\d_][\w'-]{2,}")


class Face(str):
    """A Rank and a Suit, as in `10H`, or a name such as `Joker`, whose Rank and Suit are ""."""

    rank: str
    suit: str
    height: int  # 2 to 14, with the Ace high; 0 if the Rank is not a standard one
    stored: str
    place: tuple[int, str, int, str]  # by which cards are sorted

    def __new__(cls, name: str) -> Self:
        back, space, written = name.rpartition(" ")
        rank, suit, shown = _parts(written)
        face = super().__new__(cls, back + space + shown)
        face.rank, face.suit, face.height, face.stored = rank, suit, _HEIGHTS.get(rank, 0), name
        face.place = -face.height, rank, _SUIT_ORDER.get(suit, len(SUITS)), str(face)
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
    return tuple(sorted(cards, key=attrgetter("place")))


def listed(cards: Iterable[str]) -> str:
    """Join names with commas."""
    return ", ".join(cards)


class ExtraSuit(Value, frozen=True, omit_defaults=True):
    """A Suit that an amendment adds, to the packs in `backs` or else to all."""

    colour: str = ""  # if it has none, it is a colour of its own
    backs: Backs | None = None


class ExtraRank(Value, frozen=True, omit_defaults=True):
    """A Rank that an amendment adds. It comes just `above` another, or else is the lowest."""

    above: str = ""
    backs: Backs | None = None


class Deck:
    """The standard packs, with the Suits, Ranks and cards that were added or removed."""

    def __init__(
        self,
        packs: Backs,
        suits: tuple[tuple[str, ExtraSuit], ...] = (),
        ranks: tuple[tuple[str, ExtraRank], ...] = (),
        named: tuple[tuple[str, tuple[str, ...]], ...] = (),
        removed: Labels = (),
    ) -> None:
        self.packs = packs
        self.ranks = list(RANKS)  # lowest first
        for name, rank in ranks:
            place = self.ranks.index(rank.above) + 1 if rank.above in self.ranks else 0
            self.ranks.insert(place, name)
        self.colours = _COLOURS | {name: suit.colour or name.lower() for name, suit in suits}
        self.names = {name: Face(name.replace(" ", "_")) for _, names in named for name in names}
        extras: list[tuple[str, ExtraSuit | ExtraRank]] = [*suits, *ranks]
        self._only_in = {name: it.backs for name, it in extras if it.backs is not None}
        self._named = dict(named)
        self._printed = [backed(back, face) for back in packs for face in self._faces(back)]
        self.cards = tuple(card for card in self._printed if not is_among(card, removed))
        self._existing = frozenset(self.cards)

    def __contains__(self, card: object) -> bool:
        return card in self._existing

    @cached_property
    def rank_words(self) -> dict[str, str]:
        """Each Rank, by every way to write it in lower case."""
        words = {"deuce": "2", "deuces": "2", "sixes": "6"}
        for rank in self.ranks:
            name = RANK_NAMES.get(rank, rank).casefold()
            words |= {rank.casefold(): rank, name: rank}
            if name.isalpha():
                words[f"{name}s"] = rank
        return words

    @cached_property
    def suit_words(self) -> dict[str, str]:
        """Each Suit, by every way to write it in lower case."""
        words: dict[str, str] = {}
        for suit in self.colours:
            name = SUITS.get(suit, suit).casefold()
            words |= {suit.casefold(): suit, name.removesuffix("s"): suit, name: suit}
        return words

    @cached_property
    def label_words(self) -> dict[str, str]:
        """Each label that `is_among` knows, by every way to write it in lower case."""
        words = {word: SUITS.get(suit, suit) for word, suit in self.suit_words.items()}
        words |= self.rank_words
        for rank_word, rank in self.rank_words.items():
            for suit in self.colours:
                spelled = f"{rank_word} of {SUITS.get(suit, suit).casefold()}"
                words[spelled] = str(face_of(rank, suit))
        words |= {f"{name.casefold()}s": name for name in self.names}
        words |= {card.face.casefold(): card.face for card in self._printed}
        possible = {label for card in self._printed for label in labels(card)}
        with_backs = {
            f"{back.casefold()} {word}": f"{back} {label}"
            for back in self.packs
            for word, label in words.items()
            if f"{back} {label}" in possible
        }
        return words | with_backs | {back.casefold(): back for back in self.packs}

    def _faces(self, back: str) -> Iterator[Face]:
        def in_pack(kinds: Iterable[str]) -> list[str]:
            return [kind for kind in kinds if back in self._only_in.get(kind, self.packs)]

        for suit in in_pack(self.colours):
            yield from (face_of(rank, suit) for rank in in_pack(self.ranks))
        yield from (self.names[name] for name in self._named.get(back, ()))


shared_deck = lru_cache(maxsize=32)(Deck)  # One is slow to make, and few amendments change it.


def labels(card: Card) -> set[str]:
    """Every label that picks this card out."""
    kinds = [kind for kind in (card.face, card.rank, SUITS.get(card.suit, card.suit)) if kind]
    return {card.back, *kinds, *(f"{card.back} {kind}" for kind in kinds)}


def is_among(card: Card, wanted: Labels) -> bool:
    """Whether one of these labels picks the card out."""
    return bool(wanted) and not labels(card).isdisjoint(wanted)


def among(cards: Iterable[Card], wanted: Labels | None) -> tuple[Card, ...]:
    """The cards that one of these labels picks out. With None, that is all of them."""
    return tuple(card for card in cards if wanted is None or is_among(card, wanted))
