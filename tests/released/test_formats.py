"""Ledgers and disclosures of every format stay readable, and a newer one is left alone."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from dealer.admin import disclosure
from dealer.ledger import upgrade
from dealer.ledger.database import Ledger
from rules.engine import codec
from rules.engine.undo import Undone
from tests.support.games import entries, mover, trade

HERE = Path(__file__).parent
FORMATS = range(1, upgrade.current_format() + 1)
STEP = ["CREATE TABLE prize (name TEXT)", "INSERT INTO prize VALUES ('a hat')"]


def adopt(nomic, number):
    nomic.store.ledger.close()
    shutil.copyfile(HERE / f"format-{number}.db", nomic.config.game.ledger)
    nomic.restart()
    nomic.letters()
    return nomic


def query(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(statement).fetchall()


@pytest.mark.parametrize("number", FORMATS)
def test_a_kept_ledger_is_audited_and_played_on(nomic, number):
    assert "No faults" in adopt(nomic, number).cli("audit")
    assert not re.search(r"\. \([a-z ]+[:)]", nomic.cli("log"))
    nomic.grant("Rob", "Fish AS, Fish 2C")
    nomic.grant("Bob", "Fish KD")
    nomic.cli("points Rob --add 5 --reason prize")
    trade(nomic, "Rob", "Fish 2C", "Bob", "Fish KD")
    assert {"Fish AS", "Fish KD"} <= nomic.hand("Rob")
    turn = nomic.table(3).turn
    nomic.write(mover(nomic, 3), "attack draw pile\nattack discard")
    assert nomic.table(3).turn == turn + 1
    heading = "Player By this ministry Total" if number < 4 else "Player Cards received Points"
    assert heading in nomic.write("Rob", "report").text
    nomic.cli("nweek next")
    assert "No faults" in nomic.cli("audit")


@pytest.mark.parametrize("number", FORMATS)
def test_a_kept_ledger_ends_up_with_the_schema_of_a_new_one(nomic, number):
    def schema():
        rows = query(nomic.config.game.ledger, "SELECT name, sql FROM sqlite_master")
        return {name: "".join((sql or "").split()) for name, sql in rows}

    new = schema()
    adopt(nomic, number)
    assert schema() == new, "Add a step to upgrade.STEPS, and run tests/released/make.py."


def test_the_latest_kept_ledger_holds_every_tag(nomic):
    journal = entries(adopt(nomic, FORMATS[-1]))
    held = {type(part) for entry in journal for part in (entry.action, *entry.events)}
    retired = {Undone}  # Only an earlier release writes it, so an earlier ledger holds it.
    assert held | retired == {*codec.registered()}


@pytest.mark.parametrize("number", range(1, disclosure.FORMAT + 1))
def test_a_kept_disclosure_is_verified(nomic, number):
    assert "No faults" in nomic.cli(f"verify {HERE / f'disclosure-{number}.json'}")


@pytest.mark.parametrize("line", ["state", "audit", "serve --once", "deal Rob", "backup {}/b.db"])
def test_a_ledger_from_a_newer_release_is_refused_untouched(nomic, line):
    nomic.store.ledger.close()
    query(ledger := nomic.config.game.ledger, f"PRAGMA user_version = {FORMATS[-1] + 1}")
    before = {file: file.read_bytes() for file in nomic.folder.glob("*.db*")}
    assert "from a newer release" in nomic.cli(line.format(nomic.folder), status=1)
    assert {file: file.read_bytes() for file in nomic.folder.glob("*.db*")} == before
    assert ledger in before


def test_another_programs_database_is_refused(nomic, tmp_path):
    query(other := tmp_path / "other.db", STEP[0])
    assert "not a Dealer's ledger" in nomic.cli(f"restore {other} --yes", status=1)


@pytest.fixture
def old(nomic):
    """The path of a closed ledger, which a step will make an old one."""
    nomic.store.ledger.close()
    return nomic.config.game.ledger


def test_an_upgrade_keeps_a_copy_and_takes_each_step_once(nomic, old, monkeypatch):
    journal = query(old, "SELECT * FROM journal")
    monkeypatch.setattr(upgrade, "STEPS", [*upgrade.STEPS, STEP, []])
    for _ in range(2):
        assert "No faults" in nomic.cli("audit")
    assert upgrade.format_of(old) == FORMATS[-1] + 2
    assert query(old, "SELECT * FROM prize") == [("a hat",)]
    copy = old.with_name(f"ledger.db.format-{FORMATS[-1]}")
    assert upgrade.format_of(copy) == FORMATS[-1]
    assert query(old, "SELECT * FROM journal") == query(copy, "SELECT * FROM journal") == journal


def test_an_upgrade_that_fails_changes_nothing_and_can_be_tried_again(old, monkeypatch):
    steps = [*upgrade.STEPS, STEP, ["DELETE FROM journal"]]
    monkeypatch.setattr(upgrade, "STEPS", steps)
    with pytest.raises(sqlite3.IntegrityError, match="only ever appended to"):
        Ledger(old)
    assert upgrade.format_of(old) == FORMATS[-1]
    assert not query(old, "SELECT * FROM sqlite_master WHERE name = 'prize'")
    steps[-1] = []
    Ledger(old).close()
    assert query(old, "SELECT * FROM prize") == [("a hat",)]


def test_an_old_backup_is_upgraded_as_it_is_restored(nomic, old, monkeypatch, tmp_path):
    nomic.cli(f"backup {tmp_path / 'backup.db'}")
    monkeypatch.setattr(upgrade, "STEPS", [*upgrade.STEPS, STEP])
    nomic.cli(f"restore {tmp_path / 'backup.db'} --yes")
    assert query(old, "SELECT * FROM prize") == [("a hat",)]
    assert upgrade.format_of(tmp_path / "backup.db") == FORMATS[-1]
