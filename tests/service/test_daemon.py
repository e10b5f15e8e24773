"""Whole games through the real daemon, with the command line in use beside it."""

import re
import socket
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from dealer.service import daemon
from dealer.service.receiving import receive
from tests.support.daemons import Sink, eventually, hand_over, serving, text_of
from tests.support.imap_server import imap_server
from tests.support.nomic import WARY, address_of
from tests.support.samples import FORUM, free_port


@pytest.fixture
def mailbox():
    with imap_server() as server:
        yield server


def play_a_game(nomic, sink, deliver):
    def move(name, text, public=False):
        sink.forget(nomic)
        deliver(nomic.message(name, text, public=public))
        asked = sink.wait_for(address_of(name), "I ask because")
        sink.forget(nomic)
        deliver(nomic.message(name, "yes", Subject=asked["subject"]))
        sink.wait_for(address_of(name), ", seal")

    with serving(nomic) as log:
        nomic.cli("grant Rob 'Red AS' 'Fish 2C' --reason P1")
        nomic.cli("grant Bob 'Blue AS' --reason P2")
        assert "Daemon:    running" in nomic.cli("status")
        nomic.cli("serve --once", status=75)
        move("Rob", "I am conducting a Trade.", public=True)
        move("Rob", "trade with Bob: give Fish 2C for Blue AS")
        move("Bob", "I give Rob Blue AS for Fish 2C.", public=True)
        move("Rob", "reveal Red AS, Blue AS")
        nomic.cli("nweek next")
        assert "Rob 1 Blue, 1 Fish, 1 Red 10" in text_of(sink.wait_for(FORUM, "Report for nweek 1"))
        assert "Fish 2C" in text_of(sink.wait_for(address_of("Bob"), "You were dealt"))
    assert [nomic.points(name) for name in ("Orc", "Rob", "Bob")] == [12, 10, 9]
    assert len(re.findall(r"message \d+", log.read_text())) == 8
    assert not re.search(r"AS\b|2C|\b[2-9][A-Z2-9]{9}\b", log.read_text())
    assert "No faults" in nomic.cli("audit")


@pytest.mark.parametrize("protocol", ["smtp", "lmtp"])
def test_a_game_through_the_listener(make_nomic, sink, protocol):
    listen = {"protocol": protocol, "port": free_port()}
    nomic = make_nomic(auth=WARY, listen=listen, smtp=sink.settings)
    play_a_game(nomic, sink, partial(hand_over, nomic))


def test_a_game_through_a_mailbox(make_nomic, sink, mailbox):
    nomic = make_nomic(auth=WARY, imap=mailbox.settings, smtp=sink.settings)
    play_a_game(nomic, sink, mailbox.deliver)


def test_old_mail_is_left_alone_unless_asked_for_and_nothing_is_played_twice(make_nomic, mailbox):
    nomic = make_nomic(imap=mailbox.settings)
    last_year = datetime.now(UTC) - timedelta(days=365)
    mailbox.deliver(nomic.message("Rob", "hand"), arrived=last_year)
    mailbox.deliver(nomic.message("Bob", "hand"))
    assert "logged in to IMAP" in nomic.cli("check")
    nomic.cli("serve --once")
    assert [letter.player for letter in nomic.letters()] == [3]
    nomic.cli(f"serve --once --since {last_year:%Y-%m-%d}")
    assert [letter.player for letter in nomic.letters()] == [2]


def test_the_daemon_keeps_the_schedule_and_outlasts_a_dead_mail_server(make_nomic):
    sink = Sink()
    nomic = make_nomic(smtp=sink.settings, schedule={"every_days": 7, "first": datetime.now(UTC)})
    with serving(nomic):
        eventually(lambda: nomic.json("status")["warnings"])
        with sink:
            sink.wait_for(FORUM, "Report for nweek 1")
            eventually(lambda: not nomic.json("status")["warnings"])
    assert nomic.state.nweek == 2


def test_a_stop_does_not_wait_for_a_silent_mail_server(make_nomic, monkeypatch):
    monkeypatch.setattr(daemon, "STOP_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        smtp = {"host": "127.0.0.1", "port": silent.getsockname()[1], "security": "none"}
        nomic = make_nomic(smtp=smtp)
        with daemon.Daemon(nomic.store).running():
            connection, _ = silent.accept()
        with connection, pytest.raises(BlockingIOError):  # The sender has not given up yet.
            connection.recv(1, socket.MSG_DONTWAIT)
    assert "sent" not in nomic.json("status")["letters"]


def test_a_stop_does_not_wait_for_a_silent_mailbox(make_nomic, monkeypatch):
    monkeypatch.setattr(daemon, "STOP_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        imap = {"host": "127.0.0.1", "port": silent.getsockname()[1], "security": "none"}
        nomic = make_nomic(imap=imap | {"user": "orc", "password": "secret"})
        with daemon.Daemon(nomic.store).running():
            connection, _ = silent.accept()
        with connection, pytest.raises(BlockingIOError):  # It still waits for the greeting.
            connection.recv(1, socket.MSG_DONTWAIT)


def test_several_nweeks_through_the_daemon_leave_a_clean_audit(make_nomic, sink):
    nomic = make_nomic(listen={"port": free_port()}, smtp=sink.settings)
    with serving(nomic):
        for nweek, rank in enumerate("AKQ", 1):
            nomic.cli("take Rob --random 1 --reason 'A fine'", status=0 if nweek > 1 else 1)
            nomic.cli(f"grant Bob 'Fish {rank}S' --reason 'Proposal {nweek}'")
            hand_over(nomic, nomic.message("Orc", "minister next nweek"))
            asked = sink.wait_for(address_of("Orc"), "minister next nweek")
            sink.forget(nomic)
            hand_over(nomic, nomic.message("Orc", "yes", Subject=asked["subject"]))
            sink.wait_for(FORUM, f"Report for nweek {nweek}")
            sink.forget(nomic)
            hand_over(nomic, nomic.message("Carol", f"reveal {min(nomic.hand('Carol'))} anyway"))
            sink.wait_for(FORUM, "Carol Revealed")
    assert (nomic.state.nweek, len(nomic.hand("Bob"))) == (4, 6)
    assert nomic.cli("audit").endswith("No faults.\n")


def test_a_question_does_not_overtake_its_writers_own_post(make_nomic, sink):
    nomic = make_nomic(auth={"dkim": False, "trust": ["private", "forum"]}, smtp=sink.settings)
    nomic.grant("Rob", "Red AS, Blue AS")
    posts = [f"I object to proposal {number}." for number in range(150)]
    nomic.ahead = -timedelta(minutes=1)
    for text in (*posts, "I reveal Red AS, Blue AS"):
        receive(nomic.store, nomic.message("Rob", text, public=True), "a test")
    receive(nomic.store, nomic.message("Rob", "hand"), "a test")
    with serving(nomic):
        assert "no cards" in text_of(sink.wait_for(address_of("Rob"), "and hold no cards. ==="))
