"""A command that gets SIGTERM while it copies the ledger leaves no part of the copy behind."""

import shutil
import signal
from pathlib import Path

import pytest

from dealer import files

FORMAT_1 = Path(__file__).parents[1] / "released/format-1.db"


@pytest.fixture
def stopped(nomic, monkeypatch):
    """Runs a command, stops it before its copy has a name, and returns the hidden files."""

    def run(line):
        with monkeypatch.context() as patch:
            patch.setattr(files, "_flush", lambda _: signal.raise_signal(signal.SIGTERM))
            nomic.cli(line, status=75)
        return list(nomic.folder.rglob(".*"))

    return run


def test_a_backup(nomic, stopped):
    assert not stopped(f"backup {nomic.folder / 'backup.db'}")
    assert not (nomic.folder / "backup.db").exists()


def test_the_backup_that_the_daemon_makes_before_an_upgrade(nomic, stopped):
    nomic.store.ledger.close()
    shutil.copy(FORMAT_1, nomic.config.game.ledger)
    assert not stopped("serve")
    assert "No faults" in nomic.cli("audit")
