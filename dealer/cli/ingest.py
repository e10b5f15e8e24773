"""`dealer ingest`: takes messages from files or a pipe."""

from itertools import chain
from pathlib import Path

import click

from dealer.cli.access import open_store, send
from dealer.cli.terminal import log_to_stderr, show
from dealer.mail.transport.files import checked_messages
from dealer.service import receiving, worker
from rules.errors import Refusal
from rules.model.text import counted


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, allow_dash=True))
def ingest(paths: tuple[Path, ...]) -> None:
    """Act on .eml files, an mbox, a Maildir, or - for a pipe, and send the replies.

    An mbox may be compressed, as .gz, .bz2 or .xz. If any file is not mail, nothing is taken.
    A message that has been seen before is not run again.

    \b
    Examples:
      dealer ingest move.eml
      dealer ingest - < move.eml
    """
    store = open_store()
    if missing := [path for path in paths if str(path) != "-" and not path.exists()]:
        raise Refusal(f"There is no {missing[0]}. Nothing was taken.")
    log_to_stderr()
    try:
        sources = [checked_messages(path) for path in paths]
    except Refusal as refusal:
        raise Refusal(f"{refusal} Nothing was taken.") from None
    taken = 0
    for fetched in chain(*sources):
        with store.ledger.writing() as session:
            receiving.keep(store, session, fetched, "ingest")
        taken += 1
    try:
        worker.act_on_all(store)
    finally:
        send(store)
    show(f"Took {counted(taken, 'message')}. `dealer mail list` shows what became of each.")
