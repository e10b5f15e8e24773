"""A host's clock that is wrong for a time, either way, stops nothing and costs nobody a turn."""

from datetime import UTC, datetime, timedelta

import pytest

from dealer.ledger import outbox
from dealer.service import alerts, clock, sending
from rules.office import by_hand
from tests.support.games import start_table, take_turn

YEAR = timedelta(days=365)


@pytest.fixture
def game(make_nomic):
    return make_nomic(schedule={"every_days": 7, "first": datetime.now(UTC) + timedelta(days=2)})


def test_the_schedule_goes_on_after_the_clock_was_ahead(game):
    game.wait(days=25)
    nweek, game.ahead = game.state.nweek, timedelta()
    assert "clock was wrong" in game.wait().to("forum").text
    assert not game.wait(days=1)
    game.wait(days=2)
    assert game.state.nweek == nweek + 1
    assert "No faults" in game.cli("audit")


@pytest.mark.parametrize("busy_while_wrong", [True, False])
def test_it_does_so_however_busy_the_game_was_then_or_before_the_daemon_looked(
    game, busy_while_wrong
):
    game.wait(days=25)
    nweek, game.ahead = game.state.nweek, game.ahead if busy_while_wrong else timedelta()
    game.act(*[by_hand.Adjust(game.number("Rob"), 1, "a test")] * 200)
    game.ahead = timedelta()
    assert "clock was wrong" in game.wait().to("forum").text
    game.wait(days=3)
    assert game.state.nweek == nweek + 1


def test_a_clock_that_is_behind_does_nothing_then_or_afterwards(game):
    game.wait(days=3)
    entry = game.state.entry
    game.wait(days=-365)
    game.wait(days=365)
    assert game.state.entry == entry


@pytest.mark.parametrize("error", [YEAR, -YEAR])
def test_a_turn_that_began_by_a_wrong_clock_gets_its_full_time_and_no_more(nomic, error):
    number = start_table(nomic, "Rob", "Bob")
    nomic.ahead = error
    take_turn(nomic, number)
    turn, nomic.ahead = nomic.table().turn, timedelta()
    nomic.wait()
    assert nomic.table().turn == turn
    assert abs(nomic.table().since - nomic.clock()) < timedelta(minutes=5)


def test_letters_that_a_fast_clock_put_off_are_sent(nomic):
    nomic.ahead = YEAR
    [written] = nomic.write("Rob", "hand")
    with nomic.store.ledger.writing() as session:
        outbox.mark_refused(session, 1, "450 Try later", nomic.clock())
    nomic.ahead = timedelta()
    nomic.wait()
    sending.send_all(nomic.store)
    assert ": sent" in nomic.cli(f"mail show L{written.id}")
    assert ": sent" in nomic.cli("mail show L1")


@pytest.mark.parametrize("is_put_right", [False, True])
def test_a_leap_that_a_running_daemon_sees_holds_deadlines(make_nomic, is_put_right):
    game = make_nomic(schedule={"every_days": 7, "first": datetime.now(UTC) + timedelta(days=3)})
    watch = clock.Watch(game.store)
    game.ahead += timedelta(days=20)
    watch.look()
    game.wait(minutes=1)
    assert game.state.nweek == 1
    assert alerts.alert_minister(game.store) and "has leapt" in game.letters().text
    if is_put_right:
        game.ahead -= timedelta(days=20)
        watch.look()
        game.wait(days=4)
    else:
        game.write("Orc", "minister resume")
        watch.look()
        game.wait(minutes=1)
    assert game.state.nweek == 2
