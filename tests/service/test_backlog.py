"""Messages that wait together share a commit, and each still counts as if it had come alone."""

import pytest

from dealer.play import intake
from dealer.service import receiving, worker
from rules.games.attack_poker.events import Tables


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """So that a busy machine cuts no batch short."""
    monkeypatch.setattr(worker, "BATCH_SECONDS", 3600)


def pile_up(nomic, *messages):
    for name, text in messages:
        receiving.receive(nomic.store, nomic.message(name, text), "a test")


def test_a_message_is_read_in_the_game_as_the_one_before_it_left_it(nomic):
    """A plain "join" is a command only from a player who has been invited."""
    pile_up(nomic, ("Rob", "attack new with Bob"), ("Bob", "join"))
    worker.act_on_all(nomic.store)
    assert Tables.of(nomic.state).get(1).turn == 1


def test_a_code_that_comes_twice_in_one_batch_is_used_once(wary):
    wary.grant("Rob", "Red AS, Blue AS")
    code = wary.write("Rob", "reveal Red AS, Blue AS").code
    pile_up(wary, *[("Rob", f"confirm {code}")] * 2)
    worker.act_on_all(wary.store)
    assert "not run twice" in wary.letters().to("Rob")[1].text
    assert wary.points("Rob") == 11


def test_a_message_that_raises_takes_no_other_down_with_it(nomic, monkeypatch):
    def act_on(transaction, arrival, act_on=intake.act_on):
        is_done = act_on(transaction, arrival)
        assert arrival.mail.id != 2
        return is_done

    monkeypatch.setattr(intake, "act_on", act_on)
    hands = {"Rob": "Red AS, Blue AS", "Bob": "Red 2H, Blue 2H", "Carol": "Red 3C, Blue 3C"}
    for name, cards in hands.items():
        nomic.grant(name, cards)
    pile_up(nomic, *((name, f"reveal {cards}") for name, cards in hands.items()))
    worker.act_on_all(nomic.store)
    assert [nomic.points(name) for name in hands] == [11, 10, 11]
    assert len(nomic.letters().to("forum")) == 2
    assert [each["status"] for each in nomic.json("mail list")["messages"]] == [
        "done",
        "aside",
        "done",
    ]


def test_a_batch_is_bounded_in_number_and_in_size(nomic):
    long = "hand\n\n" + "> A long thread is quoted here.\n" * 10_000
    pile_up(nomic, *[("Rob", "hand")] * (worker.BATCH + 1), ("Rob", long), ("Rob", "hand"))
    assert [worker.act_on_batch(nomic.store) for _ in range(5)] == [worker.BATCH, 1, 1, 1, 0]


def test_once_its_time_is_up_a_batch_leaves_the_rest_waiting(nomic, monkeypatch):
    monkeypatch.setattr(worker, "BATCH_SECONDS", -1)
    pile_up(nomic, *[("Rob", "hand")] * 3)
    worker.act_on_batch(nomic.store)
    assert len(nomic.letters()) == 1
