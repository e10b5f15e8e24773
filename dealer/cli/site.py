"""dealer site."""

from functools import partial
from pathlib import Path

import click

from dealer.cli.access import open_store
from dealer.cli.terminal import show, working
from dealer.ledger import journal
from dealer.letters.render import Writer
from dealer.site.folder import write
from dealer.site.pages import pages
from rules.engine.record import public_record
from rules.errors import Refusal


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def site(folder: Path) -> None:
    """Write the public record as web pages that need no script or network.

    They show the standings, reports, Showdowns, Attack Poker games, rules and seals, and no
    hidden card. Run it again to bring them up to date. Other files in DIR are left alone.

    \b
    Example:
      dealer site ~/public_html/cards
    """
    store = open_store()
    game = store.config.game
    for secret in (game.ledger, game.maildir):
        if secret.resolve().is_relative_to(folder.resolve()):
            raise Refusal(
                f"Publishing {folder} would publish {secret}, and every hand with it. "
                f"Give the pages a folder of their own, such as {folder / 'site'}."
            )
    with working("Writing the pages"):
        with store.ledger.reading() as session:
            record = public_record(journal.sealed(session))
        written = pages(record, game.name, partial(Writer, store.config))
        write(folder, written)
    show(f"Wrote {len(written)} pages, up to entry {record.game.entry}.")
    show(f"Open {(folder / 'index.html').resolve().as_uri()}")
