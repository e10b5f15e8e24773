"""A backup is whole, and after a restore nothing old is run or sent again unasked."""

import sqlite3
import threading
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice

import pytest

from dealer.admin import restore as restoring
from dealer.ledger import sqlite
from dealer.ledger.locks import daemon_lock
from dealer.play.store import GameWriter
from dealer.service.receiving import receive
from tests.service.durability.trading import TRUSTING_THE_LIST, offers
from tests.support.daemons import eventually, hand_over, serving
from tests.support.games import letters, mover, start_table
from tests.support.imap_server import imap_server
from tests.support.nomic import flat
from tests.support.samples import FORUM, free_port

REVEAL = "reveal Red AS, Blue AS"
ACES = {"Red AS", "Blue AS"}


def back_up(nomic):
    nomic.cli(f"backup {nomic.folder / 'backup.db'}")
    return nomic.folder / "backup.db"


def restore(nomic, backup, status=0):
    nomic.store.ledger.close()
    output = nomic.cli(f"restore {backup} --yes", status=status)
    nomic.restart()
    return output


def with_aces(nomic):
    nomic.grant("Rob", "Red AS, Blue AS")
    return nomic


def set_aside(nomic):
    listed = nomic.json("mail list")
    return [each["number"] for each in listed["messages"] if each["status"] == "aside"]


def sent(nomic):
    return {file.read_bytes() for file in nomic.config.game.maildir.glob("new/*")}


def damage(path, table_name):
    with closing(sqlite3.connect(path)) as connection:
        query = "SELECT rootpage FROM sqlite_master WHERE name = ?"
        [[page]] = connection.execute(query, [table_name])
        [[size]] = connection.execute("PRAGMA page_size")
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


def test_a_backup_taken_while_the_daemon_writes_is_sound(make_nomic):
    nomic = make_nomic(
        auth=TRUSTING_THE_LIST,
        listen={"protocol": "smtp", "host": "127.0.0.1", "port": free_port()},
    )
    posts = list(islice(offers(nomic), 20))
    backups = [nomic.folder / f"{number}.db" for number in range(3)]
    with serving(nomic):
        load = threading.Thread(target=lambda: [hand_over(nomic, raw) for raw in posts])
        load.start()
        for number, backup in enumerate(backups):
            eventually(lambda number=number: nomic.state.entry > 6 + 5 * number)
            nomic.cli(f"backup {backup}")
        load.join()
    for number, backup in enumerate(backups):
        restore(nomic, backup)
        assert nomic.state.entry > 7 + 5 * number
        assert "No faults" in nomic.cli("audit")
    assert len(nomic.json("mail list")["messages"]) == 20


def test_a_backup_is_one_private_file_and_overwrites_nothing(nomic):
    backup = back_up(nomic)
    content = backup.read_bytes()
    assert backup.stat().st_mode & 0o777 == 0o600
    assert "exists already" in nomic.cli(f"backup {backup}", status=1)
    assert "No such file" in nomic.cli(f"backup {nomic.folder / 'no/where/b.db'}", status=1)
    restore(nomic, backup)
    assert backup.read_bytes() == content
    assert list(nomic.folder.glob("*backup*")) == [backup]


def test_a_damaged_ledger_makes_no_backup(nomic):
    nomic.store.ledger.close()
    damage(nomic.config.game.ledger, "letter")
    assert "ledger.db is not a ledger, or is damaged" in nomic.cli(
        f"backup {nomic.folder / 'backup.db'}", status=1
    )
    assert not list(nomic.folder.glob("*backup*"))


def test_the_forum_is_told_the_last_seal_and_queued_letters_are_held(nomic):
    seal = with_aces(nomic).json("status")["seal"]
    output = restore(nomic, back_up(nomic))
    *held, notice = letters(nomic)
    assert "The last entry that survives is 7." in output
    assert (notice.recipient, notice.status) == (FORUM, "sent")
    assert f"entry 7, seal {seal}" in flat(notice.text)
    nomic.cli("mail retry")
    nomic.cli("serve --once")
    assert len(sent(nomic)) == 1
    nomic.cli(f"mail retry L{held[-1].id}")
    assert any(held[-1].message_id.encode() in raw for raw in sent(nomic))


def test_later_mail_is_rescued_and_runs_only_when_asked(nomic):
    backup = back_up(with_aces(nomic))
    nomic.deliver(raw := nomic.message("Rob", REVEAL))
    assert "Set aside so far: 1 message" in restore(nomic, backup)
    nomic.deliver(raw)
    assert (nomic.hand("Rob"), set_aside(nomic)) == (ACES, [1])
    nomic.cli("mail retry 1")
    assert (nomic.hand("Rob"), nomic.points("Rob")) == (set(), 11)
    assert "not set aside" in nomic.cli("mail retry 1", status=1)
    assert "No faults" in nomic.cli("audit")


