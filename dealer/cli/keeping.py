"""dealer undo, backup and restore."""

from pathlib import Path

import click

from dealer import config
from dealer.admin.restore import restore as restore_ledger
from dealer.cli.access import acting, config_path, open_store, reason_option, send
from dealer.cli.terminal import ask, show, working, yes_option
from dealer.ledger import inbox, outbox, sqlite, upgrade
from dealer.letters.render import counted
from rules.engine.undo import Undo, Undone
from rules.model.cards import listed


@click.command()
@click.argument("entry", type=int)
@reason_option
@yes_option
def undo(entry: int, reason: str, yes: bool) -> None:
    """Reverse a grant, a take, a change of points, a Reveal or a Trade.

    The entry stays, and its reversal is appended. A deal cannot be undone.

    \b
    Example:
      dealer undo 412 --reason "Judgement 91: the Reveal was void"
    """
    store = open_store()
    with store.rehearsal() as rehearsal:
        reversal = rehearsal.act(Undo(entry, reason))
    undone = reversal and reversal.events[0]
    assert isinstance(undone, Undone)
    what = f"{undone.what} that concerned {listed(map(rehearsal.state.name, undone.players))}"
    ask(f"Undo entry {entry}, {what}, and tell the forum?", yes, routine=True)
    with acting(store) as transaction:
        transaction.act(Undo(entry, reason))
    show(f"Entry {entry} is undone, by entry {transaction.state.entry}.")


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
