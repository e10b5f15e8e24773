"""The three programs that are compared, each in its own process and under the same load."""

import os
import random
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks import play
from tests.benchmarks.wire import Client, Sink
from tests.servers import mailman
from tests.servers.processes import running
from tests.support import signing
from tests.support.daemons import command
from tests.support.nomic import address_of
from tests.support.samples import DEALER, free_port


class Robot(NamedTuple):
    process: subprocess.Popen
    port: int
    address: str
    sink: Sink | None  # The floor sends nothing: it is done when it has acknowledged.
    questions: Callable[[int], list[bytes]] = play.questions

    def rate(self, count):
        """Questions a second, when they come as fast as one connection can bring them."""
        return count / self.seconds_for(self.questions(count))

    def seconds_for(self, messages):
        with Client(self.port) as client:
            return self._timed(client, messages)

    def latency(self, messages):
        """The median milliseconds for a message that comes alone."""
        pauses, times = random.Random(0), []
        with Client(self.port) as client:
            for raw in messages:
                # Uneven, so as not to fall in step with a program that polls.
                time.sleep(pauses.uniform(0.005, 0.025))
                times.append(self._timed(client, [raw]))
        return 1000 * statistics.median(times)

    def _timed(self, client, messages):
        if self.sink:
            self.sink.expect(messages)
        start = time.perf_counter()
        for raw in messages:
            client.send(self.address, raw)
        if self.sink:
            self.sink.wait()
        return time.perf_counter() - start

    @contextmanager
    def paused(self):
        os.killpg(self.process.pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.killpg(self.process.pid, signal.SIGCONT)


@contextmanager
def dealer(game, sink):
    port = game.config.listen.port
    line, questions = command(game, "serve"), play.questions
    if game.config.auth.dkim:
        record = signing.lookup("test._domainkey.example.org").decode()
        line[1:3] = Path(__file__).with_name("keyed.py"), record
        questions = partial(questions, write=play.signed)
    if isinstance(game, play.OtherGame):
        line[:1] = game.python
    with running(line, game.folder / "daemon.log", port) as process:
        yield Robot(process, port, DEALER, sink, questions)


@contextmanager
def floor(folder):
    port, script = free_port(), Path(__file__).with_name("floor.py")
    line = [sys.executable, "-I", script, folder / "floor.db", str(port)]
    with running(line, folder / "floor.log", port) as process:
        yield Robot(process, port, DEALER, None)


@contextmanager
def peer(sink):
    address = f"business-request@{mailman.DOMAIN}"
    members = [address_of(name) for name in play.PLAYERS]

    def echoes(count):
        return play.questions(count, "echo hand", To=address, Subject="")

    lists = {"business": {"action": "no_mitigation", "members": members}}
    with mailman.serving(lists, sink.port) as server:
        yield Robot(server.process, server.port, address, sink, echoes)
