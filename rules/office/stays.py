"""Stays: a Trade or a kept move stands still, while its player is asked if e meant to cancel it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from rules.model.action import Action, Decision, Move, PlayerEvent
from rules.model.state import Event, RuleState, State, Value


class Matter(Value, frozen=True):
    """Something of a player's that can be cancelled."""

    player: int
    kind: Literal["trade", "kept move"]
    number: int  # of the partner, or of the kept move


class Stays(RuleState, frozen=True):
    """The stays that stand."""

    standing: tuple["Stayed", ...] = ()

    def known_to(self, player: int) -> "Stays":
        return Stays(tuple(stay for stay in self.standing if stay.player == player))

    def holds(self, matter: Matter) -> bool:
        return any(stay.matter == matter for stay in self.standing)


class Stayed(PlayerEvent, frozen=True, tag="stay.stayed/1"):
    """A matter does not go ahead for now. Only its player is told."""

    matter: Matter
    until: datetime

    def apply(self, state: State) -> State:
        others = Stays.of(Lifted(self.matter).apply(state)).standing
        return Stays((*others, self)).into(state)


class Lifted(Event, frozen=True, tag="stay.lifted/1"):
    """A stay has ended."""

    matter: Matter

    def apply(self, state: State) -> State:
        others = (stay for stay in Stays.of(state).standing if stay.matter != self.matter)
        return Stays(tuple(others)).into(state)


class Stay(Move, frozen=True, tag="stay.stay/1"):
    """Hold one of the player's own matters, until a time at the latest."""

    what = "a stay"

    matter: Matter
    until: datetime

    def decide(self, decision: Decision) -> None:
        decision.record(Stayed(self.player, self.matter, self.until))


class Lift(Action, frozen=True, tag="stay.lift/1"):
    """Let a matter go ahead, if it is stayed."""

    matter: Matter

    def decide(self, decision: Decision) -> None:
        if Stays.of(decision.state).holds(self.matter):
            decision.record(Lifted(self.matter))


def due(state: State, now: datetime) -> Iterator[Action]:
    """The lifting of each stay whose time is up."""
    return (Lift(stay.matter) for stay in Stays.of(state).standing if stay.until <= now)
