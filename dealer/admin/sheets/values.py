"""What both a roster and a file of points hold: names, points, and perhaps a row of totals."""

import re
from contextlib import suppress

from dealer.admin.sheets.grid import Cell
from dealer.admin.sheets.headings import Field, heading_key
from dealer.admin.sheets.table import Record
from rules.errors import Refusal

NAME = Field("name", "names?|players?|playername|fullname")
POINTS = Field("points", "points?|score|pts", is_number=True)
NOTHING = ("", "-", "–", "—", "none")

_TOTAL = re.compile(r"(grand|sub)?totals?(points)?|sum|average")
# Three digits after a mark could be thousands or decimals, so those are not guessed at.
_WHOLE = re.compile(r"'?([+-]?\d{1,12})([.,](0{1,2}|0{4,}))?")
_FLOAT = re.compile(r"-?\d{1,12}\.\d{10,}|-?\d(\.\d+)?[eE]-\d\d")


def points_in(cell: Cell) -> int:
    """The whole number in a cell."""
    if cell.text.casefold() in NOTHING:
        return 0
    digits = re.sub(r"(?<=\d)\s(?=\d{3}\b)", "", cell.text).replace("−", "-").replace("–", "-")
    if whole := _WHOLE.fullmatch(digits):
        return int(whole[1])
    # A formula's arithmetic leaves 7.000000000000001 in a cell that shows 7.
    if _FLOAT.fullmatch(digits) and (rounded := round(float(digits), 9)).is_integer():
        return int(rounded)
    raise Refusal(f"Write points as a whole number, in digits alone, not {cell.text!r}.")


def pass_over_if_total(record: Record, points: Field, earlier: list[int]) -> bool:
    """Leave out a row of totals: one that is labelled so, or that sums the `earlier` rows."""
    table = record.table
    labels = record.peek(NAME) or table.grid.rows[record.number].values()
    is_total = any(_TOTAL.fullmatch(heading_key(cell.text)) for cell in labels)
    if len(earlier) > 1 and list(table.grid.rows[record.number].values()) == record.peek(points):
        with suppress(Refusal):
            is_total = is_total or [*map(points_in, record.peek(points))] == [sum(earlier)]
    if is_total:
        for row in record.rows:
            table.pass_over(row, "is a total")
    return is_total
