"""Finding a sheet's row of headings, and what each column holds."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dealer.admin.sheets.grid import Cell, Grid
from rules.errors import Refusal


class Field(NamedTuple):
    """Something that a sheet may tell of each player, such as eir points."""

    name: str
    headings: str  # a pattern for the `heading_key` of a column that gives it
    is_list: bool = False  # it may fill several columns
    is_number: bool = False
    runs_on: bool = False  # it also fills the columns after it that have no heading


class Layout(NamedTuple):
    """The fields of one kind of sheet. It must have a column for one of each group in `needed`."""

    fields: Sequence[Field]
    needed: Sequence[Sequence[Field]]

    def field(self, heading: Cell) -> Field | None:
        """The field that a heading stands for, if any."""
        key = heading_key(heading.text)
        return next((each for each in self.fields if re.fullmatch(each.headings, key)), None)

    def lacking(self, row: dict[int, Cell]) -> list[str]:
        """The names of the needed fields that have no heading in this row."""
        found = set(map(self.field, row.values()))
        return [group[0].name for group in self.needed if found.isdisjoint(group)]


class Headings(NamedTuple):
    """A sheet's headings. They fill more than one row if some are merged downward."""

    rows: range
    cells: dict[int, Cell]  # by column
    fields: dict[int, Field]  # by column


def heading_key(heading: str) -> str:
    """A heading without its case, its punctuation and any remark in brackets."""
    return re.sub(r"\(.*\)|[\W_]", "", heading.casefold())


def first_row(grid: Grid, layout: Layout) -> int | None:
    """The number of the first row that has all the needed headings."""
    return next((row for row in sorted(grid.rows) if not layout.lacking(grid.shown(row))), None)


def read(grid: Grid, top: int, layout: Layout) -> Headings:
    """The headings that begin in row `top`. Refuses if two compete for one field."""
    cells = grid.shown(top)
    known = {cell for cell in cells.values() if layout.field(cell)}
    bottom = top
    while bottom + 1 in grid.rows and known.intersection(grid.shown(bottom + 1).values()):
        bottom += 1
        cells |= {at: cell for at, cell in grid.shown(bottom).items() if layout.field(cell)}
    fields = {at: field for at, cell in cells.items() if (field := layout.field(cell))}
    for field in dict.fromkeys(fields.values()):
        rivals = sorted({cells[at] for at in fields if fields[at] == field})
        # With a remark, as in "Cards (last nweek)", it may be no part of the same list.
        if len(rivals) > 1 and (not field.is_list or any("(" in cell.text for cell in rivals)):
            named = ", ".join(repr(cell.text) for cell in rivals)
            raise Refusal(f"Row {top}: more than one column gives the {field.name}: {named}.")
    return Headings(range(top, bottom + 1), cells, fields)
