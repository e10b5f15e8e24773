"""Tables and spinners for the terminal. They are kept apart, since rich is slow to import."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext

import click
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from dealer.cli.terminal import printable


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table. A column of whole numbers is set to the right."""
    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, heading in enumerate(headings):
        numeric = bool(rows) and all(isinstance(row[place], int) for row in rows)
        table.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    # Into a pipe, each row stays on one line.
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    with console.capture() as capture:
        console.print(table)
    click.echo("\n".join(line.rstrip() for line in capture.get().splitlines()))


def working(text: str) -> AbstractContextManager[object]:
    """A spinner, for as long as slow work goes on."""
    return Console(stderr=True).status(text) if sys.stderr.isatty() else nullcontext()
