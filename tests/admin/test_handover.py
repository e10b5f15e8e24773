"""A game goes on at its new host, and a roster comes from any workbook."""

import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P
from openpyxl import Workbook

from tests.support.games import mover, start_table, take_turn


@pytest.fixture
def old(nomic):
    """A game with an amendment, a pending one and a running table, which has been handed over."""
    nomic.amend(trading={"fee": 2})
    nomic.enact("hand_limit = 4", "--at-nweek 9")
    nomic.write("Carol", "These words are for Orc's eyes alone.")
    take_turn(nomic, start_table(nomic, "Rob", "Bob"))
    nomic.cli(f"handover {nomic.folder}/next --yes")
    nomic.letters()
    return nomic


@pytest.fixture
def new(make_nomic):
    return make_nomic(players=())


def test_the_game_goes_on_and_nobody_is_new(old, new):
    assert not new.state.players  # As a running daemon would, it has read the journal so far.
    new.cli(f"import {old.folder}/next --yes")
    new.cli("minister appoint Carol")
    new.cli("report --send")
    sent = " ".join(file.read_text() for file in new.folder.glob("sent/new/*"))
    assert "has a new host" in sent
    assert not [word for word in ("Welcome", "joined the game", "were amended") if word in sent]
    assert new.letters().to(mover(new, 1))
    for kept in ("ruleset", "pending", "points", "players", "nweek"):
        assert getattr(new.state, kept) == getattr(old.state, kept)
    assert new.table().hands == old.table().hands
    take_turn(new, 1)
    assert new.table().turn == old.table().turn + 1
    assert "No faults" in new.cli(f"audit --against {old.folder}/sent")


def test_play_stops_at_the_old_host_and_its_mail_stays_there(old):
    before = old.state
    assert "handed over" in old.write(mover(old, 1), "attack resign").text
    old.wait(days=20)
    for line in ("points Rob --add 1 --reason x", "minister appoint Orc"):
        assert "handed over" in old.cli(line, status=1)
    assert old.state == before
    assert b"eyes alone" not in (old.folder / "next/game.db").read_bytes()
    assert sorted(file.name for file in (old.folder / "next").glob("game*")) == ["game.db"]


def test_a_handover_never_replaces_a_game_and_a_backup_is_no_handover(old, new, tmp_path):
    assert "has players already" in old.cli(f"import {old.folder}/next --yes", status=1)
    assert "There is no" in new.cli(f"import {tmp_path} --yes", status=1)
    old.cli(f"backup {tmp_path}/game.db")
    assert "not from a handover" in new.cli(f"import {tmp_path} --yes", status=1)


def test_a_roster_that_was_edited_is_imported_as_it_stands(old, new):
    roster = old.folder / "next/roster.csv"
    roster.write_text(roster.read_text().replace("Carol", "Caroline"))
    new.cli(f"import {roster} --yes")
    assert new.points("Caroline") == 10


ROWS = [
    ["The players"],
    [],
    ["Name", "E-mail", "Points", "Cards"],
    ["Zoë", "z@example.org", 12, "Red AS"],
]


def as_xlsx(path, rows):
    book = Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(path)


def as_ods(path, rows):
    book, sheet = OpenDocumentSpreadsheet(), Table(name="Players")
    for values in rows:
        sheet.addElement(row := TableRow())
        for value in values or [""]:
            number = {"valuetype": "float", "value": value}
            row.addElement(
                cell := TableCell(**number if isinstance(value, int) else {"valuetype": "string"})
            )
            cell.addElement(P(text=str(value)))
    book.spreadsheet.addElement(sheet)
    book.save(path)


@pytest.mark.parametrize(("name", "save"), [("r.xlsx", as_xlsx), ("r.ods", as_ods)])
def test_a_workbook_is_read_and_its_faults_are_named(new, tmp_path, name, save):
    save(file := tmp_path / name, [*ROWS, ["Bob", "nowhere"]])
    assert "Row 5: 'Bob' has no mail address" in new.cli(f"import {file} --yes", status=1)
    file.write_bytes(file.read_bytes()[:300])
    assert "cannot be read as a workbook" in new.cli(f"import {file} --yes", status=1)
    save(file, ROWS)
    new.cli(f"import {file} --yes")
    assert (new.points("Zoë"), new.hand("Zoë")) == (12, {"Red AS"})


@pytest.mark.parametrize("text", ["hand", "reveal Red AS, Blue AS", "attack show"])
def test_the_old_host_says_only_that_the_game_has_left(nomic, text):
    start_table(nomic, "Rob", "Bob")
    nomic.cli(f"handover {nomic.folder}/next --yes")
    nomic.letters()
    [letter] = nomic.write("Rob", text)
    assert "handed over" in letter.text and "no Dealer" not in letter.text and not letter.occasion
