"""The rules of an auction. No refusal depends on another player's bid or hand."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import Annotated

from msgspec import Meta

from rules.errors import Refusal
from rules.model.action import Action, Decision, Move
from rules.model.cards import Card
from rules.model.ruleset import Clauses, Ruleset
from rules.model.state import Event, RuleState, Settings, State, Value
from rules.model.text import counted
from rules.model.transfers import Passed, check_held, pay


class Auction(Settings, frozen=True):
    """The values that an amendment can change."""

    key = "auction"

    hours: Annotated[int, Meta(ge=1, le=10_000)] = 72


class Lot(Value, frozen=True):
    """A card that is for sale."""

    seller: int
    closes: datetime
    bids: dict[int, int] = {}  # by bidder, oldest first


class Lots(RuleState, frozen=True):
    """The open auctions. It is not `public`, so no letter is ever shown the bids."""

    by_card: dict[Card, Lot] = {}


class Opened(Event, frozen=True, tag="auction.opened/1"):
    """A card was put up for sale."""

    public = True
    announced = True

    player: int
    card: Card
    closes: datetime

    def apply(self, state: State) -> State:
        lot = Lot(self.player, self.closes)
        return Lots({**Lots.of(state).by_card, self.card: lot}).into(state)

    def told(self) -> Iterable[int]:
        return (self.player,)


class Sealed(Event, frozen=True, tag="auction.sealed/1"):
    """A bid was made, in place of any earlier one by that player."""

    player: int
    card: Card
    points: int

    def apply(self, state: State) -> State:
        lots = Lots.of(state).by_card
        others = {who: bid for who, bid in lots[self.card].bids.items() if who != self.player}
        lot = lots[self.card].but(bids={**others, self.player: self.points})
        return Lots({**lots, self.card: lot}).into(state)

    def told(self) -> Iterable[int]:
        return (self.player,)


class Closed(Event, frozen=True, tag="auction.closed/1"):
    """An auction ended, with a buyer or without."""

    public = True
    announced = True
    heading = "Auctions"
    undone_as = "an auction"

    player: int
    card: Card
    buyer: int | None
    price: int

    def apply(self, state: State) -> State:
        lots = Lots.of(state).by_card
        return Lots({card: lot for card, lot in lots.items() if card != self.card}).into(state)

    def told(self) -> Iterable[int | None]:
        return self.player, self.buyer


class Open(Move, frozen=True, tag="auction.open/1"):
    """Put a card up for sale."""

    what = "an auction"

    card: Card

    def decide(self, decision: Decision) -> None:
        state = decision.state
        state.in_office()
        check_held(state, self.player, [self.card])
        if self.card in Lots.of(state).by_card:
            raise Refusal(f"{self.card} is for sale already.")
        closes = state.at + timedelta(hours=Auction.of(state).hours)
        decision.record(Opened(self.player, self.card, closes))


class Bid(Move, frozen=True, tag="auction.bid/1"):
    """Bid for a card."""

    what = "a bid"

    card: Card
    points: int

    def decide(self, decision: Decision) -> None:
        state = decision.state
        state.check_may_hold(self.player)
        if not (lot := Lots.of(state).by_card.get(self.card)):
            raise Refusal(f"{self.card} is not for sale.")
        if lot.seller == self.player:
            raise Refusal("You cannot bid for your own card.")
        if self.points < 1 or not state.can_pay(self.player, self.points):
            raise Refusal("Bid at least 1 point, and no more than you have.")
        decision.record(Sealed(self.player, self.card, self.points))


class Close(Action, frozen=True, tag="auction.close/1"):
    """Sell a card whose time is up to the highest bidder who can take it."""

    card: Card

    def decide(self, decision: Decision) -> None:
        state = decision.state
        lot = Lots.of(state).by_card.get(self.card)
        if not lot or state.at < lot.closes:
            return
        able = [who for who, bid in lot.bids.items() if _can_buy(state, who, bid)]
        if not able or state.holders.get(self.card) != lot.seller:
            decision.record(Closed(lot.seller, self.card, None, 0))
            return
        buyer = max(able, key=lambda who: lot.bids[who])
        price = lot.bids[buyer]
        decision.record(Closed(lot.seller, self.card, buyer, price))
        decision.record(Passed((self.card,), lot.seller, buyer, "auction"))
        pay(decision, buyer, -price, "auction")
        pay(decision, lot.seller, price, "auction")


def due(state: State, now: datetime) -> Iterator[Action]:
    """A `Close` for each auction whose time is up."""
    return (Close(card) for card, lot in Lots.of(state).by_card.items() if now >= lot.closes)


def clauses(ruleset: Ruleset) -> Clauses:
    """The rules of auctions, in English."""
    hours = counted(ruleset[Auction.key].hours, "hour")
    yield "auction", f"A player may auction a card, by sealed bids that close after {hours}."


def _can_buy(state: State, player: int, price: int) -> bool:
    may_hold = player in state.roster and player != state.dealer
    return may_hold and state.room(player) > 0 and state.can_pay(player, price)
