"""The values of Attack Poker that an amendment can change."""

from typing import Annotated

from msgspec import Meta

from rules.model.ruleset import Clauses, Ruleset
from rules.model.state import Settings
from rules.model.text import counted
from rules.model.values import Count

Hours = Annotated[int, Meta(gt=0, le=100_000)] | Annotated[float, Meta(gt=0, le=100_000)]


class AttackPoker(Settings, frozen=True):
    """The prize and the clock. A table keeps those that it was opened with."""

    key = "attack_poker"

    prize: Count = 0
    remind_hours: Hours = 48
    turn_hours: Hours = 96
    prize_turns: Count = 3  # there is a prize only if two players each made this many plays


def clauses(ruleset: Ruleset) -> Clauses:
    """The rules of Attack Poker that can be amended, in English."""
    rules: AttackPoker = ruleset[AttackPoker.key]
    prize = f"Attack Poker has a prize of {counted(rules.prize, 'point')}"
    if rules.prize and rules.prize_turns:
        prize += f", if two players have each played {counted(rules.prize_turns, 'turn')}"
    yield "attack prize", f"{prize}."
    turn, reminder = counted(rules.turn_hours, "hour"), counted(rules.remind_hours, "hour")
    yield "attack clock", f"A turn in Attack Poker lasts {turn}, with a reminder after {reminder}."
