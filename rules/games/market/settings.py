"""The values of the market that an amendment can change."""

from rules.model.ruleset import Clauses, Ruleset
from rules.model.state import Settings
from rules.model.text import counted
from rules.model.values import Count


class Market(Settings, frozen=True):
    """How long an advert stands, and how many a player may have."""

    key = "market"

    open_nweeks: Count = 3  # 0 is for ever
    adverts_each: Count = 10


def clauses(ruleset: Ruleset) -> Clauses:
    """The rules of the market, in English."""
    rules: Market = ruleset[Market.key]
    yield "market size", f"A player may have {counted(rules.adverts_each, 'advert')} on the market."
    life = f"stand for {counted(rules.open_nweeks, 'nweek')}, counting the one they are made in"
    yield "market life", f"Adverts {life if rules.open_nweeks else 'never lapse'}."
