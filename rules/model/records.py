"""The small, immutable records that a state is made of."""

from datetime import datetime
from typing import TYPE_CHECKING, Any, Self

from msgspec import Struct

from rules.model.ruleset import Ruleset


class Value(Struct, frozen=True, forbid_unknown_fields=True):
    """An immutable record that can be stored as JSON."""

    if TYPE_CHECKING:

        def but(self, **changes: Any) -> Self:
            """A copy with these fields changed."""
            ...

    else:  # msgspec's own method, with no call in between: a long fold makes a million.
        but = Struct.__replace__


class Player(Value, frozen=True):
    """A player's entry in the roster."""

    name: str
    nicknames: tuple[str, ...] = ()
    active: bool = True
    left: bool = False


class Pile(Value, frozen=True):
    """A place for cards that is neither a hand nor the pool."""

    name: str
    owner: int  # a player, or 0 for the game


Place = int | Pile | None
"""Where a card is: in a player's hand, in a pile, or in the pool."""


class Tally(Value, frozen=True):
    """The value of a counter, and when it was set."""

    value: int
    at: datetime


class Rounds(Value, frozen=True):
    """A deal of `count` cards each."""

    players: tuple[int, ...]
    count: int
    backs: tuple[str, ...]


class Term(Value, frozen=True):
    """A Dealer's time in office."""

    dealer: int
    commitment: str
    salt_from: str | None
    salt: str | None  # None while it is awaited
    dealt: dict[int, int] = {}
    owed: tuple[Rounds, ...] = ()
    since: datetime | None = None


class Clock(Value, frozen=True):
    """Where the schedule of nweeks and reports stands."""

    paused: bool = False
    kept_until: datetime | None = None  # scheduled advances up to here are accounted for
    report: int = 0  # the entry of the last report
    reported_at: datetime | None = None

    def skipping(self, until: datetime) -> Self:
        """A copy in which no scheduled advance up to `until` is still due."""
        return self.but(kept_until=max(until, self.kept_until or until))


class Pending(Value, frozen=True):
    """An amendment that waits for its nweek. `edits` are applied to the rules as they then are."""

    nweek: int
    reason: str
    edits: dict[str, Any]
    was: Ruleset  # the rules that it was expected to change, when it was entered
    becomes: Ruleset

    def sentences(self) -> list[str]:
        """What it is to change, in English."""
        return self.becomes.changes_from(self.was)
