"""In each kind of workbook, every cell that holds something is used or named. All are made up."""

import re
import subprocess
import sys
from zipfile import ZipFile

import openpyxl
import pytest

from tests.admin.workbooks import SAVERS, Date, Error, Link, Sheet, Unsaved

HEADINGS = ["Name", "Email", "Points", "Cards"]
ADA, BEN = ["Ada", "ada@example.org", 3, "Red AS"], ["Ben", "ben@example.org", 12, None]


@pytest.fixture
def game(make_nomic):
    return make_nomic(players=())


@pytest.fixture(params=SAVERS)
def save(request, tmp_path):
    def save(*sheets):
        SAVERS[request.param](file := tmp_path / f"book.{request.param}", sheets)
        return file

    return save


@pytest.fixture
def load(game, save):
    def load(*sheets, options="", status=0):
        said = game.cli(f"import {save(*sheets)} --yes {options}", status=status)
        assert bool(game.state.players) == (status == 0)
        return said

    return load


@pytest.mark.parametrize("column", range(4))
@pytest.mark.parametrize(("cell", "cause"), [(Error(), "#REF!"), (Unsaved(), "formula")])
def test_a_cell_with_no_value_is_refused_by_name(load, column, cell, cause):
    said = load(Sheet([HEADINGS, ADA, [*BEN[:column], cell, *BEN[column + 1 :]]]), status=1)
    assert f"Cell {'ABCD'[column]}3" in said
    assert cause in said


@pytest.mark.parametrize("cell", [Error(), Unsaved()])
def test_a_whole_row_of_them_is_not_taken_for_a_blank_one(load, cell):
    assert "Row 3: Cell A3" in load(Sheet([HEADINGS, ADA, [cell] * 4]), status=1)


def test_faults_in_an_ignored_column_do_no_harm(load):
    rows = [[*HEADINGS, "Joined"], [*ADA, Error()], [*BEN, Date(1e15)]]
    assert "columns are ignored: Joined" in load(Sheet(rows))


@pytest.mark.parametrize("days", [7, 1e15])
def test_a_date_is_not_points(load, days):
    assert "C2" in load(Sheet([HEADINGS, ["Ada", "ada@example.org", Date(days)]]), status=1)


def test_points_are_as_the_cell_shows_them(game, load):
    load(Sheet([HEADINGS, [*ADA[:2], 7.000000000000001], [*BEN[:2], None, "Red 2C"]]))
    assert (game.points("Ada"), game.points("Ben")) == (7, 0)


@pytest.mark.parametrize("merges", [[], ["D1:F1"]])
def test_cards_run_on_under_a_merged_or_blank_heading(game, load, merges):
    load(Sheet([HEADINGS, [*ADA, "Blue 2C", "Fish KD"]], merges))
    assert game.hand("Ada") == {"Red AS", "Blue 2C", "Fish KD"}


def test_other_cells_with_no_heading_are_named(load):
    said = load(Sheet([[None, *HEADINGS[:3]], [1, *ADA]]))
    assert "These cells are ignored: A2 ('1'), E2 ('Red AS')" in said


def test_a_value_merged_downward_counts_for_each_row(game, load):
    rows = [["Name", "Email", "Active"], [*ADA[:2], "no"], BEN[:2], ["Cy", "cy@example.org"]]
    assert "Cell C2 is merged" in load(Sheet(rows, ["C2:C3"]))
    assert [player.active for player in game.state.players.values()] == [False, False, True]


def test_rows_under_one_merged_name_are_one_player(game, load):
    load(Sheet([HEADINGS, ADA, [None, "ada@work.example", None, "Red 2C"]], ["A2:A3", "C2:C3"]))
    assert (game.points("Ada"), game.hand("Ada")) == (3, {"Red AS", "Red 2C"})


def test_headings_may_fill_two_rows(game, load):
    rows = [["Name", "Email", "Standing"], [None, None, "Points", "Cards"], ADA]
    load(Sheet(rows, ["A1:A2", "B1:B2", "C1:D1"]))
    assert (game.points("Ada"), game.hand("Ada")) == (3, {"Red AS"})


def test_a_hidden_row_is_passed_over_and_a_hidden_column_is_read(game, load):
    said = load(Sheet([HEADINGS, BEN, ADA], hidden_rows=[2], hidden_columns=[4]))
    assert "Row 2 is hidden, and is passed over: 'Ben" in said
    assert "Column D is hidden" in said
    assert (len(game.state.players), game.hand("Ada")) == (1, {"Red AS"})


def test_of_two_rosters_the_user_chooses(game, load):
    sheets = Sheet([HEADINGS, ADA], name="Old"), Sheet([HEADINGS, BEN], name="New")
    assert "'Old' and 'New'. Choose one with --sheet" in load(*sheets, status=1)
    assert "It has 'Old' and 'New'" in load(*sheets, options="--sheet Next", status=1)
    assert "Passed over: 'Old'" in load(*sheets, options="--sheet new")
    assert game.state.name(1) == "Ben"


