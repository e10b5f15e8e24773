"""`python -m tests.benchmarks`: runs the parts, and prints each figure beside its target."""

import compileall
import os
import platform
import sqlite3
import tempfile
from pathlib import Path

import click

import dealer
import rules
from tests.benchmarks import (
    backlog,
    commands,
    everyday,
    launch,
    ledger,
    memory,
    reading,
    scripts,
    stress,
)
from tests.benchmarks.figures import Plan
from tests.servers.processes import Missing

PARTS = {
    "commands": commands,
    "everyday": everyday,
    "memory": memory,
    "stress": stress,
    "ledger": ledger,
    "backlog": backlog,
    "launch": launch,
    "reading": reading,
    "scripts": scripts,
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--quick", is_flag=True, help="Small sizes and few rounds, for a rough idea.")
@click.option("--peer/--no-peer", default=True, help="Whether to measure Mailman too.")
@click.option(
    "--against",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A checkout of another release, which the part `commands` measures side by side.",
)
@click.option(
    "--disk",
    default="/var/tmp",
    show_default=True,
    type=click.Path(exists=True, file_okay=False),
    help="Where the ledgers go. It must be a real disk, which /tmp often is not.",
)
def main(parts, quick, peer, against, disk):
    """Measure the parts that are named, or else all of them."""
    for package in (dealer, rules):  # as an install does, even where Python writes no bytecode
        compileall.compile_dir(package.__path__[0], quiet=1)
    versions = f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    click.echo(f"{versions}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    for name in parts or PARTS:
        click.echo(f"\n{PARTS[name].__doc__}")
        with tempfile.TemporaryDirectory(prefix="dealer-bench-", dir=disk) as folder:
            try:
                for figure in PARTS[name].measure(Plan(Path(folder), quick, peer, against)):
                    click.echo(figure)
            except Missing as missing:
                raise click.ClickException(str(missing)) from None


if __name__ == "__main__":
    main()
