"""`dealer log`: shows the journal as an admin needs it to settle a dispute."""

import click

from dealer.admin.spreadsheet import as_csv
from dealer.cli.access import complete_player, open_store
from dealer.cli.terminal import json_option, show, show_json
from dealer.office.log import COLUMNS, cards_of_any_time, rows, title
from rules.office import roster


@click.command()
@click.option("--player", "name", shell_complete=complete_player, help="Only what concerns em.")
@click.option("--card", "typed", help="Only the life of this card.")
@click.option(
    "--entry", "numbers", type=int, multiple=True, help="Only this entry, with its hashes."
)
@click.option("--nweek", type=int, help="Only this nweek, from its deal to its report.")
@json_option
@click.option("--csv", "in_csv", is_flag=True, help="Print CSV.")
def log(
    name: str | None,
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
    store = open_store()
    with store.ledger.reading() as session:
        state = store.head(session).state
        player = roster.find(state, name, or_departed=True) if name else None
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
