"""What makes a game take fewer mails: a short draw pile, and standing orders to draw from it."""

from collections.abc import Iterable

from rules.games.attack_poker.events import AtTable
from rules.games.attack_poker.table import Table
from rules.model.state import State

SHORT_PILE = 16  # An audit decides each opening again, so another size needs new tags.


class Shortened(AtTable, frozen=True, tag="attack_poker.shortened/1"):
    """A new table's draw pile will have this many cards, rounded up to as many for each seat."""

    pile: int

    def changed(self, table: Table, state: State) -> Table:
        return table.but(short_pile=self.pile)


class StandingOrder(AtTable, frozen=True, tag="attack_poker.standing_order/1"):
    """A player gave the order to draw from the pile for em each turn, or took it back."""

    player: int
    stands: bool

    def changed(self, table: Table, state: State) -> Table:
        others = table.always_draw - {self.player}
        return table.but(always_draw=others | {self.player} if self.stands else others)

    def told(self) -> Iterable[int]:
        return (self.player,)
