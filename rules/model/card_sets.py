"""Sets of cards as the bits of an integer, so that the matcher can intersect them quickly."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from operator import or_

from rules.model.cards import Card, backed, face_of
from rules.model.deck import Deck, labels
from rules.model.patterns import Qualities, Trait
from rules.model.values import Backs


class CardSets:
    """A bit for each card of some packs, and for each face that a wild card could take on."""

    def __init__(self, deck: Deck, backs: Backs) -> None:
        real = [card for card in deck.cards if card.back in backs]
        faces = dict.fromkeys(face_of(card.rank, card.suit) for card in real if card.rank)
        imagined = (backed(back, face) for back in backs for face in faces)
        self._cards = tuple(dict.fromkeys([*real, *imagined]))
        self._bits = {card: 1 << place for place, card in enumerate(self._cards)}
        self.real = self.of(real)
        self.ranked = self.of(card for card in self._cards if card.rank)
        self.having: dict[Trait, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        self._labelled: dict[str, int] = defaultdict(int)
        for card, bit in self._bits.items():
            self.having["back"][card.back] |= bit
            if card.rank:
                self.having["rank"][card.rank] |= bit
                self.having["suit"][card.suit] |= bit
                self.having["colour"][deck.colours[card.suit]] |= bit
            for label in labels(card):
                self._labelled[label] |= bit
        self.ladder = tuple(rank for rank in deck.ranks if rank in self.having["rank"])

    def of(self, cards: Iterable[Card]) -> int:
        """The set of these cards, less any that are of other packs."""
        return union(self._bits.get(card, 0) for card in cards)

    def cards(self, chosen: int) -> tuple[Card, ...]:
        """The cards in a set."""
        return tuple(self._cards[bit.bit_length() - 1] for bit in members(chosen))

    def labelled(self, wanted: Iterable[str]) -> int:
        """The cards that any of these labels picks out."""
        return union(self._labelled.get(label, 0) for label in wanted)

    def allowed(self, qualities: Qualities) -> int:
        """The cards of the Ranks, Suits, colours, Backs and labels that are asked for."""
        choices: dict[Trait, tuple[str, ...] | None] = {
            "rank": qualities.ranks,
            "suit": qualities.suits,
            "colour": qualities.colours,
            "back": qualities.backs,
        }
        chosen = (1 << len(self._cards)) - 1
        for trait, values in choices.items():
            if values is not None:
                chosen &= union(self.having[trait].get(value, 0) for value in values)
        return chosen if qualities.cards is None else chosen & self.labelled(qualities.cards)


@lru_cache(maxsize=32)
def card_sets(deck: Deck, backs: Backs) -> CardSets:
    """The `CardSets` for these packs, made once."""
    return CardSets(deck, backs)


def union(sets: Iterable[int]) -> int:
    """The cards that are in any of these sets."""
    return reduce(or_, sets, 0)


def members(chosen: int) -> Iterator[int]:
    """Each card of a set, as a set of one."""
    while chosen:
        lowest = chosen & -chosen
        yield lowest
        chosen ^= lowest
