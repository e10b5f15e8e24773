"""A record that is not as it was written is never built on, published or backed up."""

import pytest

from dealer.ledger import sqlite
from rules.office.by_hand import Adjust
from tests.support.forging import tamper

FLIP = "UPDATE journal SET body = CAST(replace(body, ':5', ':7') AS BLOB) WHERE number = 7"


@pytest.fixture(params=["folded", "behind a snapshot"])
def damaged(request, nomic):
    nomic.act(Adjust(2, 5, "a prize"))
    nomic.cli(f"backup {nomic.folder}/sound.db")
    nomic.act(*[Adjust(3, 1, "a prize")] * (1 if request.param == "folded" else 1000))
    nomic.cli("status")
    tamper(nomic, FLIP)
    return nomic


def test_every_door_names_the_entry_and_the_remedy(damaged):
    backup = damaged.folder / "backup.db"
    for line in ("status", "report", "report --send", "nweek next", f"backup {backup}"):
        output = damaged.cli(line, status=1)
        assert "damaged at entry 7" in output and "dealer restore" in output
    assert not backup.exists()


def test_the_minister_is_written_to_once_and_a_restore_mends_it(damaged):
    for _ in range(2):
        damaged.cli("serve --once", status=1)
    [letter] = letters = damaged.letters().to("Orc")
    assert "damaged at entry 7" in letters.text and letter.status == "sent"
    damaged.store.ledger.close()
    damaged.cli(f"restore {damaged.folder}/sound.db --yes")
    damaged.restart()
    assert damaged.points("Rob") == 15


def test_a_damaged_secret_deals_nothing(nomic):
    tamper(nomic, "UPDATE secret SET secret = randomblob(32)")
    assert "secret in the ledger is missing or damaged" in nomic.cli("deal Rob", status=1)


def test_only_a_checkpoint_that_holds_the_write_lock_is_made_and_it_keeps_the_log_short(
    nomic, monkeypatch
):
    with sqlite.opened(path := nomic.config.game.ledger) as connection:
        assert connection.execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)
        assert connection.execute("PRAGMA fullfsync").fetchone() == (1,)
    monkeypatch.setattr(sqlite, "LOG_BYTES", 0)
    for _ in range(3):
        nomic.act(Adjust(2, 1, "a prize"))
    before = sqlite.log_of(path).stat().st_size
    for _ in range(30):
        nomic.act(Adjust(2, 1, "a prize"))
    assert sqlite.log_of(path).stat().st_size < 2 * before
