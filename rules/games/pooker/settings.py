"""The values of Pooker that an amendment can change."""

from rules.model.ranking import Ranking
from rules.model.ruleset import Backs, Count, Values
from rules.model.state import Settings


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


class Pooker(Settings, frozen=True):
    key = "pooker"

    backs: Backs = ("Red", "Blue")
    ace_low: bool = True
    scores: Scores = Scores()
