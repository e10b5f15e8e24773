"""What an advert says: that a player wants or has a card, or any card of some kind."""

from typing import Literal

from rules.model.cards import RANK_NAMES, SUITS, Card, Face, backed
from rules.model.state import State, Value

Verb = Literal["want", "have"]


class Claim(Value, frozen=True):
    """A player's word, which is never checked. Whatever it leaves empty may be anything."""

    verb: Verb
    back: str = ""
    face: Face | None = None
    rank: str = ""
    suit: str = ""

    @property
    def card(self) -> Card | None:
        """The card that it names, if it names just one."""
        return backed(self.back, self.face) if self.back and self.face else None

    @property
    def wares(self) -> str:
        """What is wanted or had, in words: "Blue QD", "any King", "any Red Heart"."""
        kind = self.face or RANK_NAMES.get(self.rank, self.rank) or _one_of(self.suit) or "card"
        return self.card or " ".join(filter(None, ("any", self.back, kind)))

    def cards(self, state: State) -> set[Card]:
        """Every card of the game that fits, wherever it is."""
        return {card for card in state.ruleset.deck.cards if self._fits(card)}

    def meets(self, other: "Claim", state: State) -> bool:
        """Whether one wants what the other has, going by their words alone."""
        return self.verb != other.verb and any(map(other._fits, self.cards(state)))

    def _fits(self, card: Card) -> bool:
        parts = zip(
            (self.back, self.face, self.rank, self.suit),
            (card.back, card.face, card.rank, card.suit),
            strict=True,
        )
        return all(claimed == actual for claimed, actual in parts if claimed)


def _one_of(suit: str) -> str:
    return SUITS[suit].removesuffix("s") if suit in SUITS else suit
