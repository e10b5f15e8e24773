"""Carrying out the rules of upkeep."""

from rules.games.upkeep.settings import Chore, chores
from rules.model.action import Decision, PlayerEvent
from rules.model.cards import Card
from rules.model.deck import is_among
from rules.model.state import State
from rules.model.transfers import Passed, give, pay
from rules.office.dealing import everyone
from rules.office.debts import Owed, must_wait, next_round
from rules.office.lottery import choose_partner, pick
from rules.office.nweek import BeginSparingEmptyHands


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
        if len(cards) > chore.more_than:
            _move_cards(decision, chore, self.player, cards)


def do_all(decision: Decision) -> None:
    """Carry out each rule in turn. Nothing is done in a vacancy, or while a salt is awaited."""
    term = decision.state.term
    if not term or term.salt is None:
        return
    spares_empty_hands = isinstance(decision.action, BeginSparingEmptyHands)
    for name, chore in chores(decision.state.ruleset).items():
        before = decision.state  # A card that is passed on does not count again for its taker.
        for player in before.roster:
            cards = _concerned(before, player, chore)
            is_due = chore.is_for_all and player != term.dealer and not spares_empty_hands
            if is_due or len(cards) > chore.more_than:
                _do(decision, name, chore, player, cards)


def _concerned(state: State, player: int, chore: Chore) -> tuple[Card, ...]:
    labels = chore.holding
    return tuple(card for card in state.hand(player) if labels is None or is_among(card, labels))


def _do(decision: Decision, name: str, chore: Chore, player: int, cards: tuple[Card, ...]) -> None:
    state, excess = decision.state, len(cards) - chore.more_than
    points = chore.points * excess if chore.per_card else chore.points
    if not state.ruleset.points.allows_debt:
        points = max(points, min(-state.points[player], 0))
    decision.record((Announced if chore.announce else Applied)(player, name, points))
    pay(decision, player, points, "upkeep")
    if chore.cards_go == "nowhere" or not cards:
        return
    by_chance = bool(chore.more_than) or chore.cards_go == "random player"
    if must_wait(decision, by_chance=by_chance):
        decision.record(ChoreOwed(next_round(decision), player, name, cards))
    else:
        _move_cards(decision, chore, player, cards)


def _move_cards(decision: Decision, chore: Chore, player: int, cards: tuple[Card, ...]) -> None:
    if chore.more_than:
        cards = pick(decision, player, cards, len(cards) - chore.more_than)
    if chore.cards_go == "pool":
        decision.record(Passed(cards, player, None, "upkeep"))
    elif others := [other for other in everyone(decision.state) if other != player]:
        give(decision, cards, player, choose_partner(decision, player, others), "upkeep")
