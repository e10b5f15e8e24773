"""Which sheet of a workbook is read, and what is done about a cell with no value."""

import pytest
from openpyxl import Workbook

from dealer.admin import spreadsheet
from rules.errors import Refusal


def test_a_hidden_sheet_is_never_taken_for_the_roster(nomic, tmp_path):
    book = Workbook()
    old, current = book.active, book.create_sheet()
    for sheet, points in ((old, 1), (current, 2)):
        sheet.append(["name", "address", "points"])
        sheet.append(["Zoë", "zoe@example.org", points])
    book.active, old.sheet_state = current, "hidden"
    book.save(file := tmp_path / "players.xlsx")
    assert [row.points for row in spreadsheet.read(file, nomic.state).rows] == [2]


def saved(folder, *rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(folder / "sheet.xlsx")
    return folder / "sheet.xlsx"


@pytest.mark.parametrize("cell", ["#REF!", "#DIV/0!", "=A9+1", None])
@pytest.mark.parametrize(("before", "name"), [(0, "C3"), (26, "AC3")])
def test_points_with_no_value_are_refused_by_the_name_of_their_cell(nomic, cell, before, name):
    rows = ["name", "address", "points"], ["Zoë", "z@example.org", 0], ["Al", "a@example.org", cell]
    file = saved(nomic.folder, *([None] * before + row for row in rows))
    with pytest.raises(Refusal) as refusal:
        spreadsheet.read(file, nomic.state)
    [_, fault] = str(refusal.value).splitlines()
    assert f"Cell {name} is empty, or shows an error" in fault


@pytest.mark.parametrize("option", ["--changes", "--totals"])
def test_an_error_in_a_scoresheet_stops_all_of_it(nomic, option):
    file = saved(nomic.folder, ["name", "points"], ["Rob", 5], ["Bob", "#N/A"])
    assert "Cell B3" in nomic.cli(f"points {option} {file} --reason P1 --yes", status=1)
    assert (nomic.points("Rob"), nomic.points("Bob")) == (10, 10)


def test_a_workbook_needs_no_column_of_points(nomic):
    file = saved(nomic.folder, ["name", "address"], ["Zoë", "zoe@example.org"])
    assert [row.points for row in spreadsheet.read(file, nomic.state).rows] == [0]
