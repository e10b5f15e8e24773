"""The values of Trading that an amendment can change."""

from typing import Literal

from rules.model.ruleset import STANDARD_PACKS, Clauses, Ruleset, from_packs
from rules.model.state import Settings
from rules.model.text import counted, times
from rules.model.values import Backs, Count


class Trading(Settings, frozen=True):
    """Which cards may be traded, at what fee, and how long a step stands."""

    key = "trading"

    backs: Backs = STANDARD_PACKS
    fee: Count = 1
    open_nweeks: Count = 2
    fee_to: Literal["dealer", "nobody"] = "dealer"
    unequal: bool = False  # the two sides may give different numbers of cards
    per_nweek: Count = 0  # the most Trades by each player; 0 is no limit
    rest_nweeks: Count = 0  # a card that is got in a Trade cannot be used for this long


def clauses(ruleset: Ruleset) -> Clauses:
    """The rules of Trading, in English."""
    rules: Trading = ruleset[Trading.key]
    yield "trading packs", f"Players may trade cards of {from_packs(rules.backs)}."
    payee = "the Dealer" if rules.fee_to == "dealer" else "nobody"
    fee = counted(rules.fee, "point")
    yield "trading fee", f"Each side of a Trade pays a fee of {fee} to {payee}."
    sides = "may give different numbers" if rules.unequal else "give the same number"
    yield "trading sides", f"The two sides of a Trade {sides} of cards."
    life = f"stand for {counted(rules.open_nweeks, 'nweek')}, counting the one they are made in"
    yield "trading steps", f"Steps in a Trade {life if rules.open_nweeks else 'never lapse'}."
    if rules.rest_nweeks:
        wait = f"{counted(rules.rest_nweeks, 'nweek')}, counting that of the Trade"
        yield "trading rest", f"A card that is got in a Trade cannot be used for {wait}."
    if rules.per_nweek:
        yield "trading limit", f"A player may trade only {times(rules.per_nweek)} each nweek."
