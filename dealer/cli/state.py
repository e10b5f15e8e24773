"""dealer state."""

from typing import Any

import click

from dealer.cli.access import open_store
from dealer.cli.terminal import json_option, show, show_json, show_table
from dealer.ledger import journal
from rules.games.attack_poker.events import Tables
from rules.games.attack_poker.table import Table
from rules.games.trading.events import Step, Trades
from rules.model.cards import listed
from rules.model.state import State


@click.command()
@json_option
def state(as_json: bool) -> None:
    """Show the game as it stands, secrets included. This is for admins.

    \b
    Example:
      dealer state --json
    """
    store = open_store()
    with store.ledger.reading() as session:
        now, seal = store.head(session)
        secrets = journal.all_secrets(session)
    tables = Tables.of(now).ended | Tables.of(now).running
    facts: dict[str, Any] = {
        "nweek": now.nweek,
        "dealer": now.dealer and now.name(now.dealer),
        "entry": now.entry,
        "seal": seal.hex(),
        "players": {
            now.name(player): {"points": now.points[player], "hand": now.hand(player)}
            for player in now.roster
        },
        "steps": [step_text(now, step) for step in Trades.of(now).steps],
        "tables": {
            n: _table(now, tables[n], secrets[tables[n].commitment]) for n in sorted(tables)
        },
    }
    if as_json:
        show_json(facts)
    else:
        _show(facts)


def step_text(now: State, step: Step) -> str:
    partner = f" to {now.name(step.partner)}" if step.partner else ""
    cards = f": {listed(step.give)} for {listed(step.get)}" if step.give else ""
    return f"{now.name(step.player)}'s {step.kind}{partner}{cards}"


def _table(now: State, table: Table, secret: bytes) -> dict[str, Any]:
    return {
        "hands": {now.name(seat): table.hands.get(seat, ()) for seat in table.seats},
        "invited": [now.name(player) for player in table.invited],
        "turn": table.mover and now.name(table.mover),
        "drawn": table.drawn(secret),
        "draw_pile": table.draw_pile,
        "discard_top": table.discard_top,
        "ended": table.ended,
        "winners": [now.name(player) for player in table.winners],
    }


def _show(facts: dict[str, Any]) -> None:
    show(f"Nweek {facts['nweek']}, entry {facts['entry']}. Dealer: {facts['dealer'] or 'none'}.\n")
    rows = [(name, each["points"], listed(each["hand"])) for name, each in facts["players"].items()]
    show_table(("Player", "Points", "Hand"), rows)
    if facts["steps"]:
        show("\n  ".join(["\nSteps in open Trades:", *facts["steps"]]))
    for number, table in facts["tables"].items():
        if table["ended"]:
            show(f"\nTable {number} has ended. Won by: {listed(table['winners']) or 'nobody'}.")
        elif not table["turn"]:
            show(f"\nTable {number} waits for {listed(table['invited'])}.")
        else:
            show(
                f"\nTable {number}: {table['turn']} to move. Drawn: {table['drawn'] or 'none'}. "
                f"Draw pile: {table['draw_pile']}. Top discard: {table['discard_top'] or 'none'}."
            )
            show_table(("Seat", "Shows"), [(n, listed(hand)) for n, hand in table["hands"].items()])
