"""The options, printing and asking that commands share. Players' text cannot steer the terminal."""

import codecs
import json
import logging
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from inspect import cleandoc
from pathlib import Path
from textwrap import indent
from typing import TypeVar

import click
from click.shell_completion import get_completion_class

from rules.model.text import is_printable

F = TypeVar("F")

_EXAMPLES = "\n\n\b\nExamples:"  # click does not rewrap a paragraph that begins with \b

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")


def example(line: str) -> Callable[[F], F]:
    """Add a line to the examples that end a command's help."""

    def add(command: F) -> F:
        text, _, later = cleandoc(command.__doc__ or "").partition(_EXAMPLES)
        command.__doc__ = f"{text}{_EXAMPLES}\n  {line}{later}"
        return command

    return add


def config_path() -> Path:
    """The config file that the command line names."""
    path: Path = click.get_current_context().find_root().params["config"]
    return path


def printable(text: str) -> str:
    """The text with a "?" for each control character, so that it cannot steer the terminal."""
    return "".join(c if is_printable(c) or c in "\n\t" else "?" for c in text)


def show(text: object = "") -> None:
    click.echo(printable(str(text)))


def warn(text: str) -> None:
    click.secho(printable(text), fg="yellow", err=True)


def show_quoted(text: str, margin: str = "  ") -> None:
    """Print someone's text, with a bar down its left side."""
    show(indent(text, f"{margin}| ", lambda _: True))


def show_json(value: object) -> None:
    click.echo(json.dumps(value, default=str))


def ask(question: str, yes: bool, *, routine: bool = False) -> None:
    """Stop unless the user agrees. Routine work, which cron may do, asks only at a terminal."""
    if yes or (routine and not sys.stdin.isatty()):
        return
    try:
        if click.confirm(printable(question), err=True):
            return
    except click.Abort:
        click.echo(err=True)
    raise click.ClickException("Nothing was done. To go ahead without being asked, give --yes.")


def log_to_stderr() -> None:
    """Show the Dealer's log for as long as this command runs."""
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logger = logging.getLogger("dealer")
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(logging.INFO)
    click.get_current_context().call_on_close(logger.handlers.clear)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table. A column of whole numbers is set to the right."""
    from rich import box  # rich is slow to import, and most commands print no table.
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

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
    from rich.console import Console

    return Console(stderr=True).status(text) if sys.stderr.isatty() else nullcontext()


def _known_encoding(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    try:
        return name and codecs.lookup(name).name
    except LookupError:
        raise click.BadParameter(f"{name!r} is unknown. Try mac-roman or cp1250.") from None


def sheet_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --sheet and --encoding, which say how to read a spreadsheet."""
    sheet = click.option("--sheet", metavar="NAME", help="The sheet of a workbook to read.")
    encoding = click.option(
        "--encoding", callback=_known_encoding, help="That of a text file which is not Unicode."
    )
    return sheet(encoding(command))


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
@example('eval "$(dealer completion bash)"')
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands, options and players' names, for ~/.bashrc."""
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(ctx.find_root().command, {}, "dealer", "_DEALER_COMPLETE").source())
