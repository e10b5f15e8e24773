"""A long run: python -m tests.simulation.run --messages 100000 --seed 1

It plays one game after another, on seeds counted up from the first, and deletes each ledger after
its audit. Ledgers go where TMPDIR says; a folder in memory saves the wait for the disk.
"""

import json
import time
import traceback
from collections import Counter
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tests.simulation.simulation import Simulation


@click.command()
@click.option("--messages", default=100_000, show_default=True, help="In all, at the least.")
@click.option("--seed", default=1, show_default=True, help="That of the first game.")
@click.option("--game-length", default=2_000, show_default=True, help="Messages to a game.")
def run(messages, seed, game_length):
    """Play games by mail against a naive model, and print as JSON what happened in them.

    A game that fails is not counted. It is told in full, and its seed alone plays it again.
    """
    counts, failed = Counter(), []
    for game_seed in range(seed, seed + ceil(messages / game_length)):
        with TemporaryDirectory() as folder:
            simulation = Simulation(Path(folder), game_seed)
            try:
                simulation.play(game_length)
            except Exception:  # The other seeds may find other faults.
                failed.append(game_seed)
                traceback.print_exc(limit=-3)
            else:
                counts += simulation.counts + Counter(games=1)
    totals = {"processor seconds": round(time.process_time()), "failed seeds": failed}
    click.echo(json.dumps(totals | dict(sorted(counts.items())), indent=2))
    if failed:
        raise click.ClickException(f"These seeds failed: {', '.join(map(str, failed))}.")


if __name__ == "__main__":
    run()
