"""`dealer --help` and `dealer status`, against bare imports of their libraries."""

import sys
from contextlib import closing
from functools import partial
from pathlib import Path

from tests.benchmarks.figures import Figure, cpu_seconds, medians
from tests.support.nomic import Nomic


def measure(plan):
    nomic = Nomic(plan.folder / "game")
    with closing(nomic.store.ledger):
        nomic.cli("nweek next --yes")
    yield from _side_by_side(plan, ["--help"], "import click", at_most=3)
    status = ["--config", nomic.config_path, "status"]
    yield from _side_by_side(plan, status, "import click, sqlmodel", at_most=1.3)


def _side_by_side(plan, arguments, imports, at_most):
    ours = f"dealer {arguments[-1]}"
    trials = {
        ours: partial(cpu_seconds, Path(sys.executable).with_name("dealer"), *arguments),
        imports: partial(cpu_seconds, sys.executable, "-c", imports),
    }
    times = medians(plan.size(21, quick=5), trials)
    yield from (Figure(name, 1000 * each, "ms of CPU") for name, each in times.items())
    yield Figure(
        "the one against the other", times[ours] / times[imports], "times", at_most=at_most
    )
