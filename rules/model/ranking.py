"""The ten standard poker hands. Poker libraries assume one pack, and here there are several."""

from collections import Counter
from collections.abc import Collection
from enum import StrEnum

from rules.model.cards import Face


class Ranking(StrEnum):
    """The standard hands, best first. Of two with the same score, the earlier is named."""

    FIVE_OF_A_KIND = "Five of a Kind"
    ROYAL_FLUSH = "Royal Flush"
    STRAIGHT_FLUSH = "Straight Flush"
    FOUR_OF_A_KIND = "Four of a Kind"
    FULL_HOUSE = "Full House"
    FLUSH = "Flush"
    STRAIGHT = "Straight"
    THREE_OF_A_KIND = "Three of a Kind"
    TWO_PAIR = "Two Pair"
    PAIR = "Pair"


# How many cards of one Rank, and of another, each of these needs.
KINDS = {
    Ranking.FIVE_OF_A_KIND: (5,),
    Ranking.FOUR_OF_A_KIND: (4,),
    Ranking.FULL_HOUSE: (3, 2),
    Ranking.THREE_OF_A_KIND: (3,),
    Ranking.TWO_PAIR: (2, 2),
    Ranking.PAIR: (2,),
}
_RUNS = tuple(tuple(range(top, top - 5, -1)) for top in range(14, 5, -1))
_WHEEL = (14, 5, 4, 3, 2)  # the straight in which the Ace is low


def contained(cards: Collection[Face], ace_low: bool = True) -> list[Ranking]:
    """Every ranking to be found among up to five cards, best first."""
    heights = _heights(cards)
    counts = [*sorted(Counter(heights).values(), reverse=True), 0, 0]
    flush = len(cards) == 5 and len({card.suit for card in cards}) == 1
    straight = heights in _RUNS or (ace_low and heights == _WHEEL)
    found = {
        Ranking.ROYAL_FLUSH: flush and heights == _RUNS[0],
        Ranking.STRAIGHT_FLUSH: flush and straight,
        Ranking.FLUSH: flush,
        Ranking.STRAIGHT: straight,
    }
    for ranking, needs in KINDS.items():
        found[ranking] = all(count >= need for count, need in zip(counts, needs, strict=False))
    return [ranking for ranking in Ranking if found[ranking]]


def strength(cards: Collection[Face]) -> tuple[int, ...]:
    """A sort key that orders five-card hands as in poker: by ranking, then by kickers."""
    made = contained(cards)
    level = len(Ranking) - list(Ranking).index(made[0]) if made else 0
    heights = _heights(cards)
    if heights == _WHEEL:
        return (level, 5, 4, 3, 2, 1)
    return (level, *sorted(heights, key=heights.count, reverse=True))


def described(cards: Collection[Face]) -> str:
    """A five-card hand in a few words: `Two Pair (9/4)`, `K high`."""
    ranks = {card.height: card.rank for card in cards}
    lead = [ranks.get(height, "A") for height in dict.fromkeys(strength(cards)[1:])]
    if not (made := contained(cards)):
        return f"{lead[0]} high"
    if made[0] in KINDS:
        return f"{made[0]} ({'/'.join(lead[: len(KINDS[made[0]])])})"
    return f"{made[0]} to {lead[0]}"


def _heights(cards: Collection[Face]) -> tuple[int, ...]:
    return tuple(sorted((card.height for card in cards), reverse=True))
