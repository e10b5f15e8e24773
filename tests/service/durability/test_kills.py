"""SIGKILL loses no acknowledged message and no letter, and runs nothing twice."""

import random
import signal
import threading
import time
from contextlib import contextmanager
from itertools import islice

import pytest

from tests.service.durability.launcher import boundaries_passed, launched
from tests.service.durability.trading import assert_all_sent, assert_traded, is_quiet, offers
from tests.support.daemons import eventually, hand_over, listens
from tests.support.imap_server import imap_server


@contextmanager
def daemon(nomic, kill_at=None):
    with launched(nomic, "serve", kill_at=kill_at) as process:
        eventually(lambda: listens(nomic.config.listen.port) or not process.is_alive())
        yield process


def is_acknowledged(nomic, raw):
    try:
        hand_over(nomic, raw)
    except OSError:
        return False
    return True


def relay(nomic, process, queue):
    """Like a mail server, it forgets a message only once that is acknowledged."""
    while True:
        eventually(lambda: is_quiet(nomic) or not process.is_alive())
        if not queue or not is_acknowledged(nomic, queue[0]):
            return
        del queue[0]


@pytest.mark.simulation
def test_a_trade_survives_a_kill_at_every_boundary(make_traders, sink):
    undisturbed = make_traders()
    with daemon(undisturbed) as process:
        relay(undisturbed, process, list(islice(offers(undisturbed), 2)))
        process.terminate()
        process.join(30)
    boundaries = boundaries_passed(undisturbed)
    recipients = [letter.recipient for letter in undisturbed.letters()]
    assert sum("before acknowledgement" in each for each in boundaries) == 2
    assert sum("after commit" in each for each in boundaries) >= 6
    assert sum("after send" in each for each in boundaries) == len(recipients) >= 5

    for boundary in boundaries:
        print("Killed at", boundary)
        nomic = make_traders()
        queue = list(islice(offers(nomic), 2))
        with daemon(nomic, kill_at=boundary) as process:
            relay(nomic, process, queue)
            process.join(30)
            assert process.exitcode == -signal.SIGKILL
        with daemon(nomic) as process:
            relay(nomic, process, queue)
        assert_traded(nomic, 1)
        letters = nomic.letters()
        assert [letter.recipient for letter in letters] == recipients
        assert_all_sent(letters, sink)


def test_trades_survive_kills_at_random_under_load(make_traders, sink):
    nomic, chance = make_traders(), random.Random(1)
    queue = list(islice(offers(nomic), 80))
    kills = 0
    while queue[10:]:
        with daemon(nomic) as process:
            for _ in range(chance.randint(1, 9)):
                hand_over(nomic, queue.pop(0))
            killer = threading.Timer(chance.uniform(0, 0.15), process.kill)
            killer.start()
            for _ in range(min(len(queue), 8)):
                if not is_acknowledged(nomic, queue[0]):
                    break
                del queue[0]
            killer.join()
        kills += 1
    with daemon(nomic) as process:
        relay(nomic, process, queue)

    assert kills >= 5
    assert_traded(nomic, 40)
    letters = nomic.letters()
    assert len(letters.to("forum")) == 40
    assert_all_sent(letters, sink)
    assert "No faults" in nomic.cli("audit")


def test_trades_survive_kills_at_random_while_a_mailbox_is_read(make_traders, sink):
    with imap_server() as mailbox:
        nomic, chance = make_traders(imap=mailbox.settings), random.Random(1)
        posts = offers(nomic)
        for _ in range(8):
            with daemon(nomic):  # Leaving the block kills it.
                for raw in islice(posts, 6):
                    mailbox.deliver(raw)
                time.sleep(chance.uniform(0, 0.4))
        with daemon(nomic):
            eventually(lambda: nomic.points("Rob") == 1000 - 24 and is_quiet(nomic))

    assert_traded(nomic, 24)
    assert_all_sent(nomic.letters(), sink)
    assert "No faults" in nomic.cli("audit")
