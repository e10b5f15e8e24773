"""A long run on fresh seeds: python -m tests.laws --minutes 10

Ledgers go where TMPDIR says; a folder in memory saves the wait for the disk.
"""

import secrets
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tests.laws.play import Findings, play

_LONG = 10  # minutes, in which every action should have been taken


@click.command()
@click.option("--minutes", default=10.0, show_default=True, help="0 plays one game.")
@click.option("--seed", type=int, help="That of the first game. By default it is fresh.")
def run(minutes, seed):
    """Play games at random, and print the shortest case of each law that is broken."""
    first = seed = secrets.randbelow(10**9) if seed is None else seed
    findings, start = Findings(), time.monotonic()

    def has_time():
        is_short_of_actions = findings.unreached and minutes >= _LONG  # A few are rare.
        return time.monotonic() - start < 60 * minutes * (2 if is_short_of_actions else 1)

    while seed == first or has_time():
        with TemporaryDirectory() as folder:
            play(Path(folder), seed, findings)
        seed += 1
    click.echo(f"{findings}\n\nSeeds {first} to {seed - 1}.")
    click.echo(f"Checks of each law: {dict(sorted(findings.checks.items()))}")
    click.echo(f"Actions never taken: {', '.join(findings.unreached) or 'none'}")
    if findings.faults or (findings.unreached and minutes >= _LONG):
        raise SystemExit(1)


if __name__ == "__main__":
    run()
