"""The tables, as `dealer state` shows them to an admin."""

from collections.abc import Iterator, Mapping
from typing import Any

from dealer.games.description import Grid
from rules.games.attack_poker.events import Tables
from rules.games.attack_poker.table import Table
from rules.model.cards import listed
from rules.model.state import SecretLookup, State


def facts(state: State, secret: SecretLookup) -> dict[str, Any]:
    """Every table, as JSON."""
    tables = sorted((Tables.of(state).ended | Tables.of(state).running).items())
    return {"tables": {n: _table(state, table, secret(table.commitment)) for n, table in tables}}


def shown(facts: Mapping[str, Any]) -> Iterator[str | Grid]:
    """The same facts, for a terminal."""
    for number, table in facts["tables"].items():
        if table["ended"]:
            yield f"\nTable {number} has ended. Won by: {listed(table['winners']) or 'nobody'}."
        elif not table["turn"]:
            yield f"\nTable {number} waits for {listed(table['invited']) or 'anyone to join'}."
        else:
            yield (
                f"\nTable {number}: {table['turn']} to move. Drawn: {table['drawn'] or 'none'}. "
                f"Draw pile: {table['draw_pile']}. Top discard: {table['discard_top'] or 'none'}."
            )
            yield Grid(("Seat", "Shows"), [(n, listed(hand)) for n, hand in table["hands"].items()])


def _table(state: State, table: Table, secret: bytes) -> dict[str, Any]:
    return {
        "hands": {state.name(seat): table.hands.get(seat, ()) for seat in table.seats},
        "invited": [state.name(player) for player in table.invited],
        "turn": table.mover and state.name(table.mover),
        "drawn": table.drawn(secret),
        "draw_pile": table.draw_pile,
        "discard_top": table.discard_top,
        "ended": table.ended,
        "winners": [state.name(player) for player in table.winners],
    }
