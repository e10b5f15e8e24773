"""Waiting for the beacon: a draw that is owed, what it holds up, and what brings its round."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from rules.errors import Refusal
from rules.model.action import Action
from rules.model.beacon import Beacon, is_signed, randomness
from rules.model.state import Event


class MustWait(Refusal):
    """The refusal of a request that would disturb an owed draw. It can be made again later."""


class BringRound(Action, frozen=True):
    """An action that brings a round of the beacon, and makes the draw that waited for it."""

    round: int
    signature: str
    public_key: str  # so that the signature can be checked in an entry that is opened alone

    @property
    def is_signed(self) -> bool:
        return is_signed(self.public_key, self.round, self.signature)

    def randomness(self, beacon: Beacon, awaited: int) -> str:
        """Return the round's random value, or refuse unless it is truly the one awaited."""
        if (self.round, self.public_key) != (awaited, beacon.public_key) or not self.is_signed:
            raise Refusal(f"That is not round {awaited} of the beacon, and no other will do.")
        return randomness(self.signature)


class Awaited(NamedTuple):
    """A draw that is owed, and the one round that can decide it."""

    id: str
    what: str  # in words that anyone may read, such as "a deal"
    players: tuple[int, ...]  # those whose letters wait for it
    beacon: Beacon
    round: int
    bring: Callable[[int, str, str], BringRound] | None  # None while it waits behind another
    ordered: datetime | None = None  # by the host's clock
    renew: Callable[[int], Event] | None = None  # makes a game's draw wait for another round

    @property
    def due(self) -> datetime:
        return self.beacon.time_of(self.round)
