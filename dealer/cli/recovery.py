"""`dealer undo`, `backup`, `restore` and `vouch`: putting mistakes and losses right."""

import sys
from pathlib import Path

import click

from dealer import config
from dealer.admin import restore as restoring
from dealer.cli.access import acting, in_shell, open_store, perform, reason_option, rehearse, send
from dealer.cli.terminal import (
    ask,
    config_path,
    example,
    show,
    show_table,
    warn,
    working,
    yes_option,
)
from dealer.duties.undoing import Undo
from dealer.ledger import inbox, journal, outbox, sqlite, upgrade
from dealer.oversight import health, stuck_mail
from rules.errors import Refusal
from rules.model.cards import listed
from rules.model.text import counted, utc


@click.command()
@click.argument("entry", nargs=-1, required=True, type=int, metavar="ENTRY...")
@reason_option
@click.option("--nearest", is_flag=True, help="If it cannot be exact, take the nearest remedy.")
@click.option("--alone", is_flag=True, help="Let the runs of rules that it set off stand.")
@yes_option
@example('dealer undo 412 --reason "Judgement 91: the Reveal was void"')
@example('dealer undo 412 415 --nearest --reason "Judgement 92"')
def undo(entry: tuple[int, ...], reason: str, nearest: bool, alone: bool, yes: bool) -> None:
    """Reverse one entry, or several as one.

    It works on grants, takes, changes of points, Reveals, Trades, named moves and amendments. The
    entries stay, and their reversal is appended. It goes by where the cards and points are now.
    A deal cannot be undone.
    """
    with open_store().read_only() as transaction:
        duty = Undo(entry, reason, alone=alone).in_full(in_shell(transaction))
    if duty.differences and not nearest and (yes or not sys.stdin.isatty()):
        rehearse(duty)
        raise Refusal("Nothing was done. To take the nearest remedy, give --nearest.")
    perform(duty, yes=yes)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@example('dealer backup "backups/$(date +%F).db"')
def backup(file: Path) -> None:
    """Copy the ledger to a new file, even while the daemon runs. It holds every secret."""
    store = open_store()
    # One level only: a longer path that is missing is more likely a disk that is not mounted.
    file.parent.mkdir(mode=0o700, exist_ok=True)
    with working("Copying"):
        with store.ledger.read_only() as session:
            journal.check_whole(session)
        sqlite.copy(store.ledger.path, file)
    show(f"Wrote {file}.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@yes_option
@example("dealer restore backups/2027-01-04.db")
def restore(file: Path, yes: bool) -> None:
    """Go back to a backup. Stop the daemon first.

    The forum is told the last seal that survives, and so is each player whose cards or points go
    back. Mail that has come since is set aside for you to run again.
    """
    settings = config.load(config_path())
    upgrade.format_of(file)
    ask(f"Put the game back to where it was in {file}?", yes)
    with working("Restoring"):
        last, replaced = restoring.restore(settings, file)
    store = open_store()
    send(store)
    with store.looking() as (session, state):
        aside = [
            (each.id, utc(each.arrived), stuck_mail.sender(session, state, each))
            for each in inbox.set_aside(session)
        ]
        letters = outbox.counts(session).get("aside", 0)
        warnings = list(health.unvouched(session, state))
    show(f"Restored. The last entry that survives is {last}.")
    if replaced:
        show(f"The ledger that was replaced is kept as {replaced}.")
    if not state.term:
        show("There is no Dealer: `dealer minister appoint NAME`.")
    show(f"Set aside so far: {counted(len(aside), 'message')} and {counted(letters, 'letter')}.")
    if aside:
        show_table(("Message", "Arrived", "From"), aside)
        show("Deadlines wait for these. `dealer mail retry all` runs them, in order.")
    for warning in warnings:
        warn(warning)


@click.command()
@click.option("--ended", multiple=True, metavar="NAME", help='What has ended: term, or "table 3".')
@yes_option
@example("dealer vouch")
@example('dealer vouch --ended term --ended "table 3"')
def vouch(ended: tuple[str, ...], yes: bool) -> None:
    """After a restore, say that the addresses are right, and what has ended since the backup.

    It is needed only if the ledger that was replaced could not be read. What has ended is ended
    again, since its secret may be public by now. Deals and private letters then go on.
    """
    store = open_store()
    with store.looking() as (session, state):
        going_on = listed(restoring.going_on(session, state, ended)) or "nothing"
    addresses = "every address in `dealer player list`"
    ask(f"Is {addresses} right, and has none of this ended: {going_on}?", yes)
    with acting(store) as transaction:
        restoring.vouch(transaction, ended)
    show("Deals, deadlines and private letters go on.")
