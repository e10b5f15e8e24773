"""`dealer state`: shows every hand and table."""

from typing import Any

import click

from dealer.cli.access import open_store
from dealer.cli.terminal import json_option, show, show_json
from dealer.cli.widgets import show_table
from dealer.games.description import Grid
from dealer.games.registry import GAMES
from dealer.ledger import journal
from rules.model.cards import listed


@click.command()
@click.option("--at", type=int, metavar="ENTRY", help="As it stood just after this entry.")
@json_option
def state(at: int | None, as_json: bool) -> None:
    """Show the game as it stands, secrets included. This is for admins.

    \b
    Example:
      dealer state --at 412 --json
    """
    store = open_store()
    with store.ledger.reading() as session:
        now, seal = store.head(session) if at is None else journal.head_at(session, at)
        secrets = journal.all_secrets(session)
    facts: dict[str, Any] = {
        "nweek": now.nweek,
        "dealer": now.dealer and now.name(now.dealer),
        "entry": now.entry,
        "seal": seal.hex(),
        "players": {
            now.name(player): {"points": now.points[player], "hand": now.hand(player)}
            for player in now.roster
        },
        "pending": [
            {"entry": entry, "nweek": it.nweek, "reason": it.reason, "changes": it.sentences()}
            for entry, it in now.pending.items()
        ],
    }
    for game in GAMES.values():
        facts |= game.facts(now, secrets.__getitem__)
    if as_json:
        show_json(facts)
    else:
        _show(facts)


def _show(facts: dict[str, Any]) -> None:
    show(f"Nweek {facts['nweek']}, entry {facts['entry']}. Dealer: {facts['dealer'] or 'none'}.\n")
    rows = [(name, each["points"], listed(each["hand"])) for name, each in facts["players"].items()]
    show_table(("Player", "Points", "Hand"), rows)
    for it in facts["pending"]:
        show(
            f"\nPending for nweek {it['nweek']}, in entry {it['entry']}: {' '.join(it['changes'])}"
        )
    for game in GAMES.values():
        for part in game.shown(facts):
            if isinstance(part, Grid):
                show_table(*part)
            else:
                show(part)
