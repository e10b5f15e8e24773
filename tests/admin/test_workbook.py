"""Which sheet of a workbook is read."""

from openpyxl import Workbook

from dealer.admin import spreadsheet


def test_a_hidden_sheet_is_never_taken_for_the_roster(nomic, tmp_path):
    book = Workbook()
    old, current = book.active, book.create_sheet()
    for sheet, points in ((old, 1), (current, 2)):
        sheet.append(["name", "address", "points"])
        sheet.append(["Zoë", "zoe@example.org", points])
    book.active, old.sheet_state = current, "hidden"
    book.save(file := tmp_path / "players.xlsx")
    assert [row.points for row in spreadsheet.read(file, nomic.state).rows] == [2]
