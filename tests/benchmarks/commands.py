"""Commands a second, and the time for one: the Dealer, the floor and Mailman's echo robot."""

import statistics
from contextlib import ExitStack, nullcontext
from functools import partial
from operator import truediv

from tests.benchmarks import play, robots
from tests.benchmarks.figures import Figure, interleaved, mebibytes, medians
from tests.benchmarks.wire import Sink

FLOOR, PEER = "floor", "Mailman"


def measure(plan):
    with ExitStack() as stack:
        sink = stack.enter_context(Sink())
        games = {
            "trusted": play.new_game(plan.folder / "trusted", sink, auth=play.TRUST_ALL),
            "signed": play.new_game(plan.folder / "signed", sink, auth={"dkim": True}),
        }
        dealers = {kind: stack.enter_context(robots.dealer(games[kind], sink)) for kind in games}
        floor = stack.enter_context(robots.floor(plan.folder))
        peer = stack.enter_context(robots.peer(sink)) if plan.with_peer else None
        for robot in filter(None, (*dealers.values(), floor, peer)):
            robot.rate(20)  # The first messages fill caches and compile templates.

        def undisturbed(trial):
            # Mailman's runners poll, which would take time from the others.
            with peer.paused() if peer else nullcontext():
                return trial()

        batch, singles = plan.size(600, quick=200), plan.size(30, quick=10)
        trials = {
            (FLOOR, "rate"): partial(floor.rate, batch),
            (FLOOR, "time"): lambda: floor.latency(floor.questions(singles)),
        }
        for kind, game in games.items():
            dealer, hand, mix = dealers[kind], f"{kind} hand", f"{kind} mix"
            trials[hand, "rate"] = partial(_hand_rate, game, dealer, batch)
            trials[hand, "time"] = partial(_hand_latency, dealer, singles)
            trials[mix, "rate"] = partial(mix_rate, game, dealer, plan.size(3, quick=1))
            trials[mix, "time"] = partial(_mix_latency, game, dealer)
        trials = {name: partial(undisturbed, trial) for name, trial in trials.items()}
        if peer:
            trials[PEER, "rate"] = partial(peer.rate, batch // 3)
            trials[PEER, "time"] = lambda: peer.latency(peer.questions(singles))
        yield from _figures(medians(plan.size(5, quick=2), trials))
        memory = mebibytes(dealers["signed"].process.pid)
        yield Figure("Dealer: memory", memory, "MiB", at_most=100)
        if plan.against:
            game = play.new_game(plan.folder / "other", sink, plan.against, auth={"dkim": True})
            other = game, stack.enter_context(robots.dealer(game, sink))
            ours = games["signed"], dealers["signed"]
            yield from undisturbed(lambda: [*_against(plan, ours, other)])
        if peer:
            yield Figure("Mailman: memory of all processes", mebibytes(peer.process.pid), "MiB")


def _against(plan, ours, other):
    """The machine's speed drifts, so each ratio is of two runs that follow one another."""
    loads = {"hand": partial(_hand_rate, count=600), "mix": partial(mix_rate, deals=3)}
    for load, rate in loads.items():
        trials = {"ours": partial(rate, *ours), "other": partial(rate, *other)}
        rates = interleaved(plan.size(15, quick=3), trials)
        ratio = statistics.median(map(truediv, rates["ours"], rates["other"]))
        yield Figure(f"signed {load}: rate against the other release", ratio, "times")


def mix_rate(game, dealer, deals):
    """The clock stops for each deal, which replaces the cards that were Revealed."""
    count = elapsed = 0
    for _ in range(deals):
        mix = play.Mix(game)
        elapsed += dealer.seconds_for(mix.messages)
        count += len(mix.messages)
        mix.check()
    return count / elapsed


def _hand_rate(game, dealer, count):
    play.fill_hands(game)
    return dealer.rate(count)


def _hand_latency(dealer, count):
    return dealer.latency(dealer.questions(count))


def _mix_latency(game, dealer):
    mix = play.Mix(game)
    latency = dealer.latency(mix.messages)
    mix.check()
    return latency


def _figures(results):
    rate = {name: value for (name, kind), value in results.items() if kind == "rate"}
    time = {name: value for (name, kind), value in results.items() if kind == "time"}
    yield from (Figure(f"{name}: commands", rate[name], "a second") for name in rate)
    yield from (Figure(f"{name}: one command", time[name], "ms") for name in time)
    for name in (name for name in rate if name not in (FLOOR, PEER)):
        yield Figure(f"{name}: rate against the floor", rate[name] / rate[FLOOR], "times")
        if PEER in rate:
            ratio = rate[name] / rate[PEER]
            yield Figure(f"{name}: rate against Mailman", ratio, "times", at_least=3)
            ratio = time[name] / time[PEER]
            yield Figure(f"{name}: time against Mailman", ratio, "times", at_most=1 / 3)
