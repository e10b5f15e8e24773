"""A draw that was ordered while the host's clock was ahead does not hold up the game."""

from datetime import UTC, datetime, timedelta

from dealer.service import beacon
from rules.office import waiting
from rules.office.dealing import Deal
from rules.office.nweek import MendClock
from tests.support.games import start_table
from tests.support.relay import bring_rounds

YEAR = timedelta(days=365)


def test_a_distant_round_is_replaced_in_public_once_the_clock_is_right(bound):
    bound.ahead = YEAR
    bound.act(Deal((bound.number("Rob"),)))
    start_table(bound, "Rob", "Bob")
    distant, bound.ahead = waiting.draws(bound.state), timedelta()
    bound.act(Deal((bound.number("Bob"),)))
    notice = bound.wait().to("forum").text
    assert [f"round {draw.round} " in notice for draw in distant] == [True, True]
    assert all(draw.due > bound.state.at for draw in waiting.draws(bound.state)[::2])
    bound.ahead = timedelta(seconds=10)
    beacon.draw_all(bound.store)
    assert (len(bound.hand("Rob")), len(bound.hand("Bob")), bound.table().turn) == (1, 1, 1)
    assert bound.table().deadline > bound.clock() + timedelta(days=1)
    assert "No faults" in bound.cli("audit")


def test_a_round_that_is_near_is_never_replaced(bound):
    bound.ahead = timedelta(hours=23)
    bound.act(Deal((bound.number("Rob"),)))
    owed, bound.ahead = waiting.draws(bound.state), timedelta()
    bound.act(MendClock())
    assert waiting.draws(bound.state) == owed


def test_a_distant_round_that_was_named_for_a_salt_stands(bound):
    named = bound.state.ruleset.beacon.round_after(bound.clock() + YEAR)
    bound.cli(f"minister appoint Bob --salt-from 'drand round {named}' --yes")
    bound.act(MendClock())
    assert [draw.round for draw in waiting.draws(bound.state)] == [named]


def test_a_schedule_that_was_published_by_a_fast_clock_still_fixes_rounds(make_bound):
    date = datetime.now(UTC).replace(microsecond=0) + timedelta(days=2)
    nomic = make_bound(schedule={"every_days": 7, "first": date})
    nomic.ahead = YEAR
    beacon.publish_schedule(nomic.store)
    nomic.ahead = timedelta()
    nomic.wait()
    nomic.wait(days=3)
    assert [draw.due for draw in waiting.draws(nomic.state)] == [date + timedelta(seconds=2)]
    bring_rounds(nomic)
    assert len(nomic.hand("Rob")) == 1


def test_the_reply_that_waited_for_a_distant_round_goes_as_soon_as_the_draw_is_made(bound):
    bound.amend(moves={"buy": {"deal": 1}})
    bound.ahead = YEAR
    bound.write("Rob", "buy")
    bound.ahead = timedelta()
    bound.wait()
    [letter] = bring_rounds(bound).to("Rob")
    assert "You were dealt" in letter.text
    assert letter.due <= bound.clock()


def test_a_letter_of_a_fast_clock_goes_though_its_round_comes_before_the_mending(make_bound):
    date = datetime.now(UTC).replace(microsecond=0) + timedelta(hours=1)
    nomic = make_bound(schedule={"every_days": 7, "first": date})
    beacon.publish_schedule(nomic.store)
    nomic.wait(days=25)
    nomic.ahead = timedelta(hours=2)
    [letter] = bring_rounds(nomic).to("Rob")
    assert "You were dealt" in letter.text
    assert letter.due <= nomic.clock()
