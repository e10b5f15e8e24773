"""The daemon's memory over a long run of messages, with Trades and Reveals among them."""

from tests.benchmarks import play, robots
from tests.benchmarks.figures import Figure, mebibytes
from tests.benchmarks.wire import Sink

_BATCH = 500


def measure(plan):
    total, readings = plan.size(20_000, quick=2000), []
    with Sink() as sink:
        game = play.new_game(plan.folder / "game", sink, auth=play.TRUST_ALL)
        with robots.dealer(game, sink) as dealer:
            for _ in range(total // _BATCH):
                mix = play.Mix(game)
                dealer.seconds_for(mix.messages + play.questions(_BATCH - len(mix.messages)))
                mix.check()
                readings.append(mebibytes(dealer.process.pid))
            peak = mebibytes(dealer.process.pid, "VmHWM")
    # Caches, SQLite's among them, take the first quarter to fill.
    settled = readings[len(readings) // 4 - 1]
    yield Figure(f"after {total // 4:,} messages", settled, "MiB")
    yield Figure(f"after {total:,} messages", readings[-1], "MiB")
    yield Figure("growth between the two", readings[-1] / settled, "times", at_most=1.05)
    yield Figure("peak", peak, "MiB", at_most=100)
