"""`dealer --help` against a bare `import click`, each in a new process."""

import sys
from functools import partial
from pathlib import Path

from tests.benchmarks.figures import Figure, medians, seconds
from tests.servers.processes import run


def measure(plan):
    lines = {
        "dealer --help": (Path(sys.executable).with_name("dealer"), "--help"),
        "import click": (sys.executable, "-c", "import click"),
    }
    trials = {name: partial(seconds, run, *line) for name, line in lines.items()}
    times = medians(plan.size(21, quick=5), trials)
    yield from (Figure(name, 1000 * each, "ms") for name, each in times.items())
    ratio = times["dealer --help"] / times["import click"]
    yield Figure("the one against the other", ratio, "times", at_most=3)
