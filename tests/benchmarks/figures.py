"""What a part of the benchmark is given, how it takes medians, and the rows that it gives back."""

import math
import resource
import statistics
import time
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import NamedTuple

from tests.servers.processes import run

LINEAR = 1.5  # the most that the cost of one item may grow with the number of items


class Plan(NamedTuple):
    folder: Path
    quick: bool
    with_peer: bool
    against: Path | None  # the source of another release, to be measured beside this one

    def size(self, full, *, quick):
        return quick if self.quick else full


@dataclass
class Figure:
    name: str
    value: float
    unit: str
    _: KW_ONLY
    at_least: float = 0
    at_most: float = math.inf

    def __str__(self):
        number = f"{self.value:,.{0 if self.value >= 100 else 1 if self.value >= 10 else 2}f}"
        return f"  {self.name:<48}{number:>8} {self.unit:<10}{self._verdict()}".rstrip()

    def _verdict(self):
        if self.at_least > 0:
            target, met = f"at least {self.at_least:.3g}", self.value >= self.at_least
        elif self.at_most < math.inf:
            target, met = f"at most {self.at_most:.3g}", self.value <= self.at_most
        else:
            return ""
        return f"{target:<15}{'met' if met else 'MISSED'}"


def seconds(job, *arguments):
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start


def cpu_seconds(*line):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(*line)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def interleaved(rounds, trials):
    """Each trial's results. They take turns, so that a slow spell falls on all alike."""
    results = {name: [] for name in trials}
    for _ in range(rounds):
        for name, trial in trials.items():
            results[name].append(trial())
    return results


def medians(rounds, trials):
    return {name: statistics.median(each) for name, each in interleaved(rounds, trials).items()}


def mebibytes(pid, field="VmRSS"):
    """The memory of a process and its children, as Linux counts it. VmHWM is the peak."""
    process = Path(f"/proc/{pid}")
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    children = (process / "task" / str(pid) / "children").read_text().split()
    return int(status[field].split()[0]) / 1024 + sum(mebibytes(each, field) for each in children)
