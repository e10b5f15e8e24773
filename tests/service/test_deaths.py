"""A message that keeps killing the worker is set aside, and the rest go on."""

import multiprocessing
import os

from dealer.play import intake
from dealer.play.store import GameStore
from dealer.service import receiving, worker


def work(config):
    honest = intake.reading_of

    def reading_of(mail, *rest):
        if b"poison" in mail.raw:
            os._exit(9)
        return honest(mail, *rest)

    intake.reading_of = reading_of
    worker.act_on_all(GameStore(config))


def test_only_the_message_at_fault_is_set_aside(nomic):
    for text in ("hand", "poison", "points"):
        receiving.receive(nomic.store, nomic.message("Rob", text), "a test")
    nomic.store.ledger.close()
    exits = []
    while 0 not in exits and len(exits) < 9:
        process = multiprocessing.get_context("fork").Process(target=work, args=[nomic.config])
        process.start()
        process.join()
        exits.append(process.exitcode)
    assert exits == [9, 9, 9, 9, 0]  # The first death was in a batch, and was the first message's.
    statuses = [each["status"] for each in nomic.json("mail list")["messages"]]
    assert statuses == ["done", "aside", "done"]
    assert "the worker died 3 times" in nomic.cli("status")
    assert not list(nomic.folder.glob(".*in-hand*"))
