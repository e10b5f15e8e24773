"""What the Minister enters by hand: named cards, outside points and an opening position."""

from rules.errors import Refusal
from rules.model.action import Action, Decision
from rules.model.cards import Card, listed
from rules.model.state import Event, State, Value
from rules.model.text import one_line
from rules.model.transfers import ByHand, Moved, check_backs, check_different, check_exist, pay
from rules.office.debts import Owed, must_wait, next_round
from rules.office.lottery import check_ready, pick
from rules.office.news import OfficeNews
from rules.office.term import Vacated


class Granted(ByHand, frozen=True, tag="by_hand.granted/1"):
    """The Minister gave a player cards with these Backs."""

    undone_as = "a grant"

    backs: tuple[str, ...]


class Taken(ByHand, frozen=True, tag="by_hand.taken/1"):
    """The Minister took this many cards from a player."""

    undone_as = "a take"

    count: int


class Adjusted(ByHand, frozen=True, tag="by_hand.adjusted/1"):
    """The Minister entered a change of points that the wider nomic made."""

    undone_as = "a change of points"

    points: int


class PositionOpened(Event, frozen=True, tag="by_hand.opened/1"):
    """A game in progress was taken over, in this nweek."""

    public = True
    heading = OfficeNews.heading

    nweek: int

    def apply(self, state: State) -> State:
        return state.but(nweek=self.nweek)


class NamedCards(Action, frozen=True):
    """An action of the Minister's on particular cards."""

    player: int
    cards: tuple[Card, ...]
    reason: str

    def checked_reason(self, state: State) -> str:
        """Refuse unless the player and the cards are fit, and return the reason, tidied."""
        state.in_office()
        state.check_may_hold(self.player)
        check_different(self.cards)
        return one_line(self.reason, "A reason")


class Grant(NamedCards, frozen=True, tag="by_hand.grant/1"):
    """Give a player cards that nobody holds."""

    def decide(self, decision: Decision) -> None:
        reason = self.checked_reason(decision.state)
        _check_free(decision.state, self.cards)
        backs = tuple(sorted(card.back for card in self.cards))
        decision.record(Granted(self.player, reason, backs))
        decision.record(Moved(self.cards, None, self.player, "grant"))


class Take(NamedCards, frozen=True, tag="by_hand.take/1"):
    """Return a player's cards to the pool."""

    def decide(self, decision: Decision) -> None:
        state = decision.state
        reason = self.checked_reason(state)
        if lacking := state.not_held(self.player, self.cards):
            raise Refusal(f"{state.name(self.player)} does not hold {listed(lacking)}.")
        decision.record(Taken(self.player, reason, len(self.cards)))
        decision.record(Moved(self.cards, self.player, None, "take"))


class TakeAtRandom(Action, frozen=True, tag="by_hand.take_at_random/1"):
    """Return random cards of a player's to the pool."""

    player: int
    count: int
    reason: str

    def decide(self, decision: Decision) -> None:
        decision.state.check_may_hold(self.player)
        reason = one_line(self.reason, "A reason")
        if not decision.state.hand(self.player):
            raise Refusal(f"{decision.state.name(self.player)} holds no cards.")
        check_ready(decision.state)
        take = TakeOwed(next_round(decision), self.player, self.count, reason)
        if must_wait(decision):
            decision.record(take)
        else:
            take.draw(decision)


class TakeOwed(Owed, frozen=True, tag="beacon.take_owed/1"):
    """A take at random waits for the beacon."""

    what = "a take at random"

    player: int
    count: int
    reason: str

    def concerns(self) -> tuple[int, ...]:
        return (self.player,)

    def stakes(self, then: State) -> tuple[Card, ...]:
        return then.hand(self.player)

    def draw(self, decision: Decision) -> None:
        cards = pick(decision, self.player, self.stakes(decision.state), self.count)
        decision.record(Taken(self.player, self.reason, len(cards)))
        decision.record(Moved(cards, self.player, None, "take"))


class Adjust(Action, frozen=True, tag="by_hand.adjust/1"):
    """Add to a player's points, or subtract from them."""

    player: int
    points: int
    reason: str

    def decide(self, decision: Decision) -> None:
        decision.state.check_playing(self.player)
        reason = one_line(self.reason, "A reason")
        if self.points:
            pay(decision, self.player, self.points, "outside")
            decision.record(Adjusted(self.player, reason, self.points))


class Holding(Value, frozen=True):
    """One player's points and cards in an opening position."""

    player: int
    points: int
    cards: tuple[Card, ...]


class OpenPosition(Action, frozen=True, tag="by_hand.open/1"):
    """Take over a game in progress. Its cards may wait for the first Dealer, but no later one."""

    holdings: tuple[Holding, ...]
    nweek: int

    def decide(self, decision: Decision) -> None:
        past = [event for entry in decision.past(1) for event in entry.events]
        if any(isinstance(event, Moved | PositionOpened) for event in past):
            raise Refusal("Play has begun on this ledger. Import into a new one.")
        ever_vacated = any(isinstance(event, Vacated) for event in past)
        for holding in self.holdings:
            player = holding.player
            pay(decision, player, holding.points - decision.state.points[player], "opening")
            if holding.cards:
                if ever_vacated:
                    decision.state.in_office()
                decision.state.check_may_hold(player)
                check_different(holding.cards)
                _check_free(decision.state, holding.cards)
                decision.record(Moved(holding.cards, None, player, "opening"))
        decision.record(PositionOpened(self.nweek))


def _check_free(state: State, cards: tuple[Card, ...]) -> None:
    check_backs(cards, state.ruleset.packs, "given out")
    check_exist(state, cards)
    for card in cards:
        if holder := state.holders.get(card):
            raise Refusal(f"{card} is held by {state.name(holder)}. Take it from em first.")
