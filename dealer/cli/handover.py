"""`dealer handover`: ends the term, and writes the game out for its next host."""

import shlex
from pathlib import Path

import click
import tomli_w

from dealer.admin.handover import (
    GAME_FILE,
    ROSTER_FILE,
    pack,
    roster_csv,
)
from dealer.cli.access import acting, open_store
from dealer.cli.ruleset import as_toml
from dealer.cli.terminal import ask, show, yes_option
from dealer.files.atomic import new_file
from dealer.service import once
from rules.office import term
from rules.office.report import Publish


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@yes_option
def handover(folder: Path, yes: bool) -> None:
    """Publish a last report, vacate the office, and write the game out for its next host.

    Play stops here. The roster and the rules are written too, for a Dealer who keeps them by hand.

    \b
    Example:
      dealer handover for-the-next-dealer
    """
    store = open_store()
    ask("Publish a last report and end the term? Every card goes back to the pool.", yes)
    once.catch_up(store)
    folder.mkdir(parents=True, exist_ok=True)
    players, rules = folder / ROSTER_FILE, folder / "rules.toml"
    with (
        new_file(players) as csv,
        new_file(rules) as toml,
        new_file(folder / GAME_FILE) as ledger,
        acting(store) as transaction,
    ):
        transaction.act(Publish())
        if transaction.state.term:
            transaction.act(term.Vacate())
        csv.write_text(roster_csv(transaction), encoding="utf-8")
        toml.write_text(as_toml(transaction.state.ruleset), encoding="utf-8")
        for entry, waiting in transaction.state.pending.items():
            edits = tomli_w.dumps(waiting.edits)
            (folder / f"pending-{entry}.toml").write_text(edits, encoding="utf-8")
        pack(transaction, ledger)
    show(f"The office is vacant. Send {folder}, in private, to the next Dealer, who runs:\n")
    show("  dealer init")
    show(f"  dealer import {shlex.quote(str(folder))}")
    show("  dealer minister appoint NAME")
    show("\nTo let players check your term's deals: dealer disclose FILE")
