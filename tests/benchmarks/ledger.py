"""A ledger of twenty years of play and mail against a new one: commands, start-up, the audit."""

import statistics
import time
from contextlib import ExitStack
from functools import partial

from dealer.ledger import game_reader, journal
from rules.engine.audit import audit
from tests.benchmarks import history, play, robots
from tests.benchmarks.commands import mix_rate
from tests.benchmarks.figures import LINEAR, Figure, mebibytes, medians, seconds
from tests.benchmarks.wire import Sink
from tests.servers.processes import run
from tests.support import old_mail
from tests.support.daemons import command


def measure(plan):
    small, large = sizes = 1000, plan.size(100_000, quick=10_000)
    with ExitStack() as stack:
        sink = stack.enter_context(Sink())
        games = {
            size: play.new_game(plan.folder / str(size), sink, auth={"dkim": True})
            for size in sizes
        }
        for size, game in games.items():
            history.write(game, size)
            old_mail.write(game, size)

        def each(rounds, trial):
            return medians(rounds, {size: partial(trial, size) for size in sizes})

        # The large audit is slow, so it is run once, amid those of the small.
        before, once, *after = (_audit(games[size]) for size in (small, large, small, small))
        audits = {small: statistics.median([before, *after]), large: once}
        yield from _compared("audit, an entry", audits, "µs", LINEAR)

        def status(size):
            return seconds(run, *command(games[size], "status"))

        game_reader.snapshot_path(games[large].config.game.ledger).unlink()
        yield Figure(f"status with no snapshot, at {large:,}", status(large), "s")
        yield from _compared("status", each(plan.size(7, quick=2), status), "s", 1.3)
        start = each(plan.size(3, quick=1), lambda size: _start_up(games[size], sink))
        yield from _compared("start-up until it answers", start, "s", 1.3)

        dealers = {size: stack.enter_context(robots.dealer(games[size], sink)) for size in sizes}
        for size in sizes:
            play.fill_hands(games[size])
            dealers[size].rate(20)
        rounds, batch = plan.size(5, quick=2), plan.size(300, quick=100)
        hand = each(rounds, lambda size: 1000 / dealers[size].rate(batch))
        yield from _compared("hand, a command", hand, "ms", 1.2)
        mix = each(rounds, lambda size: 1000 / mix_rate(games[size], dealers[size], 1))
        yield from _compared("mix, a command", mix, "ms", 1.2)
        memory = mebibytes(dealers[large].process.pid)
        yield Figure(f"the daemon's memory, at {large:,}", memory, "MiB", at_most=100)


def _compared(name, costs, unit, most):
    small, large = costs
    yield from (Figure(f"{name}, at {size:,}", cost, unit) for size, cost in costs.items())
    yield Figure(f"{name}, large against small", costs[large] / costs[small], "times", at_most=most)


def _audit(game):
    """Not by `dealer audit`: Python's start-up would swamp the small ledger's figure."""
    start = time.perf_counter()
    with game.store.ledger.read_only() as session:
        result = audit(journal.links(session), journal.all_secrets(session), [])
    elapsed = time.perf_counter() - start
    assert not result.faults and not result.undecided, result.faults[:3]
    return 1_000_000 * elapsed / len(result.links)


def _start_up(game, sink):
    start = time.perf_counter()
    with robots.dealer(game, sink) as dealer:
        dealer.rate(1)
        return time.perf_counter() - start
