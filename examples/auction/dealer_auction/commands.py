"""Auctions by mail: the commands `auction` and `bid`."""

from dealer.language.command import Command, CommandContext, Order
from dealer.language.cursor import Cursor, with_backs
from dealer_auction import rules
from rules.model.action import Action
from rules.model.cards import Card
from rules.model.state import Event, State
from rules.office.amendment import Amended


class AuctionOrder(Order, frozen=True):
    """A command about one card."""

    card: Card

    def outdated_by(self, event: Event, player: int) -> bool:
        if isinstance(event, Amended):
            return event.touches(rules.Auction.key)
        if isinstance(event, rules.Closed):
            return event.card == self.card
        return super().outdated_by(event, player)


class Sell(AuctionOrder, frozen=True):
    """Put a card up for sale."""

    openers = ("auction",)
    usage = {"auction Red AS": "show a card, and take sealed bids"}

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        return cls(*with_backs([cursor.card()])) if cursor.card_ahead(3) else None

    def spell(self, state: State) -> str:
        return f"auction {self.card}"

    def actions(self, context: CommandContext) -> list[Action]:
        return [rules.Open(context.player, self.card)]


class Bid(AuctionOrder, frozen=True):
    """Bid for a card."""

    openers = ("bid",)
    usage = {"bid 5 on Red AS": "bid in secret"}

    points: int

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        if not cursor.card_ahead(6):  # In a nomic, players bid for much besides cards.
            return None
        if (points := cursor.number()) is None:
            raise cursor.expected("a number of points")
        cursor.take("points", "point")
        cursor.take("on", "for")
        [card] = with_backs([cursor.card()])
        return cls(card, points)

    def spell(self, state: State) -> str:
        return f"bid {self.points} on {self.card}"

    def actions(self, context: CommandContext) -> list[Action]:
        return [rules.Bid(context.player, self.card, self.points)]
