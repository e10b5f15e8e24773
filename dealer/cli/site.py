"""`dealer site`: writes the public record as web pages."""

from pathlib import Path

import click

from dealer.cli.access import open_store
from dealer.cli.terminal import show
from dealer.cli.widgets import working
from dealer.site.publishing import publish


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def site(folder: Path) -> None:
    """Write the public record as web pages that need no script or network.

    They show how to play, the standings, reports, games, adverts, rules and seals, and no hidden
    card. Other files in DIR are left alone. Run it again to bring them up to date, or name the
    folder under [site] in the config, and the daemon will.

    \b
    Example:
      dealer site ~/public_html/cards
    """
    store = open_store()
    with working("Writing the pages"):
        count, entry = publish(store, folder)
    show(f"Wrote {count} pages, up to entry {entry}.")
    show(f"Open {(folder / 'index.html').resolve().as_uri()}")
