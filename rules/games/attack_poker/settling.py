"""Bringing the beacon's round to a table that waits for it."""

from collections.abc import Iterator
from functools import partial

from rules.errors import Refusal
from rules.games.attack_poker import turns, waiting
from rules.games.attack_poker.events import Tables
from rules.games.attack_poker.table import people
from rules.model.action import Decision
from rules.model.awaiting import Awaited, BringRound
from rules.model.state import State


class Settle(BringRound, frozen=True, tag="attack_poker.settle/1"):
    """Make the deal or the draw for which a table waits."""

    self_contained = True

    table: int

    def decide(self, decision: Decision) -> None:
        table = Tables.of(decision.state).running.get(self.table)
        if not table or not table.beacon or not table.wait:
            raise Refusal(f"Table {self.table} waits for no round.")
        randomness = self.randomness(table.beacon, table.wait.round)
        readers = people(table.seats)
        if table.mover:  # A robot's round is told to the person who plays next.
            place = table.seats.index(table.mover)
            readers = people(table.seats[place:] + table.seats[:place])[:1]
        due = table.beacon.time_of(self.round)
        decision.record(waiting.Settled(self.table, self.round, due, randomness, readers))
        if table.turn:
            turns.draw_now(decision, self.table, "pile", timed_out=table.wait.timed_out)
        else:
            turns.deal(decision, turns.running(decision, self.table))


def awaited(state: State) -> Iterator[Awaited]:
    """The deal or draw for which each table waits."""
    for number, table in Tables.of(state).running.items():
        if table.beacon and table.wait:
            what = f"{'a draw' if table.turn else 'the deal'} at table {number}"
            bring = partial(Settle, table=number)
            renew = partial(waiting.Owed, number, timed_out=table.wait.timed_out)
            readers, wanted, ordered = people(table.seats), table.wait.round, table.wait.since
            yield Awaited(
                table.occasion, what, readers, table.beacon, wanted, bring, ordered, renew
            )
