"""What a sheet may tell of each player, and the headings under which it does."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dealer.admin.sheets.grid import Cell, Grid


class Field(NamedTuple):
    """Something that a sheet may tell of each player, such as eir points."""

    name: str
    headings: str  # a pattern for the `heading_key` of a column that gives it
    is_list: bool = False  # it may fill several columns
    is_number: bool = False
    runs_on: bool = False  # it also fills the columns after it that have no heading


NAME = Field("name", "names?|players?|playername|fullname")
POINTS = Field("points", "points?|score|pts", is_number=True)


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

    def top(self, grid: Grid) -> int:
        """The number of the first row that has all the needed headings, or else 0."""
        return next((row for row in sorted(grid.rows) if not self.lacking(grid.shown(row))), 0)


def heading_key(heading: str) -> str:
    """A heading without its case, its punctuation and any remark in brackets."""
    return re.sub(r"\(.*\)|[\W_]", "", heading.casefold())
