"""The snapshot saves time at start-up, and never changes what the game is."""

import sqlite3
from contextlib import closing

import pytest

from dealer.ledger import game_reader, journal
from dealer.ledger.journal import Head
from dealer.play.store import GameWriter
from rules.engine import codec, game
from rules.office.debts import is_owing


@pytest.fixture
def folded(monkeypatch):
    """The numbers of the entries that are folded from now on."""
    numbers = []

    def fold(state, entry, fold=game.fold):
        numbers.append(entry.number)
        return fold(state, entry)

    monkeypatch.setattr(game, "fold", fold)
    return numbers


@pytest.fixture
def file(nomic, monkeypatch):
    """The snapshot of a game in which Rob holds an Ace."""
    nomic.grant("Rob", "Red AS")
    monkeypatch.setattr(game_reader, "SNAPSHOT_EVERY", nomic.state.entry)
    start_up(nomic)
    return game_reader.snapshot_path(nomic.config.game.ledger)


def start_up(nomic):
    store = GameWriter(nomic.config)
    with closing(store.ledger):
        return store.state()


def test_every_state_of_a_long_game_comes_back_exactly_unless_a_draw_is_owed(long_game):
    state = Head().state
    with long_game.nomic.store.ledger.read_only() as session:
        entries = list(journal.entries(session))
    for entry in entries:
        state = game.fold(state, entry)
        body = codec.encode_state(state)
        assert body or is_owing(state), entry.number
        assert not body or repr(codec.decode_state(body)) == repr(state)


def test_start_up_folds_only_what_is_newer_than_the_snapshot(nomic, file, folded):
    nomic.grant("Bob", "Blue 2H")
    expected = nomic.state
    folded.clear()
    assert start_up(nomic) == expected
    assert folded == [expected.entry]


def test_only_its_owner_can_read_it(file):
    assert file.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "spoil",
    [lambda data: data.replace(b"Red AS", b"Red KS"), lambda data: data[:-9], lambda data: b""],
)
def test_one_that_is_altered_is_ignored_and_made_again(nomic, file, folded, spoil):
    sound = file.read_bytes()
    file.write_bytes(spoil(sound))
    assert start_up(nomic) == nomic.state
    assert folded[0] == 1
    assert file.read_bytes() == sound


def test_one_from_before_a_restore_is_not_taken_for_the_entry_that_now_has_its_number(nomic):
    nomic.cli(f"backup {nomic.folder / 'backup.db'}")
    nomic.grant("Rob", "Red AS")
    with nomic.store.ledger.read_only() as session:
        game_reader.save_snapshot(nomic.config.game.ledger, nomic.store.head(session))
    lost = nomic.state
    nomic.store.ledger.close()
    nomic.cli(f"restore {nomic.folder / 'backup.db'} --yes")
    restored = start_up(nomic)
    assert restored.entry == lost.entry
    assert not restored.holders


def test_one_that_other_code_made_is_ignored(nomic, file, folded, monkeypatch):
    monkeypatch.setattr(game_reader, "_RULES_CODE", b"a later release")
    start_up(nomic)
    assert folded[0] == 1


def test_the_audit_finds_an_altered_entry_that_the_snapshot_stands_for(nomic, file):
    with closing(sqlite3.connect(nomic.config.game.ledger)) as ledger, ledger:
        ledger.execute("DROP TRIGGER no_update")
        ledger.execute("UPDATE journal SET body = CAST(replace(body, 'Red AS', 'Red KS') AS BLOB)")
    assert start_up(nomic).hand(nomic.number("Rob")) == ("Red AS",)
    assert f"ntry {nomic.state.entry}" in nomic.cli("audit", status=1)


def test_a_game_goes_on_where_none_can_be_written(nomic, file):
    file.unlink()
    file.mkdir()
    assert start_up(nomic) == nomic.state


def test_it_holds_a_plug_in_s_state_and_does_not_hide_that_the_plug_in_is_gone(
    nomic, auction, file, folded
):
    nomic.enact('plugins = ["auction"]')
    nomic.write("Rob", "auction Red AS")
    file.unlink()
    expected = start_up(nomic)
    folded.clear()
    assert start_up(nomic) == expected
    assert not folded
    auction()
    assert "'auction', which is not installed" in nomic.cli("status", status=1)
