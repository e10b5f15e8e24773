"""The values of Pooker, and of any further Showdown game, that an amendment can change."""

from typing import Annotated, Self

from msgspec import Meta, field

from rules.model.patterns import Group, Pattern, Qualities
from rules.model.ranking import Ranking
from rules.model.ruleset import NamedTable
from rules.model.state import Settings
from rules.model.values import Backs, Count, Labels, Value


class Hand(Pattern, frozen=True, omit_defaults=True):
    """A hand that scores. Pooker keeps the scores of its standard hands in `Scores`."""

    score: Count | None = None


class Bonus(Qualities, frozen=True, omit_defaults=True):
    """More points for any hand whose cards all have these qualities."""

    size: Count = 0  # only for hands of this many cards, if it is given
    add: Count = 0
    times: Annotated[int, Meta(ge=1, le=100)] = 1

    def applied_to(self, score: int) -> int:
        return score * self.times + self.add


def _of_a_kind(*counts: int) -> Hand:
    return Hand(tuple(Group(count, same=("rank",)) for count in counts))


STANDARD_HANDS = {
    Ranking.FIVE_OF_A_KIND.value: _of_a_kind(5),
    Ranking.ROYAL_FLUSH.value: Hand(
        (Group(5, same=("suit",), different=("rank",), ranks=("10", "J", "Q", "K", "A")),)
    ),
    Ranking.STRAIGHT_FLUSH.value: Hand((Group(5, run=True, same=("suit",)),)),
    Ranking.FOUR_OF_A_KIND.value: _of_a_kind(4),
    Ranking.FULL_HOUSE.value: _of_a_kind(3, 2),
    Ranking.FLUSH.value: Hand((Group(5, same=("suit",)),)),
    Ranking.STRAIGHT.value: Hand((Group(5, run=True),)),
    Ranking.THREE_OF_A_KIND.value: _of_a_kind(3),
    Ranking.TWO_PAIR.value: _of_a_kind(2, 2),
    Ranking.PAIR.value: _of_a_kind(2),
}


class Scores(Value, frozen=True, rename={each.name.lower(): each.value for each in Ranking}):
    """What each standard hand scores."""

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

    def of(self, hand: str | None) -> int:
        return getattr(self, Ranking(hand).name.lower()) if hand in STANDARD_HANDS else 0


class ShowdownRules(Settings, frozen=True, kw_only=True):
    """What Pooker and the further Showdown games have in common."""

    round_the_corner: bool = False
    wild: Labels = ()
    wild_cost: Count = 0  # what a hand loses for having any wild card in it
    least_score: Count = 0  # no Reveal may score less
    least_score_for: Labels | None = None  # or only no Reveal that has one of these cards
    per_nweek: Count = 0  # the most Reveals by each player; 0 is no limit
    bonuses: dict[str, Bonus] = {}


class Pooker(ShowdownRules, frozen=True):
    """The first Showdown game."""

    key = "pooker"

    backs: Backs = ("Red", "Blue")
    ace_low: bool = True
    scores: Scores = Scores()
    hands: dict[str, Hand] = field(default_factory=STANDARD_HANDS.copy)

    def tidied(self) -> Self:
        """A copy in which any score that was written with a standard hand is among the `scores`."""
        scores, hands = self.scores, dict(self.hands)
        for name, hand in self.hands.items():
            if name in STANDARD_HANDS and hand.score is not None:
                scores = scores.but(**{Ranking(name).name.lower(): hand.score})
                hands[name] = hand.but(score=None)
        return self.but(scores=scores, hands=hands)


class FurtherGame(ShowdownRules, frozen=True):
    """A Showdown game that an amendment adds, under `showdowns`."""

    backs: Backs = ()
    ace_low: bool = True
    standard_hands: bool = False  # an amendment that sets it gets the ten written into `hands`
    hands: dict[str, Hand] = {}

    def tidied(self) -> Self:
        """A copy in which each standard hand has the standard groups and score, or else its own."""
        standard_names = {name.casefold(): name for name in STANDARD_HANDS}
        hands = dict.fromkeys(STANDARD_HANDS, Hand()) if self.standard_hands else {}
        for written, hand in self.hands.items():
            hands[standard_names.get(written.casefold(), written)] = hand
        for name in STANDARD_HANDS.keys() & hands:
            hand = hands[name]
            score = Scores().of(name) if hand.score is None else hand.score
            hands[name] = hand.but(groups=hand.groups or STANDARD_HANDS[name].groups, score=score)
        return self.but(hands=hands, standard_hands=False)


further_games = NamedTable("showdowns", FurtherGame)
