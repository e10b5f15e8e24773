"""The options, printing and asking that commands share. Players' text cannot steer the terminal."""

import json
import logging
import sys
from pathlib import Path
from textwrap import indent

import click

from rules.model.text import is_printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")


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
