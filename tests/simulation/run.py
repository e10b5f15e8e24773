"""A long run: python -m tests.simulation.run --messages 100000 --seed 1

It plays one game after another, on seeds counted up from the first, and deletes each ledger after
its audit. Ledgers go where TMPDIR says; a folder in memory saves the wait for the disk.
"""

import resource
import time
import traceback
from collections import Counter
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tests.simulation.simulation import Simulation

_MOST_FAILURES = 50
_SHOWN = {
    "games": "games",
    "messages": "messages",
    "forgeries": "forgeries",
    "codes": "codes",
    "letters": "letters",
    "entries": "entries",
    "pooker.revealed": "Reveals",
    "trading.traded": "Trades",
    "report.reported": "reports",
    "amendment.amended": "amendments",
    "ministry.vacated": "vacancies",
    "restarts": "restarts",
}


@click.command()
@click.option("--messages", default=100_000, show_default=True, help="In all.")
@click.option("--seed", default=1, show_default=True, help="That of the first game.")
@click.option("--game-length", default=2_000, show_default=True, help="Messages to a game.")
def run(messages, seed, game_length):
    """Play games by mail, and compare each step with a naive model."""
    counts, failed, started = Counter(), [], time.monotonic()
    for game_seed in count(seed):
        with TemporaryDirectory() as folder:
            simulation = Simulation(Path(folder), game_seed)
            try:
                simulation.play(min(game_length, messages - counts["messages"]))
            except KeyboardInterrupt:
                click.echo(f"Interrupted. Seed {game_seed} is unfinished, and is not counted.")
                break
            except Exception:  # The other seeds may find other faults.
                failed.append(game_seed)
                traceback.print_exc(limit=-1)
        counts += simulation.counts + Counter(games=1)
        click.echo(f"Seed {game_seed} is played: {counts['messages']:,} messages so far.", err=True)
        if counts["messages"] >= messages or len(failed) == _MOST_FAILURES:
            break
    usage = resource.getrusage(resource.RUSAGE_SELF)
    click.echo(", ".join(f"{counts[key]:,} {name}" for key, name in _SHOWN.items()) + ".")
    click.echo(
        f"{time.monotonic() - started:.0f} s, of which {time.process_time():.0f} s on the "
        f"processor, and at most {usage.ru_maxrss // 1024} MB."
    )
    if failed:
        raise click.ClickException(f"These seeds failed: {', '.join(map(str, failed))}.")
    click.echo("The product agreed with the model at every step, and every audit passed.")


if __name__ == "__main__":
    run()
