"""A message is blamed for the worker's deaths only if it also kills a process when tried alone."""

import multiprocessing
import os
from datetime import UTC, datetime, timedelta

from dealer.play import intake
from dealer.play.store import GameWriter
from dealer.service import receiving, worker


def die_on(word):
    honest = intake.examine
    intake.examine = lambda mail, *rest: os._exit(9) if word in mail.raw else honest(mail, *rest)


def poisoned_trial(config, number):
    die_on(b"poison")
    worker._act_apart(config, number)


def work(config, word, trial):
    """Dies on any message with that word. A trial in a new process does so only if told to."""
    die_on(word)
    worker._act_apart = trial or worker._act_apart
    worker.act_on_all(GameWriter(config))


def statuses_after_restarts(nomic, texts, word, trial=None):
    for text in texts:
        receiving.receive(nomic.store, nomic.message("Rob", text), "a test")
    nomic.store.ledger.close()
    for _ in range(9):
        forks = multiprocessing.get_context("fork")
        process = forks.Process(target=work, args=[nomic.config, word, trial])
        process.start()
        process.join()
        if not process.exitcode:
            break
    assert not list(nomic.folder.glob(".*in-hand*"))
    return [each["status"] for each in nomic.json("mail list")["messages"]]


def test_only_the_message_at_fault_is_set_aside_and_deadlines_wait_for_it(make_nomic):
    nomic = make_nomic(schedule={"every_days": 7, "first": datetime.now(UTC) + timedelta(days=1)})
    texts = ("hand", "poison", "points")
    statuses = statuses_after_restarts(nomic, texts, b"poison", poisoned_trial)
    assert statuses == ["done", "aside", "done"]
    assert "even when it is tried alone" in nomic.cli("status")
    nomic.wait(days=2)
    assert nomic.state.nweek == 1
    nomic.cli("mail dismiss 2")
    nomic.wait()
    assert nomic.state.nweek == 2


def test_a_harmless_message_is_run_however_often_the_worker_was_killed_over_it(nomic):
    nomic.grant("Rob", "Red AS, Blue AS")
    assert statuses_after_restarts(nomic, ["reveal Red AS, Blue AS"], b"reveal") == ["done"]
    assert nomic.points("Rob") == 11
