"""A flood of forgeries costs little, holds up nobody else, and shows in `dealer status`."""

from datetime import timedelta

import pytest

from dealer.ledger import outbox
from dealer.service import receiving, sending
from tests.support.nomic import WARY


@pytest.fixture
def game(make_nomic):
    game = make_nomic(auth=WARY, limits={"replies_per_hour": 3})
    game.grant("Rob", "Red AS, Blue AS")
    return game


def queued(game):
    with game.store.ledger.read_only() as session:
        return [letter for letter in outbox.unsent(session) if letter.mail]


def test_a_repeated_question_is_answered_once(game):
    [once], [often] = game.write("Rob", "help"), game.write("Rob", "help\n" * 100)
    assert often.text == once.text
    assert game.json("mail list")["messages"][-1]["outcome"] == "answered, passed over"


def test_a_question_is_answered_again_after_a_move(nomic):
    nomic.grant("Rob", "Red AS, Blue AS")
    assert nomic.write("Rob", "points\nreveal Red AS, Blue AS\npoints").text.count("> points") == 2


def test_a_reply_stops_growing_and_says_so(nomic, monkeypatch):
    monkeypatch.setattr("dealer.play.runner.LONGEST", 500)
    nomic.grant("Rob", "Red AS, Blue AS")
    text = nomic.write("Rob", "help\nrules\nhistory\nreveal Red AS, Blue AS").text
    assert text.count("long enough") == 1
    assert "> rules" not in text
    assert nomic.points("Rob") == 11


def test_replies_that_wait_for_the_same_request_are_merged(game):
    for _ in range(30):
        [last] = game.write("Rob", "reveal Red AS, Blue AS")
    assert len(queued(game)) == 4
    assert queued(game)[-1].id == last.id
    [real] = game.write("Rob", "hand")
    assert real.due < game.clock() + timedelta(hours=1, minutes=1)


def test_private_forgeries_do_not_hold_up_the_code_for_a_post(game):
    for rank in "23456789":
        game.write("Rob", f"trade with Bob: give Red {rank}C for Blue QD")
    letters = game.write("Rob", "I reveal Red AS and Blue AS.", public=True)
    assert letters[0].due <= game.clock()
    assert game.write("Rob", f"confirm {letters.code}").to("Rob")[0].due <= game.clock()
    assert game.points("Rob") == 11


def test_status_tells_of_a_flood(game):
    for question in ("hand", "help", "points", "rules", "history"):
        game.write("Rob", question)
    assert "rob@example.org that limits.replies_per_hour is holding back 2" in game.cli("status")


def test_status_tells_of_mail_that_lies_untouched_either_way(nomic):
    sending.send_all(nomic.store)
    nomic.ahead = timedelta(minutes=-5)
    nomic.write("Rob", "hand")
    receiving.receive(nomic.store, nomic.message("Bob", "hand"), "a test")
    said = nomic.cli("status")
    assert "has not been acted on" in said
    assert "has not gone" in said
