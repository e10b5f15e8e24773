"""What is told of a named move. Its cards and points move by the events that all games share."""

from rules.model import limits
from rules.model.action import PlayerEvent
from rules.model.cards import Card
from rules.model.state import Event, State


class Made(Event, frozen=True, tag="moves.made/1"):
    """A player made a move. This says nothing of any card, not even whether one was found."""

    public = True
    heading = "Moves"
    undone_as = "a named move"
    told_to = ["player", "partner"]

    player: int
    move: str
    partner: int | None

    def apply(self, state: State) -> State:
        return limits.used(state, self.player, limit_key(self.move), for_ever=True)


class Announced(Made, frozen=True, tag="moves.announced/1"):
    """A player made a move of which the forum hears at once."""

    announced = True


class Asked(Event, frozen=True, tag="moves.asked/1"):
    """A player asked another, in public, for cards of a Rank or a Suit."""

    public = True
    announced = True
    heading = Made.heading
    told_to = ["player", "partner"]

    player: int
    partner: int
    wanted: str


class Seen(Event, frozen=True, tag="moves.seen/1"):
    """A player looked at cards of another's. Both are told which."""

    told_to = ["player", "holder"]

    player: int
    holder: int
    cards: tuple[Card, ...]


class Shown(PlayerEvent, frozen=True, tag="moves.shown/1"):
    """Cards were shown to the forum. Their holder keeps them."""

    public = True
    announced = True
    heading = Made.heading

    move: str
    cards: tuple[Card, ...]


class FellShort(PlayerEvent, frozen=True, tag="moves.fell_short/1"):
    """A move found fewer cards for its player than it called for. Only e is told."""

    found: int


def limit_key(move: str) -> str:
    """What a limit on this move counts."""
    return f'make the move "{move}"'
