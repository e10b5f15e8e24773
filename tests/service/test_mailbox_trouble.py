"""A game whose mailbox misbehaves: no message is lost, and no deadline passes one by."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from dealer.service import clock
from dealer.service.daemon import Daemon
from tests.support.daemons import eventually
from tests.support.huge_mailbox import huge_mailbox
from tests.support.imap_server import Proxy, imap_server
from tests.support.samples import LIST_ID


@pytest.fixture
def mailbox():
    with imap_server() as server:
        yield server


@pytest.fixture
def proxy(mailbox):
    with Proxy(mailbox) as proxy:
        yield proxy


@pytest.fixture
def nomic(make_nomic, mailbox, proxy):
    """Its nweek is overdue, and Rob's Reveal and then Bob's question lie in the mailbox."""
    nomic = make_nomic(
        imap=mailbox.settings | {"port": proxy.port, "poll_seconds": 0.1},
        schedule={"every_days": 7, "first": datetime.now(UTC)},
    )
    nomic.grant("Rob", "Red AS, Blue AS")
    mailbox.deliver(nomic.message("Rob", "reveal Red AS, Blue AS"), nomic.message("Bob", "hand"))
    return nomic


def withhold_the_first(mailbox, proxy, item=rb"BODY\.PEEK\[\]"):
    with mailbox.client() as client:
        client.select_folder("INBOX", readonly=True)
        uid = min(client.search())
    asks = re.compile(rb"FETCH %d\b.*%s" % (uid, item))
    proxy.intercept = lambda command: asks.search(command) and b"NO that one is damaged"
    return uid


def mend(proxy):
    proxy.intercept = lambda command: None


def test_over_quota_everything_waits_and_status_says_why(nomic, proxy):
    proxy.intercept = lambda command: b"FETCH" in command and b"NO [OVERQUOTA] Account exceeded"
    nomic.cli("serve --once", status=75)
    assert "over its quota" in nomic.cli("status")
    assert "over its quota" in nomic.cli("check", status=1)
    assert (nomic.json("mail list")["messages"], nomic.state.nweek) == ([], 1)
    mend(proxy)
    nomic.cli("serve --once")
    assert (nomic.points("Rob"), nomic.state.nweek) == (11, 2)
    assert "All is well" in nomic.cli("status")


@pytest.mark.parametrize("item", [rb"BODY\.PEEK\[\]", rb"BODY"])
def test_a_passed_over_message_holds_the_deadline_until_retry_fetches_it(
    nomic, mailbox, proxy, item
):
    withhold_the_first(mailbox, proxy, item)
    nomic.cli("serve --once")
    assert "and hold" in nomic.letters().to("Bob").text
    assert "Deadlines wait until you run it with `dealer mail retry 1`" in nomic.cli("status")
    assert "Message 1 was not fetched" in nomic.cli("mail retry 1", status=75)
    assert (nomic.points("Rob"), nomic.state.nweek) == (10, 1)
    mend(proxy)
    nomic.cli("mail retry 1")
    assert (nomic.points("Rob"), nomic.state.nweek) == (11, 1)
    nomic.cli("serve --once")
    assert nomic.state.nweek == 2
    assert "All is well" in nomic.cli("status")


def test_a_passed_over_message_that_is_gone_can_be_dismissed(nomic, mailbox, proxy):
    uid = withhold_the_first(mailbox, proxy)
    nomic.cli("serve --once")
    with mailbox.client() as client:
        client.select_folder("INBOX")
        client.delete_messages([uid])
        client.expunge()
    assert "no longer where it was" in nomic.cli("mail retry 1", status=1)
    nomic.cli("mail dismiss 1")
    nomic.cli("serve --once")
    assert (nomic.points("Rob"), nomic.state.nweek) == (10, 2)


def test_a_message_that_is_fetched_both_ways_runs_once(nomic, mailbox, proxy):
    withhold_the_first(mailbox, proxy)
    nomic.cli("serve --once")
    mend(proxy)
    nomic.cli("serve --once --since 2020-01-01")
    nomic.cli("mail retry 1")
    assert nomic.points("Rob") == 11
    assert nomic.json("mail list")["messages"][0]["outcome"] == "a copy of message 3"


def test_the_daemon_ends_no_nweek_until_the_mailbox_answers_again(nomic, proxy):
    proxy.intercept = lambda command: b"FETCH" in command and b"NO something new"
    with Daemon(nomic.store).running():
        eventually(lambda: "cannot hand over mail" in nomic.cli("status"))
        assert nomic.state.nweek == 1
        mend(proxy)
        eventually(lambda: nomic.state.nweek == 2)
    assert nomic.points("Rob") == 11


def test_a_deadline_since_the_mailbox_was_last_read_waits(nomic):
    assert not clock.keep_time(nomic.store, read_until=nomic.clock() - timedelta(hours=1))
    assert clock.keep_time(nomic.store, read_until=nomic.clock())


@pytest.mark.parametrize("folder", ["Junk", "Junk Email", "[Gmail]/Spam"])
def test_check_finds_the_games_mail_in_the_spam_folder(nomic, mailbox, folder):
    with mailbox.client() as client:
        client.create_folder(folder)
    other = nomic.message("Rob", "Buy now", To="owner@example.org")
    mailbox.deliver(nomic.message("Rob", "hand"), other, folder=folder)
    assert f"The spam folder {folder!r} holds 1 message for the game" in nomic.cli("check")


def test_check_reads_only_the_end_of_a_huge_mailbox(make_nomic):
    with huge_mailbox() as settings:
        assert re.search(rf"{LIST_ID} +200\n", make_nomic(imap=settings).cli("check"))
