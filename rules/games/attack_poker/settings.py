"""The values of Attack Poker that an amendment can change."""

from typing import Annotated

from msgspec import Meta

from rules.model.ruleset import Count
from rules.model.state import Settings

Hours = Annotated[int, Meta(gt=0, le=100_000)] | Annotated[float, Meta(gt=0, le=100_000)]


class AttackPoker(Settings, frozen=True):
    """The prize and the clock. A table keeps those that it was opened with."""

    key = "attack_poker"

    prize: Count = 0
    remind_hours: Hours = 48
    turn_hours: Hours = 96
