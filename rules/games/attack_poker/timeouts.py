"""What the passing of time does at a table: a reminder, and then a move made for the player."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from rules.games.attack_poker import events, turns
from rules.games.attack_poker.events import Tables
from rules.games.attack_poker.table import Play, Table
from rules.model.action import Action, Decision
from rules.model.state import State

TIME_OUTS_TO_RESIGN = 3


class Hurry(Action, frozen=True, tag="attack_poker.hurry/1"):
    """Remind those for whom a table waits or, once their time is up, go on without them."""

    self_contained = True

    table: int

    def decide(self, decision: Decision) -> None:
        table = Tables.of(decision.state).running.get(self.table)
        if not table or not _overdue(table, decision.state.at):
            return
        if decision.state.at < table.deadline:
            decision.record(events.Asked(self.table, table.waits_for, table.turn, again=True))
        elif not table.mover:
            for player in table.invited:
                decision.record(events.Answered(self.table, player, joins=False))
            turns.start(decision, self.table)
        elif table.time_outs.get(table.mover, 0) + 1 >= TIME_OUTS_TO_RESIGN:
            turns.resign(decision, table, table.mover, timed_out=True)
        elif table.source:
            turns.play(decision, table, Play("discard"), timed_out=True)
        else:
            turns.draw(decision, table, "pile", timed_out=True)


def due(state: State, now: datetime) -> Iterator[Action]:
    """A `Hurry` for each table at which a reminder or a time-out is due."""
    tables = Tables.of(state).running.values()
    return (Hurry(table.number) for table in tables if _overdue(table, now))


def _overdue(table: Table, now: datetime) -> bool:
    if table.wait:
        return False
    reminder = table.since + timedelta(hours=table.rules.remind_hours)
    return now >= table.deadline or (now >= reminder and not table.reminded)
