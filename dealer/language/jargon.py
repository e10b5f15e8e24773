"""How players speak of a game, in sentences in which none of its moves can be read."""

from collections.abc import Callable
from typing import NamedTuple

from dealer.language.clause import Clause
from dealer.language.command import Command

_NEVER = "(?!)"


class Jargon(NamedTuple):
    """A game's own words. They can make the Dealer ask what was meant, but never make a move.

    Each `str` is a pattern for `Clause.has`.
    """

    words: frozenset[str] = frozenset()  # a proposal that has one may bear on a move
    headings: frozenset[str] = frozenset()  # they may head a list of moves, as in "Swaps:"
    objects: str = _NEVER  # a move, after "I" and any verb: "I unleash my flush"
    terms: str = _NEVER  # a move with no verb: "My Red 2C for your Blue QD"
    topics: str = _NEVER  # a move, if the writer and a player are named: "Bob and I have a swap on"
    formulas: str = _NEVER  # a move, unless it is a question or a plan: "Consider our swap dead"
    requests: str = _NEVER  # a sentence that has one is never only talk: "please cancel"
    # The move that a paragraph may mean, if it speaks of business that its writer has open.
    unfinished: Callable[[Clause], Command | None] = lambda paragraph: None
