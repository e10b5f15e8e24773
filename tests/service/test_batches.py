"""Messages that wait together fare as each would have alone."""

import pytest

from dealer.ledger import inbox
from dealer.play.interpreting import Interpreter
from dealer.service import receiving, worker

REVEAL = "reveal Red AS, Blue AS"


@pytest.fixture
def game(nomic):
    nomic.grant("Rob", "Red AS, Blue AS")
    return nomic


def together(game, *messages):
    for raw in messages:
        receiving.receive(game.store, raw, "a test")
    worker.act_on_all(game.store)
    return game.letters()


def test_an_address_that_was_just_withdrawn_makes_no_move(game):
    code = game.write("Orc", "minister players address Rob rob@new.example").code
    together(game, game.message("Orc", f"confirm {code}"), game.message("Rob", REVEAL))
    assert game.hand("Rob") == {"Red AS", "Blue AS"}


def test_an_address_that_was_just_confirmed_is_its_players(game):
    new = {"From": "rob@new.example"}
    code = game.write("Rob", "add address rob@new.example").code
    together(game, *(game.message("Rob", text, **new) for text in (f"confirm {code}", REVEAL)))
    assert not game.hand("Rob")


def test_a_message_that_was_just_dismissed_is_not_run(game):
    dismissal = game.message("Orc", "minister mail dismiss 2")
    letters = together(game, dismissal, game.message("Rob", REVEAL), game.message("Bob", "hand"))
    assert game.hand("Rob") == {"Red AS", "Blue AS"}
    assert letters.to("Bob")
    with game.store.ledger.read_only() as session:
        assert inbox.get(session, 2).status == "dismissed"


def test_each_message_is_read_once_though_the_one_before_it_changes_the_roster(game, monkeypatch):
    honest, read = Interpreter.parsed, []
    monkeypatch.setattr(Interpreter, "parsed", lambda it: read.append(it.player) or honest(it))
    admission = game.message("Orc", "minister players add Erin erin@example.org")
    assert together(game, admission, game.message("Rob", "hand")).to("Rob")
    assert read == [1, 2]
