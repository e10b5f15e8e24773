"""A table under a beacon: its deal, and each draw from its pile, waits for a round."""

from collections.abc import Iterable
from datetime import datetime

from rules.games.attack_poker.events import AtTable
from rules.games.attack_poker.table import Table, Wait
from rules.model.action import Decision
from rules.model.beacon import Beacon
from rules.model.state import State


class Bound(AtTable, frozen=True, tag="attack_poker.bound/1"):
    """A table was opened under this beacon, and keeps it whatever is amended later."""

    beacon: Beacon

    def changed(self, table: Table, state: State) -> Table:
        return table.but(beacon=self.beacon)


class Owed(AtTable, frozen=True, tag="attack_poker.owed/1"):
    """The table's deal, or this turn's draw from the pile, will be decided by this round."""

    round: int
    timed_out: bool

    def changed(self, table: Table, state: State) -> Table:
        return table.but(wait=Wait(self.round, state.at, self.timed_out))


class Settled(AtTable, frozen=True, tag="attack_poker.settled/1"):
    """The round came. The time spent waiting for it does not count against the player."""

    round: int
    due: datetime
    randomness: str
    players: tuple[int, ...]

    def changed(self, table: Table, state: State) -> Table:
        assert table.wait
        since = table.since + (state.at - table.wait.since)
        return table.but(wait=None, since=since, randomness=self.randomness)

    def told(self) -> Iterable[int]:
        return self.players


def bind(decision: Decision, number: int) -> None:
    """Put a new table under the beacon, if the rules have one."""
    if (beacon := decision.state.ruleset.beacon).enabled:
        decision.record(Bound(number, beacon))


def begin(decision: Decision, table: Table, *, timed_out: bool = False) -> None:
    """Name the round for which the table waits. If one is named already, it stands."""
    assert table.beacon
    if not table.wait:
        decision.record(Owed(table.number, table.beacon.round_after(decision.state.at), timed_out))
