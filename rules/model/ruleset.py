"""The ruleset: every value that an amendment can change without a change of code."""

from typing import Annotated

from msgspec import Meta, Struct

from rules.model.ranking import Ranking

Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Hours = Annotated[int, Meta(gt=0, le=100_000)] | Annotated[float, Meta(gt=0, le=100_000)]
Backs = tuple[str, ...]

_PACKS = ("Red", "Blue", "Fish", "Corporate")


class Values(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Dealing(Values, frozen=True):
    per_nweek: Count = 1
    backs: Backs = ("Red", "Blue")


class Trading(Values, frozen=True):
    backs: Backs = _PACKS
    fee: Count = 1
    open_nweeks: Count = 2


class Scores(Values, frozen=True, rename={each.name.lower(): each.value for each in Ranking}):
    five_of_a_kind: Count = 20
    royal_flush: Count = 20
    straight_flush: Count = 18
    four_of_a_kind: Count = 16
    full_house: Count = 14
    flush: Count = 12
    straight: Count = 11
    three_of_a_kind: Count = 5
    two_pair: Count = 3
    pair: Count = 1

    def of(self, ranking: Ranking | None) -> int:
        return getattr(self, ranking.name.lower()) if ranking else 0


class Pooker(Values, frozen=True):
    backs: Backs = ("Red", "Blue")
    ace_low: bool = True
    scores: Scores = Scores()


class AttackPoker(Values, frozen=True):
    prize: Count = 0
    remind_hours: Hours = 48
    turn_hours: Hours = 96


class Ruleset(Values, frozen=True):
    packs: Annotated[Backs, Meta(min_length=1, max_length=20)] = _PACKS
    dealing: Dealing = Dealing()
    trading: Trading = Trading()
    pooker: Pooker = Pooker()
    attack_poker: AttackPoker = AttackPoker()
