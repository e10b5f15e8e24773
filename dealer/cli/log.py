"""`dealer log` and `state`: the journal and the game, secrets included, to settle a dispute."""

from typing import Any

import click

from dealer.admin.spreadsheet import as_csv
from dealer.cli.access import Player, open_store, unwrapped
from dealer.cli.terminal import example, json_option, show, show_json
from dealer.games.registry import GAMES
from dealer.ledger import journal
from dealer.letters.render import Writer
from dealer.oversight.log import Logged, Search, cards_of_any_time
from rules.model.text import utc

COLUMNS = ("entry", "at", "actor", "action", "events", "message", "proof", "seal", "message_hashes")


@click.command()
@click.option("--player", type=Player(or_departed=True), help="Only what concerns em.")
@click.option("--card", "typed", help="Only this card's story, which names no other card.")
@click.option(
    "--entry", "numbers", type=int, multiple=True, help="Only this entry, with its hashes."
)
@click.option("--nweek", type=int, help="Only this nweek, from its deal to its report.")
@json_option
@click.option("--csv", "in_csv", is_flag=True, help="Print CSV.")
@example('dealer log --card "Red AS"')
@example("dealer log --entry 412")
@example("dealer log --player Rob --nweek 31 --csv > rob.csv")
def log(
    player: int | None,
    typed: str | None,
    numbers: tuple[int, ...],
    nweek: int | None,
    as_json: bool,
    in_csv: bool,
) -> None:
    """Tell each entry, secrets included, with its reason, its proof and any undo."""
    if as_json and in_csv:
        raise click.UsageError("Give only one of --json and --csv.")
    store = open_store()
    with store.looking() as (session, state):
        cards = cards_of_any_time(session, state, typed) if typed else ()
        found = Search(player, cards, numbers, nweek).entries(store.config, session, state)
        if as_json:
            show_json([*map(_row, found)])
        elif in_csv:
            rows = (row | {"events": "; ".join(row["events"])} for row in map(_row, found))
            click.echo(as_csv([COLUMNS, *([*row.values()] for row in rows)]), nl=False)
        else:
            facts = {"found": found, "cards": cards, "now": state, "has_hashes": bool(numbers)}
            show(unwrapped(Writer(store.config, state).say("log.entries", facts)))


def _row(logged: Logged) -> dict[str, Any]:
    entry, events = logged.entry, [*map(unwrapped, logged.sentences())]
    action = entry.action.label.partition(".")[2].replace("_", " ")
    proof = (logged.message, logged.proof, logged.seal.hex(), " ".join(entry.messages))
    values = (entry.number, utc(entry.at), logged.actor, action, events, *proof)
    return dict(zip(COLUMNS, values, strict=True))


@click.command()
@click.option("--at", type=int, metavar="ENTRY", help="As it stood just after this entry.")
@click.option("--nweek", type=int, help="As it stood at the end of this nweek.")
@json_option
@example("dealer state --nweek 3")
@example("dealer state --at 412 --json")
def state(at: int | None, nweek: int | None, as_json: bool) -> None:
    """Show the game as it stands, secrets included. This is for admins."""
    store, is_now = open_store(), at is None and nweek is None
    with store.ledger.read_only() as session:
        then, seal = store.head(session) if is_now else journal.head_at(session, at, nweek)
        secrets = journal.all_secrets(session)
    then = then.but(at=store.clock()) if is_now else then
    facts: dict[str, Any] = {
        "nweek": then.nweek,
        "dealer": then.dealer and then.name(then.dealer),
        "entry": then.entry,
        "seal": seal.hex(),
        "players": {
            then.name(player): {"points": then.points[player], "hand": then.hand(player)}
            for player in then.roster
        },
        "pending": [
            {"entry": entry, "nweek": it.nweek, "reason": it.reason, "changes": it.sentences()}
            for entry, it in then.pending.items()
        ],
    }
    for game in GAMES.values():
        facts |= game.facts(then, secrets.__getitem__)
    if as_json:
        show_json(facts)
    else:
        show(unwrapped(Writer(store.config, then).say("log.state", facts)))
