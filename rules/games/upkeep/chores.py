"""The rules of upkeep: how an amendment writes one, its English, and how it is carried out."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta

from rules.errors import Refusal
from rules.model.action import Decision, PlayerEvent
from rules.model.cards import Card, among
from rules.model.ruleset import Clauses, NamedTable, Ruleset
from rules.model.state import State
from rules.model.text import counted, series
from rules.model.transfers import Passed, give, pay
from rules.model.values import Count, Labels, Value
from rules.office.dealing import everyone
from rules.office.debts import Owed, next_round
from rules.office.lottery import choose_partner, pick
from rules.office.nweek import BeginSparingEmptyHands


class Chore(Value, frozen=True, omit_defaults=True):
    """A rule of upkeep: what the end of an nweek does to a hand with certain cards, or too many."""

    holding: Labels | None = None  # the cards that it concerns; if this is left out, all
    more_than: Count = 0  # it concerns only the cards beyond this many, picked at random
    points: Annotated[int, Meta(ge=-1_000_000, le=1_000_000)] = 0
    per_card: bool = False
    cards_go: Literal["nowhere", "pool", "random player"] = "nowhere"
    announce: bool = False

    @property
    def is_for_all(self) -> bool:
        """Whether it applies to every player, whatever e holds, even nothing."""
        return self.holding is None and not self.more_than and not self.per_card


chores = NamedTable("upkeep", Chore)  # They are carried out in this order.


def checked(ruleset: Ruleset) -> Ruleset:
    """Refuse a rule that does nothing."""
    for name, chore in chores(ruleset).items():
        if not chore.points and chore.cards_go == "nowhere" and not chore.announce:
            raise Refusal(f"upkeep.{name} does nothing. Give it points, cards_go or announce.")
    return ruleset


def remarks(old: Ruleset, new: Ruleset) -> Iterator[str]:
    """Say what others can learn from each new rule of upkeep."""
    for name, chore in chores.changed(old, new).items():
        cards = "cards" if chore.holding is None else series(chore.holding, "or")
        whose = f"who holds {f'more than {chore.more_than} ' if chore.more_than else ''}{cards}"
        lessons = []
        if chore.announce and not chore.is_for_all:
            lessons.append(f"the forum is told {whose}")
        if chore.points and not chore.is_for_all:
            how_many = ", and how many" if chore.per_card else ""
            lessons.append(f"the points show everyone {whose}{how_many}")
        if chore.cards_go == "random player":
            lessons.append("whoever gets the cards sees them, and the report shows their Backs")
        learnt = series(lessons) if lessons else "nobody can learn anything that is hidden from em"
        yield f'By the rule "{name}", {learnt}.'


def clauses(ruleset: Ruleset) -> Clauses:
    """Each rule of upkeep, in English."""
    for name, chore in chores(ruleset).items():
        cards = f"more than {counted(chore.more_than, 'card')}" if chore.more_than else "any card"
        if chore.holding is not None:
            cards += f" from among {series(chore.holding, 'or')}"
        those = "all eir cards" if chore.is_for_all else "each such card"
        those = "the excess, picked at random," if chore.more_than else those
        points = f"{'gains' if chore.points > 0 else 'loses'} {counted(abs(chore.points), 'point')}"
        if chore.per_card:
            points += " for each card too many" if chore.more_than else " for each such card"
        effects = (
            (chore.points, points),
            (chore.announce, "is named to the forum"),
            (chore.cards_go == "pool", f"returns {those} to the pool"),
            (chore.cards_go == "random player", f"passes {those} to another player, at random"),
        )
        who = "each player" if chore.is_for_all else f"a player who holds {cards}"
        rule = f"{who} {series(text for applies, text in effects if applies)}"
        yield f"upkeep {name}", f'By the rule "{name}", as each nweek ends, {rule}.'


class Applied(PlayerEvent, frozen=True, tag="upkeep.applied/1"):
    """A rule of upkeep applied to a player. Only e is told."""

    rule: str
    points: int


class Announced(Applied, frozen=True, tag="upkeep.announced/1"):
    """A rule of upkeep applied to a player, and the forum is told."""

    public = True
    announced = True
    heading = "Upkeep"


class ChoreOwed(Owed, frozen=True, tag="upkeep.owed/1"):
    """A rule of upkeep applied to a player's cards, and their fate waits for the beacon."""

    what = "the outcome of upkeep"

    player: int
    rule: str
    cards: tuple[Card, ...]

    def concerns(self) -> tuple[int, ...]:
        return (self.player,)

    def reaches(self, then: State) -> tuple[int, ...]:
        others = () if chores(then.ruleset)[self.rule].cards_go == "pool" else everyone(then)
        return (self.player, *others)

    def stakes(self, then: State) -> tuple[Card, ...]:
        return tuple(card for card in self.cards if then.holders.get(card) == self.player)

    def draw(self, decision: Decision) -> None:
        chore, cards = chores(decision.state.ruleset)[self.rule], self.stakes(decision.state)
        if (excess := len(cards) - chore.more_than) <= 0:
            return
        if chore.more_than:
            cards = pick(decision, self.player, cards, excess)
        if chore.cards_go == "pool":
            decision.record(Passed(cards, self.player, None, "upkeep"))
        elif others := [other for other in everyone(decision.state) if other != self.player]:
            partner = choose_partner(decision, self.player, others)
            give(decision, cards, self.player, partner, "upkeep")


def do_all(decision: Decision) -> None:
    """Carry out each rule in turn. Nothing is done in a vacancy, or while a salt is awaited."""
    if not decision.state.term or decision.state.awaits_salt:
        return
    spares_empty_hands = isinstance(decision.action, BeginSparingEmptyHands)
    for name, chore in chores(decision.state.ruleset).items():
        before = decision.state  # A card that is passed on does not count again for its taker.
        for player in before.roster:
            cards = among(before.hand(player), chore.holding)
            is_due = chore.is_for_all and player != before.dealer and not spares_empty_hands
            if is_due or len(cards) > chore.more_than:
                _do(decision, name, chore, player, cards)


def _do(decision: Decision, name: str, chore: Chore, player: int, cards: tuple[Card, ...]) -> None:
    state, excess = decision.state, len(cards) - chore.more_than
    points = chore.points * excess if chore.per_card else chore.points
    points = -state.payable(player, -points)
    decision.record((Announced if chore.announce else Applied)(player, name, points))
    pay(decision, player, points, "upkeep")
    if chore.cards_go == "nowhere" or not cards:
        return
    by_chance = bool(chore.more_than) or chore.cards_go == "random player"
    ChoreOwed(next_round(decision), player, name, cards).order(decision, by_chance=by_chance)
