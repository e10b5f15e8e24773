"""How a robot plays: it makes the move that leaves it furthest ahead of its best opponent.

It is given the board and the card that it drew, as a player is, and never the table's secret.
An audit decides its moves again, so any change here needs a new tag for opening a table.
"""

from collections import Counter
from functools import lru_cache

from rules.games.attack_poker.table import Pile, Play, Table
from rules.model.cards import Face
from rules.model.ranking import strength

_STEP = 1000  # the worth of one step up the ranking of hands
_FOUR_OF_A_SUIT = 300


def source(table: Table, robot: int) -> Pile:
    """Where to draw from: the discards, if their top card gains a step or nearly."""
    if "discard" not in table.draws():
        return "pile"
    taken, card = table.but(source="discard"), table.discards[-1]
    after = taken.after(robot, card, play(taken, robot, card))
    return "discard" if _lead(after, robot) - _lead(table, robot) > _STEP // 2 else "pile"


def play(table: Table, robot: int, card: Face) -> Play:
    """What to do with the card that was drawn. Of equal plays, the first is made."""
    plays = table.plays(robot, card)
    return max(plays, key=lambda each: _lead(table.after(robot, card, each), robot))


def _lead(table: Table, robot: int) -> int:
    rivals = (_worth(hand) for seat, hand in table.hands.items() if seat != robot)
    return _worth(table.hands[robot]) - max(rivals)


@lru_cache(maxsize=1024)
def _worth(hand: tuple[Face, ...]) -> int:
    """A hand's worth, as a whole number so that every machine agrees."""
    level, highest, next_highest, *_ = strength(hand)
    longest_suit = max(Counter(card.suit for card in hand).values())
    promise = _FOUR_OF_A_SUIT if longest_suit == 4 else 0
    return level * _STEP + promise + highest * 15 + next_highest
