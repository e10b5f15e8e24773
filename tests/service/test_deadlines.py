"""A deadline passes only when mail has been read up to it, by a clock that can be trusted."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from dealer.service import daemon, once
from tests.support.daemons import eventually
from tests.support.games import mover, start_table
from tests.support.imap_server import imap_server
from tests.support.samples import free_port


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(daemon, "POLL_SECONDS", 0.01)


def test_after_a_sleep_a_turn_waits_for_the_mailbox(make_nomic):
    with imap_server() as mailbox:
        nomic = make_nomic(imap=mailbox.settings)
        waited_for = mover(nomic, start_table(nomic, "Rob", "Bob"))
        mailbox.deliver(nomic.message("Carol", "hand"))
        with daemon.Daemon(nomic.store).running():
            eventually(lambda: nomic.letters().to("Carol"))
            nomic.ahead = timedelta(hours=97)  # The mailbox was last read before the sleep.
            time.sleep(0.3)
    assert (mover(nomic, 1), nomic.table().turn) == (waited_for, 1)


def test_after_a_stop_a_turn_waits_for_the_mail_server_to_try_again(make_nomic):
    nomic = make_nomic(listen={"port": free_port()})
    start_table(nomic, "Rob", "Bob")
    nomic.ahead = timedelta(hours=97)
    with daemon.Daemon(nomic.store).running():
        time.sleep(0.3)
        assert nomic.table().turn == 1
        for _ in range(4):
            nomic.ahead += timedelta(minutes=20)
            nomic.act()
        eventually(lambda: nomic.table().turn == 2)


@pytest.mark.parametrize("says_go_on", [True, False])
def test_a_leap_holds_every_deadline_until_the_minister_or_the_clock_comes_back(
    make_nomic, says_go_on
):
    nomic = make_nomic(schedule={"every_days": 7, "first": datetime.now(UTC) + timedelta(days=2)})
    start_table(nomic, "Rob", "Bob")
    before, nomic.ahead = nomic.state, timedelta(days=3 * 365)
    for _ in range(2):
        once.serve_once(nomic.store)
    [letter] = letters = nomic.letters()
    assert "minister resume" in letters.to("Orc").text and letter.status == "sent"
    assert nomic.state == before
    if says_go_on:
        nomic.write("Orc", "minister resume")
    else:
        nomic.ahead = timedelta(days=3)
    once.serve_once(nomic.store)
    assert nomic.state.nweek == 2


def test_a_quiet_season_is_no_leap(make_nomic):
    nomic = make_nomic(schedule={"every_days": 90, "first": datetime.now(UTC) + timedelta(days=89)})
    for _ in range(4):
        nomic.ahead += timedelta(days=25)
        once.serve_once(nomic.store)
    assert nomic.state.nweek == 2
