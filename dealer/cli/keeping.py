"""dealer undo, backup and restore."""

import sys
from pathlib import Path

import click

from dealer import config
from dealer.admin.restore import restore as restore_ledger
from dealer.cli.access import acting, config_path, open_store, reason_option, send
from dealer.cli.terminal import ask, show, working, yes_option
from dealer.commands.office.judging import plan
from dealer.ledger import inbox, outbox, sqlite, upgrade
from dealer.letters import layout
from dealer.letters.render import Writer
from rules.engine.judgement import UndoEntries
from rules.errors import Refusal
from rules.model.text import counted


@click.command()
@click.argument("entry", nargs=-1, required=True, type=int, metavar="ENTRY...")
@reason_option
@click.option("--nearest", is_flag=True, help="If it cannot be exact, take the nearest remedy.")
@yes_option
def undo(entry: tuple[int, ...], reason: str, nearest: bool, yes: bool) -> None:
    """Reverse one entry, or several as one.

    It works on grants, takes, changes of points, Reveals, Trades, named moves and amendments. The
    entries stay, and their reversal is appended. It goes by where the cards and points are now.
    A deal cannot be undone.

    \b
    Examples:
      dealer undo 412 --reason "Judgement 91: the Reveal was void"
      dealer undo 412 415 --nearest --reason "Judgement 92"
    """
    store = open_store()
    with store.rehearsal() as rehearsal:
        shown = plan(rehearsal.decide, entry, reason)
    writer = Writer(store.config, rehearsal.state)
    show(layout.text(writer.passage("undo.will_undo", shown)))
    if shown.differences and not nearest and (yes or not sys.stdin.isatty()):
        raise Refusal("Nothing was done. To take the nearest remedy, give --nearest.")
    ask("Take the nearest remedy?" if shown.differences else "Undo?", yes, routine=True)
    with acting(store) as transaction:
        if plan(transaction.decide, entry, reason).differences != shown.differences:
            raise Refusal("Cards or points moved just now. Nothing was done; run this again.")
        transaction.act(UndoEntries(entry, reason, nearest=bool(shown.differences)))
    for number in sorted(set(entry)):
        show(f"Entry {number} is undone, by entry {transaction.state.entry}.")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Copy the ledger to a new file, even while the daemon runs. It holds every secret.

    \b
    Example:
      dealer backup "backups/$(date +%F).db"
    """
    store = open_store()
    # One level only: a longer path that is missing is more likely a disk that is not mounted.
    file.parent.mkdir(mode=0o700, exist_ok=True)
    with working("Copying"):
        sqlite.copy(store.ledger.path, file)
    show(f"Wrote {file}.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@yes_option
def restore(file: Path, yes: bool) -> None:
    """Go back to a backup. Stop the daemon first.

    The forum is told the last seal that survives, codes become void, and mail from before now is
    set aside for you to review.

    \b
    Example:
      dealer restore backups/2027-01-04.db
    """
    settings = config.load(config_path())
    upgrade.format_of(file)
    ask(f"Put the game back to where it was in {file}?", yes)
    with working("Restoring"):
        replaced = restore_ledger(settings, file)
    store = open_store()
    send(store)
    with store.ledger.reading() as session:
        last = store.head(session).state.entry - 1
        messages, letters = (box.counts(session).get("aside", 0) for box in (inbox, outbox))
    show(f"Restored. The last entry that survives is {last}.")
    if replaced:
        show(f"The ledger that was replaced is kept as {replaced}.")
    show(f"Set aside so far: {counted(messages, 'message')} and {counted(letters, 'letter')}.")
    show("Review them with `dealer mail list`, and run them with `dealer mail retry N`.")
    show("Addresses are as they were in the backup too: check `dealer player list`.")
