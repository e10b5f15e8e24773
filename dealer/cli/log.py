"""`dealer log` and `state`: the journal and the game, secrets included, to settle a dispute."""

from typing import Any

import click

from dealer.admin.spreadsheet import as_csv
from dealer.cli.access import Player, open_store
from dealer.cli.terminal import json_option, show, show_json, show_table
from dealer.games.description import Grid
from dealer.games.registry import GAMES
from dealer.ledger import journal
from dealer.oversight.log import COLUMNS, cards_of_any_time, rows, title
from rules.model.cards import listed
from rules.model.text import run_on


@click.command()
@click.option("--player", type=Player(or_departed=True), help="Only what concerns em.")
@click.option("--card", "typed", help="Only the life of this card.")
@click.option(
    "--entry", "numbers", type=int, multiple=True, help="Only this entry, with its hashes."
)
@click.option("--nweek", type=int, help="Only this nweek, from its deal to its report.")
@json_option
@click.option("--csv", "in_csv", is_flag=True, help="Print CSV.")
def log(
    player: int | None,
    typed: str | None,
    numbers: tuple[int, ...],
    nweek: int | None,
    as_json: bool,
    in_csv: bool,
) -> None:
    """Show the journal, secrets included, with the message and proof behind each entry.

    \b
    Examples:
      dealer log --card "Red AS"
      dealer log --entry 412
      dealer log --player Rob --nweek 31 --csv > rob.csv
    """
    if as_json and in_csv:
        raise click.UsageError("Give only one of --json and --csv.")
    with open_store().looking() as (session, state):
        cards = cards_of_any_time(session, state, typed) if typed else ()
        found = list(rows(session, state, player=player, cards=cards, numbers=numbers, nweek=nweek))
    if as_json:
        show_json(found)
    elif in_csv:
        flat = ([*(row | {"events": "; ".join(row["events"])}).values()] for row in found)
        click.echo(as_csv([COLUMNS, *flat]), nl=False)
    elif not found:
        show("There are no such entries.")
    else:
        for row in found:
            hashes = [f"SHA-256 of a message: {each}" for each in row["message_hashes"].split()]
            lines = [*row["events"], *hashes, f"seal: {row['seal']}"] if numbers else row["events"]
            show("\n      ".join([title(row), *lines]))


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
    with store.ledger.read_only() as session:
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
        facts |= game.facts(now if at else now.but(at=store.clock()), secrets.__getitem__)
    if as_json:
        show_json(facts)
    else:
        _show_state(facts)


def _show_state(facts: dict[str, Any]) -> None:
    show(f"Nweek {facts['nweek']}, entry {facts['entry']}. Dealer: {facts['dealer'] or 'none'}.\n")
    rows = [(name, each["points"], listed(each["hand"])) for name, each in facts["players"].items()]
    show_table(("Player", "Points", "Hand"), rows)
    for it in facts["pending"]:
        show(f"\nPending for nweek {it['nweek']}, in entry {it['entry']}: {run_on(it['changes'])}")
    for game in GAMES.values():
        for part in game.shown(facts):
            if isinstance(part, Grid):
                show_table(*part)
            else:
                show(part)