def test_mail_that_was_waiting_in_the_backup_is_set_aside(nomic):
    receive(with_aces(nomic).store, nomic.message("Rob", REVEAL), "a test")
    restore(nomic, back_up(nomic))
    nomic.cli("serve --once")
    assert (nomic.hand("Rob"), set_aside(nomic)) == (ACES, [1])


def test_a_code_from_before_is_void(wary):
    code = with_aces(wary).write("Rob", REVEAL).code
    restore(wary, back_up(wary))
    assert "restored from a backup" in wary.write("Rob", f"confirm {code}").to("Rob").text
    assert wary.hand("Rob") == ACES


@pytest.mark.parametrize("lost", [True, False])
def test_mail_that_is_fetched_again_is_not_run_again(make_nomic, lost):
    with imap_server() as server:
        nomic = with_aces(make_nomic(imap=server.settings))
        backup = back_up(nomic)
        server.deliver(nomic.message("Rob", REVEAL))
        nomic.cli("serve --once")
        assert nomic.points("Rob") == 11
        nomic.store.ledger.close()
        if lost:
            nomic.config.game.ledger.unlink()
        restore(nomic, backup)
        if lost:
            nomic.cli("vouch --yes")
        later = datetime.now(UTC) + timedelta(seconds=2)
        server.deliver(nomic.message("Bob", "points"), arrived=later)
        nomic.cli("serve --once")
    assert (nomic.hand("Rob"), set_aside(nomic)) == (ACES, [1])
    answer, alert = letters(nomic)[-2:]
    assert (answer.recipient, alert.recipient) == ("bob@example.org", "orc@example.org")
    nomic.cli("mail retry 1")
    assert nomic.points("Rob") == 11


@pytest.mark.parametrize(
    ("harm", "rescued"),
    [
        (lambda path: path.unlink(), []),
        (lambda path: path.write_bytes(b""), []),
        (lambda path: path.write_bytes(b"rubbish" * 999), []),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), []),
        (lambda path: damage(path, "mail"), []),
        (lambda path: damage(path, "journal"), [1]),
    ],
    ids=["lost", "empty", "overwritten", "cut short", "mail damaged", "journal damaged"],
)
def test_a_lost_or_damaged_ledger_is_restored(nomic, harm, rescued):
    backup, ledger = back_up(with_aces(nomic)), nomic.config.game.ledger
    nomic.write("Rob", REVEAL)
    nomic.store.ledger.close()
    harm(ledger)
    remains = [ledger.read_bytes()] if ledger.exists() else []
    restore(nomic, backup)
    assert (nomic.hand("Rob"), set_aside(nomic)) == (ACES, rescued)
    assert [file.read_bytes() for file in nomic.folder.glob("*.replaced-*[0-9]")] == remains
    assert "No faults" in nomic.cli("audit")


def test_a_cancelled_offer_does_not_come_back_with_a_lost_ledger(nomic):
    with_aces(nomic).grant("Bob", "Red 7H")
    nomic.post("Rob", "trade with Bob: give Red AS for Red 7H")
    backup = back_up(nomic)
    nomic.write("Rob", "cancel trade with Bob")
    nomic.store.ledger.close()
    nomic.config.game.ledger.unlink()
    restore(nomic, backup)
    nomic.cli("vouch --yes")
    assert "a backup was restored" in nomic.letters().text
    nomic.post("Bob", "trade with Rob: give Red 7H for Red AS")
    assert nomic.hand("Rob") == ACES
    assert "No faults" in nomic.cli("audit")


@pytest.mark.parametrize(
    "harm", [lambda path: path.write_text("notes"), lambda path: damage(path, "letter")]
)
def test_a_bad_backup_replaces_nothing(nomic, harm):
    harm(backup := back_up(nomic))
    with_aces(nomic)
    assert "backup.db is not a ledger" in restore(nomic, backup, status=1)
    assert nomic.hand("Rob") == ACES


def test_a_restore_waits_until_nothing_else_has_the_ledger(nomic, monkeypatch):
    monkeypatch.setattr(sqlite, "BUSY_SECONDS", 0.05)
    backup = back_up(nomic)
    with daemon_lock(nomic.config):
        assert "A daemon is running" in restore(nomic, backup, status=75)
    with_aces(nomic)
    assert "another program" in nomic.cli(f"restore {backup} --yes", status=75)
    assert "Nothing was done" in nomic.cli(f"restore {backup}", status=1, typed="n\n")
    assert nomic.hand("Rob") == ACES


def test_nobody_is_timed_out_by_the_age_of_the_backup(nomic):
    number = start_table(nomic, "Rob", "Bob")
    waited_for, backup = mover(nomic, number), back_up(nomic)
    nomic.store.ledger.close()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            restoring, "GameWriter", partial(GameWriter, clock=lambda: nomic.clock() + timedelta(9))
        )
        restore(nomic, backup)
    nomic.wait(days=9)
    assert (mover(nomic, number), nomic.table(number).turn) == (waited_for, 1)
