"""When the ledger cannot be written, the sender is asked to try again and nothing is half done."""

import smtplib
import sqlite3
from contextlib import closing, contextmanager
from itertools import count

import pytest
from click.testing import CliRunner

from dealer.cli import main
from dealer.errors import TryLater
from dealer.ledger import sqlite
from dealer.service import worker
from dealer.service.daemon import Daemon
from dealer.service.receiving import receive
from tests.service.durability.trading import assert_all_sent, assert_traded, is_quiet, offers
from tests.support.daemons import eventually, hand_over

BULK = b"\r\n" + b"> A long thread is quoted here.\r\n" * 400


@contextmanager
def full(nomic, spare_pages=0):
    connect = sqlite.connect
    with closing(connect(nomic.config.game.ledger)) as connection:
        connection.execute("VACUUM")
        [[pages]] = connection.execute("PRAGMA page_count")

    def limited(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute(f"PRAGMA max_page_count = {pages + spare_pages}")
        return connection

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sqlite, "connect", limited)
        nomic.restart()
        yield
    nomic.restart()


@contextmanager
def locked(nomic):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sqlite, "BUSY_SECONDS", 0.05)
        nomic.restart()
        with closing(sqlite.connect(nomic.config.game.ledger)) as other:
            other.execute("BEGIN IMMEDIATE")
            yield
    nomic.restart()


either_trouble = pytest.mark.parametrize("trouble", [full, locked])


def dump(nomic):
    with closing(sqlite3.connect(nomic.config.game.ledger)) as connection:
        return list(connection.iterdump())


def half_way(nomic):
    """Makes the first offer, and returns the one that settles the Trade."""
    posts = offers(nomic)
    nomic.deliver(next(posts))
    return next(posts) + BULK


@either_trouble
def test_the_listener_answers_451_and_takes_the_message_later(make_traders, trouble):
    nomic = make_traders()
    settling = half_way(nomic)
    nomic.cli("mail retry")
    before = dump(nomic)
    refusal = pytest.raises(smtplib.SMTPDataError)
    with trouble(nomic), Daemon(nomic.store).running(), refusal as refused:
        hand_over(nomic, settling)
    assert refused.value.smtp_code == 451
    assert dump(nomic) == before

    with Daemon(nomic.store).running():
        hand_over(nomic, settling)
        eventually(lambda: is_quiet(nomic))
    assert_traded(nomic, 1)


@either_trouble
@pytest.mark.parametrize("line", ["ingest -", "deal --all --count 60 --yes"])
def test_a_command_exits_75_and_changes_nothing(make_traders, trouble, line):
    nomic = make_traders()
    settling = half_way(nomic)
    before = dump(nomic)
    with trouble(nomic):
        assert "Nothing was done" in nomic.cli(line, status=75, typed=settling)
    assert dump(nomic) == before


@either_trouble
def test_acknowledged_mail_waits_and_is_not_set_aside(make_traders, trouble):
    nomic = make_traders()
    receive(nomic.store, half_way(nomic), "a test")
    before = dump(nomic)
    with trouble(nomic):
        with pytest.raises(TryLater):
            worker.act_on_all(nomic.store)
        assert nomic.hand("Rob") == {"Red AS"}
    assert dump(nomic) == before
    worker.act_on_all(nomic.store)
    assert_traded(nomic, 1)


def test_a_trade_is_all_or_nothing_wherever_the_disk_runs_out(make_traders, sink):
    for spare_pages in count():
        nomic = make_traders()
        settling = half_way(nomic)
        nomic.cli("mail retry")
        sink.letters.clear()
        with full(nomic, spare_pages):
            arguments = ["--config", str(nomic.config_path), "ingest", "-"]
            if not (status := CliRunner().invoke(main, arguments, input=settling).exit_code):
                break
        assert status == 75
        assert (nomic.hand("Rob"), nomic.points("Rob"), nomic.letters()) == ({"Red AS"}, 1000, [])
        nomic.cli("ingest -", typed=settling)
        assert_traded(nomic, 1)
        assert_all_sent(nomic.letters(), sink)
    assert spare_pages > 3
    assert_traded(nomic, 1)