def test_a_hidden_sheet_is_never_taken_for_the_roster(game, load):
    old = Sheet([HEADINGS, ADA], name="Old", is_hidden=True)
    said = load(Sheet([["Rules"]], name="Notes"), old, Sheet([HEADINGS, BEN]))
    assert "Passed over: 'Notes' and 'Old' (hidden)" in said
    assert game.state.name(1) == "Ben"


def test_a_row_of_totals_is_passed_over(game, load):
    said = load(Sheet([HEADINGS, ADA, BEN, ["Total", None, Unsaved()], [None, None, 15]]))
    assert ("Row 4 is a total" in said, "Row 5 is a total" in said) == (True, True)


@pytest.mark.parametrize("save", ["xlsx", "ods"], indirect=True)
def test_a_link_gives_the_address_unless_the_cell_shows_another(game, load):
    stale = Link("ada@example.org", "mailto:old@example.org")
    assert "a link to old@example.org" in load(Sheet([HEADINGS, ["Ada", stale]]), status=1)
    load(Sheet([HEADINGS, ["Ada", Link("Write to Ada", "mailto:ada%40example.org?subject=Hi")]]))
    assert game.letters().to("Ada")


def test_a_file_of_points_is_read_by_the_same_rules(nomic, save):
    def enter(sheet, status=0):
        return nomic.cli(f"points --changes {save(sheet)} --reason P1 --yes", status=status)

    assert "Cell B3" in enter(Sheet([["name", "points"], ["Rob", 5], ["Bob", Error()]]), status=1)
    rows = [["name", "change", "reason"], ["Rob", 5, "P2"], [None, None, "P3"], ["Bob"]]
    rows += [["Carol", 1], ["Total", 10]]
    said = enter(Sheet(rows, ["A2:A3", "B2:B4"], hidden_rows=[5]))
    assert [nomic.points(name) for name in ("Rob", "Bob", "Carol")] == [15, 15, 10]
    assert ("Row 5 is hidden" in said, "Row 6 is a total" in said) == (True, True)


def test_a_damaged_workbook_is_refused(game, save):
    file = save(Sheet([HEADINGS, ADA]))
    file.write_bytes(file.read_bytes()[:700])
    assert "cannot be read as a workbook" in game.cli(f"import {file} --yes", status=1)


@pytest.mark.parametrize(
    ("part", "content", "cause"),
    [
        ("xl/workbook.bin", "", "an .xlsb workbook, which is not read. Save it as CSV"),
        ("META-INF/manifest.xml", "<manifest:encryption-data/>", "has a password"),
        ("Index/Document.iwa", "", "not .xlsx or .ods"),
    ],
)
def test_an_archive_that_is_not_read_is_called_what_it_is(game, tmp_path, part, content, cause):
    with ZipFile(file := tmp_path / "book", "w") as archive:
        archive.writestr(part, content)
    assert cause in game.cli(f"import {file} --yes", status=1)


def test_an_encrypted_xlsx_is_said_to_have_a_password(game, tmp_path):
    (file := tmp_path / "b.xlsx").write_bytes(
        b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")
    )
    assert "has a password" in game.cli(f"import {file} --yes", status=1)


def test_an_encrypted_xls_is_said_to_have_a_password(game, tmp_path):
    SAVERS["xls"](file := tmp_path / "b.xls", [Sheet([HEADINGS, ADA])])
    # The record of the code page gives way to the one that announces encryption.
    file.write_bytes(file.read_bytes().replace(b"\x42\0\2\0\xb0\4", b"\x2f\0\2\0\0\0", 1))
    assert "has a password" in game.cli(f"import {file} --yes", status=1)


def test_a_strict_xlsx_is_read(game, tmp_path):
    SAVERS["xlsx"](tmp_path / "usual", [Sheet([HEADINGS, ADA])])
    usual = re.compile(rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006")
    with ZipFile(tmp_path / "usual") as source, ZipFile(file := tmp_path / "b.xlsx", "w") as strict:
        for part in source.namelist():
            strict.writestr(part, usual.sub(rb"purl.oclc.org/ooxml/\1", source.read(part)))
    game.cli(f"import {file} --yes")
    assert game.points("Ada") == 3


def test_a_chart_sheet_is_no_obstacle(game, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(HEADINGS)
    book.active.append(ADA)
    book.create_chartsheet("Chart", 0).add_chart(openpyxl.chart.BarChart())
    book.save(file := tmp_path / "book.xlsx")
    game.cli(f"import {file} --yes")
    assert game.points("Ada") == 3


def test_no_spreadsheet_library_is_loaded_until_a_workbook_is_read():
    program = "import sys, dealer.admin.spreadsheet; print({'openpyxl', 'xlrd'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
