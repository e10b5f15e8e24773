"""The daily budget of letters, and who gets it when it is short."""

from datetime import timedelta

import pytest

from dealer.service import sending
from tests.support.daemons import text_of
from tests.support.nomic import WARY


@pytest.fixture
def make_game(make_nomic, sink):
    """A game with ten letters a day, none of them spent. Its clock ends up at the real time."""

    def make(**sections):
        nomic = make_nomic(smtp=sink.settings, limits={"letters_per_day": 10}, **sections)
        nomic.grant("Rob", "Red AS, Blue AS")
        nomic.cli(f"mail dismiss {' '.join(each['number'] for each in waiting(nomic))}")
        return nomic

    return make


def waiting(nomic):
    return nomic.json("mail list")["letters"]


def sent(nomic, sink):
    sink.letters.clear()
    sending.send_all(nomic.store)
    return [text_of(letter) for letter in sink.letters]


def ask(nomic, times):
    for _ in range(times):
        nomic.write("Carol", "hand")


def test_questions_leave_room_for_a_code_and_the_report_and_go_the_next_day(make_game, sink):
    nomic = make_game(auth=WARY)
    ask(nomic, 12)
    assert len(sent(nomic, sink)) == 8
    assert "budget of 10 letters (limits.letters_per_day) is holding back 4" in nomic.cli("status")
    for _ in range(2):
        nomic.write("Rob", "reveal Red AS, Blue AS")
    [code] = sent(nomic, sink)
    assert "confirm" in code
    sink.letters.clear()
    nomic.cli("report --send")
    assert ["Report" in letter["subject"] for letter in sink.letters] == [True]
    nomic.ahead += timedelta(hours=23)
    assert sent(nomic, sink) == []
    nomic.ahead += timedelta(hours=2)
    assert len(sent(nomic, sink)) == 5


def test_a_turn_goes_ahead_of_a_long_backlog(make_game, sink):
    nomic = make_game()
    ask(nomic, sending.BATCH + 1)
    nomic.write("Rob", "attack new with Bob")
    nomic.write("Bob", "join")
    letters = sent(nomic, sink)
    assert len(letters) <= 10
    assert any("This letter's code" in letter for letter in letters)
