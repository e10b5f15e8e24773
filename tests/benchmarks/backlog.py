"""A backlog in Dovecot, fetched by IMAP: from the daemon's first word until its last reply."""

import statistics
import time
from functools import partial

from tests.benchmarks import play
from tests.benchmarks.figures import LINEAR, Figure, interleaved, mebibytes
from tests.benchmarks.wire import Client, Sink
from tests.servers import dovecot
from tests.servers.processes import running
from tests.support.daemons import command, eventually


def measure(plan):
    small, large = sizes = plan.size((1000, 5000), quick=(200, 1000))
    rounds = plan.size(3, quick=1)
    with Sink() as sink, dovecot.serving() as server:
        trials = {size: _prepared(plan.folder, server, sink, size, rounds) for size in sizes}
        results = interleaved(rounds, trials)
    seconds, peak = {}, {}
    for size, runs in results.items():
        seconds[size], peak[size] = map(statistics.median, zip(*runs, strict=True))
        yield Figure(f"{size:,} messages", seconds[size], "s")
        yield Figure(f"{size:,} messages, peak memory", peak[size], "MiB", at_most=100)
    ratio = (seconds[large] / large) / (seconds[small] / small)
    yield Figure("time for a message, large against small", ratio, "times", at_most=LINEAR)
    yield Figure("memory, large against small", peak[large] / peak[small], "times", at_most=1.2)


def _prepared(folder, server, sink, size, rounds):
    """Each round has a new ledger. They come first, since mail older than a ledger is left."""
    mailbox = f"backlog-{size}@game.test"
    games = [
        play.new_game(folder / f"{size}-{n}", sink, listen=None, imap=server.account(mailbox))
        for n in range(rounds)
    ]
    messages = play.questions(size)
    with Client(server.lmtp_port) as client:
        for raw in messages:
            client.send(mailbox, raw)
    return partial(_catch_up, games, sink, messages)


def _catch_up(games, sink, messages):
    game = games.pop()
    log = game.folder / "daemon.log"
    sink.expect(messages)
    with running(command(game, "serve"), log) as process:
        eventually(lambda: log.stat().st_size)
        start = time.perf_counter()
        sink.wait()
        return time.perf_counter() - start, mebibytes(process.pid, "VmHWM")
