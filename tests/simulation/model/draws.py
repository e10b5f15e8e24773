"""The model's chance: the two kinds of draw, and how one waits for the beacon."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from tests.simulation.model.cards import back_of, lot, rank_of, suit_of

GENESIS = 10**9  # The beacon has a round a second from then on.
DELAY_SECONDS = 1


def round_after(moment):
    return int(moment.timestamp()) + DELAY_SECONDS - GENESIS + 2


class Deal(NamedTuple):
    players: list
    rounds: int
    backs: Sequence
    suit: str | None = None
    rank: str | None = None
    but: Sequence = ()

    def stakes(self, game):
        return [
            card
            for card in game.pool(self.backs)
            if self.suit in (None, suit_of(card)) and self.rank in (None, rank_of(card))
            if card not in self.but
        ]

    def make(self, game):
        for _ in range(self.rounds):
            for player in sorted(self.players, key=lambda player: _lot(game, "order", player)):
                if game.has_room(player):
                    _draw_one(game, player, self.stakes(game))


class Pinch(NamedTuple):
    player: str
    partner: str

    @property
    def players(self):
        return self.player, self.partner

    def stakes(self, game):
        return game.hand(self.partner)

    def make(self, game):
        if game.has_room(self.player):
            _draw_one(game, self.player, self.stakes(game))
        elif self.stakes(game):  # An earlier draw has filled the hand. The lot is still used.
            game.dealt[self.player] += 1


@dataclass(eq=False)
class Debt:
    """A draw that waits for a round, with the game as it stood when the draw was ordered."""

    draw: Deal | Pinch
    then: object
    round: int

    @property
    def due(self):
        return datetime.fromtimestamp(GENESIS + self.round - 1, UTC)

    def is_disturbed(self, before, after):
        """Whether a deed has taken away a player or a card that the draw could reach."""
        return any(player not in after.points for player in self.draw.players) or any(
            before.holders.get(card) != after.holders.get(card)
            or back_of(card) not in after.rules["packs"]
            for card in self.draw.stakes(self.then)
        )

    def settle(self, game, randomness):
        then, before = self.then, dict(self.then.holders)
        then.salt, then.dealt = then.salt + randomness, game.dealt
        self.draw.make(then)
        for card, holder in then.holders.items() - before.items():
            game.receive(holder, card)
            for later in game.debts:
                later.then.holders[card] = holder


def _draw_one(game, player, cards):
    if cards:
        game.receive(player, min(cards, key=lambda card: _lot(game, "draw", player, card)))
        game.dealt[player] += 1


def _lot(game, kind, player, *card):
    return lot(game.secret, kind, game.salt, game.numbers[player], game.dealt[player] + 1, *card)
