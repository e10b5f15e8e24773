"""Calling off a table that a restore has brought back, since its secret may be known by now."""

from collections.abc import Iterator

from rules.errors import Refusal
from rules.games.attack_poker.events import Closed, Tables
from rules.games.attack_poker.table import Table
from rules.model.action import Action, Decision
from rules.model.registry import InPlay
from rules.model.state import State


class CalledOff(Closed, frozen=True, tag="attack_poker.called_off/1"):
    """A table was closed with no winner."""

    announced = True

    def changed(self, table: Table, state: State) -> Table:
        return table.but(ended=True, mover=None, source=None, wait=None)


class CallOff(Action, frozen=True, tag="attack_poker.call_off/1"):
    """Close a table with no winner."""

    self_contained = True

    table: int

    def decide(self, decision: Decision) -> None:
        if not (table := Tables.of(decision.state).running.get(self.table)):
            raise Refusal(f"Table {self.table} is not running.")
        decision.record(CalledOff(self.table, table.seats, table.commitment))


def in_play(state: State) -> Iterator[InPlay]:
    """Each running table."""
    for number, table in Tables.of(state).running.items():
        yield InPlay(f"table {number}", table.commitment, CallOff(number))
