"""The rows under a sheet's headings, with an account of every cell that is not used."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

from dealer.admin.sheets import headings
from dealer.admin.sheets.grid import Cell, Grid, column_name
from dealer.admin.sheets.headings import Field, Headings, Layout
from dealer.admin.sheets.source import Source, choose
from rules.errors import Refusal
from rules.model.text import series

T = TypeVar("T")

_RULED_LINE = re.compile(r"[-=:+` ]{3,}")  # as Markdown has in and around a table
_SPLIT_NUMBER = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}(\.\d+)?")
_NUMBER = re.compile(r"[-+−]?[\d.]+")


@dataclass
class Record:
    """One row, or the rows that share a merged cell which says whose they are."""

    table: "Table"
    rows: list[int]

    @property
    def number(self) -> int:
        return self.rows[0]

    def peek(self, field: Field) -> list[Cell]:
        """The cells that give a field. They do not count as used."""
        shown = (item for row in self.rows for item in self.table.grid.shown(row).items())
        return list(dict.fromkeys(cell for at, cell in shown if self.table.field_in(at) == field))

    def cells(self, field: Field) -> list[Cell]:
        """Use the cells that give a field. Refuses one that has no sound value."""
        cells = self.peek(field)
        for cell in cells:
            if cell.flaw:
                raise Refusal(f"Cell {cell.name} {cell.flaw}")
        self.table.used.update(cells)
        return cells

    def read(self, field: Field, reader: Callable[[Cell], Iterable[T]]) -> list[T]:
        """All that `reader` finds in the cells of a field. A refusal names the cell."""
        values: list[T] = []
        for cell in self.cells(field):
            try:
                values += reader(cell)
            except Refusal as fault:
                raise Refusal(f"{fault} See cell {cell.name}.") from None
        return values

    def one(self, field: Field, reader: Callable[[Cell], T]) -> T | None:
        """What `reader` makes of the only cell of a field. None if there is no such cell."""
        if len(cells := self.peek(field)) > 1:
            names = series(cell.name for cell in cells)
            raise Refusal(f"Cells {names} each give the {field.name}. Keep one.")
        return next(iter(self.read(field, lambda cell: [reader(cell)])), None)

    def text(self, field: Field) -> str:
        """The text of a field, which is empty if the row or the sheet lacks it."""
        return self.one(field, lambda cell: cell.text) or ""


class Table:
    """A sheet that has a layout's headings."""

    def __init__(self, source: Source, layout: Layout) -> None:
        self.path = source.path
        self.grid, top, self._notes = choose(source, layout)
        self.headings = headings.read(self.grid, top, layout)
        self.used = set(self.headings.cells.values())  # and those that a note names already
        self._body = self._find_body()

    def has(self, field: Field) -> bool:
        """Whether a column gives this field."""
        return field in self.headings.fields.values()

    def field_in(self, column: int) -> Field | None:
        """The field that a column gives, if any."""
        nearest = max((at for at in self.headings.cells if at <= column), default=0)
        field = self.headings.fields.get(nearest)
        return field if field and (nearest == column or field.runs_on) else None

    def read(self, reader: Callable[[Record], T | None], *owners: Field, failure: str) -> list[T]:
        """What `reader` makes of each record, or a Refusal that names every faulty one.

        Rows are one record if their cells for the `owners` are the same merged ones.
        """
        results, faults = [], []
        for _, rows in groupby(self._body, lambda row: self._owner(row, owners)):
            record = Record(self, list(rows))
            try:
                for row in record.rows:
                    _check_for_slips(self.grid, self.headings, row, self._body)
                if (result := reader(record)) is not None:
                    results.append(result)
            except Refusal as fault:
                faults.append(f"Row {record.number}: {fault}")
        if faults:
            raise Refusal("\n  ".join([failure, *faults]))
        if not results:
            raise Refusal("\n".join([f"{self.path} has headings but no players.", *self._notes]))
        return results

    def pass_over(self, row: int, why: str) -> None:
        """Leave a row out, and say so."""
        cells = self.grid.rows[row].values()
        self.used.update(cells)
        self._notes.append(f"Row {row} {why}, and is passed over: {_quoted(*cells)}.")

    def notes(self) -> list[str]:
        """All that the user should be told, once the rows have been read."""
        return [*self._notes, *self._unused(), *self._unseen()]

    def _find_body(self) -> list[int]:
        """The rows that may be players'. Repeats of the headings and ruled lines hold nothing."""
        body = []
        titles = {at: cell.text for at, cell in self.headings.cells.items()}
        for row in sorted(self.grid.rows):
            texts = {at: cell.text for at, cell in self.grid.shown(row).items()}
            if row < self.headings.rows[0]:
                if not self.used.issuperset(self.grid.rows[row].values()):
                    self.pass_over(row, "is above the headings")
            elif row in self.headings.rows:
                continue
            elif texts == titles or _RULED_LINE.fullmatch("".join(texts.values())):
                self.used.update(self.grid.shown(row).values())
            elif any(row in hidden for hidden in self.grid.hidden_rows):
                self.pass_over(row, "is hidden")
            else:
                body.append(row)
        return body

    def _owner(self, row: int, owners: tuple[Field, ...]) -> object:
        cells = [Record(self, [row]).peek(field) for field in owners]
        return cells if all(cells) else row

    def _unused(self) -> Iterator[str]:
        """Name each cell that nothing has used, or its column if all of that is ignored."""
        rows = [*self.headings.rows, *self._body]
        cells = sorted(cell for row in rows for cell in self.grid.rows[row].values())
        in_use = {c.column for c in cells if c in self.used and c.row not in self.headings.rows}
        ignored, stray = {}, []
        for cell in cells:
            if cell in self.used:
                continue
            heading = self.headings.cells.get(cell.column)
            if heading and cell.column not in in_use and not self._is_hidden_by_merge(cell):
                ignored[cell.column] = heading.text or column_name(cell.column)
            else:
                stray.append(f"{cell.name} ({_quoted(cell)})")
        if ignored:
            names = dict.fromkeys(ignored[column] for column in sorted(ignored))
            yield f"These columns are ignored: {', '.join(names)}."
        if stray:
            yield f"These cells are ignored: {', '.join(stray)}."

    def _is_hidden_by_merge(self, cell: Cell) -> bool:
        return self.grid.shown(cell.row).get(cell.column) != cell

    def _unseen(self) -> Iterator[str]:
        """Notes on cells that were used though they are hidden or merged."""
        for at, field in self.headings.fields.items():
            if any(at in hidden for hidden in self.grid.hidden_columns):
                yield f"Column {column_name(at)} is hidden, and is read for the {field.name}."
        for merge in self.grid.merges:
            rows = [row for row in self._body if row in merge.rows]
            if len(rows) > 1 and self.field_in(merge.columns[0]):
                name = f"{column_name(merge.columns[0])}{merge.rows[0]}"
                yield f"Cell {name} is merged, and counts for rows {rows[0]} to {rows[-1]}."


def _quoted(*cells: Cell) -> str:
    """The first few characters of some cells, for a note about them."""
    text = " ".join(", ".join(cell.text for cell in cells).split())
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def _check_for_slips(grid: Grid, headings: Headings, row: int, body: list[int]) -> None:
    """Refuse a row that shows signs of a slip. `body` has all the rows under the headings."""
    if not grid.separator:
        return
    cells, last = grid.rows[row], max(headings.cells)
    beyond = [cell for cell in cells.values() if cell.column > last]
    if beyond and not (last in headings.fields and headings.fields[last].runs_on):
        raise Refusal(
            f"It has more cells than there are headings: {beyond[0].name} holds "
            f"{beyond[0].text!r}. Is a heading or a quotation mark missing, or is there a comma "
            "in a number?"
        )
    for at, cell in cells.items():
        field, after = headings.fields.get(at), cells.get(at + 1)
        if field and field.is_number and after and grid.separator == ",":
            joined = f"{cell.text},{after.text}"
            if _SPLIT_NUMBER.fullmatch(joined) and (
                beyond or not _is_column_of_numbers(grid, headings, at + 1, body)
            ):
                raise Refusal(
                    f"Cells {cell.name} and {after.name} may be one number, {joined}. If so, write "
                    f"{joined.replace(',', '')}. If not, write {cell.text}.0 in {cell.name}."
                )
        if not (field and field.runs_on) and _holds_a_row(cell, grid.separator):
            raise Refusal(
                f"Cell {cell.name} seems to hold the next row too. Is a quotation mark missing, or "
                "used for ditto? If not, put its text on one line."
            )


def _is_column_of_numbers(grid: Grid, headings: Headings, column: int, body: list[int]) -> bool:
    """Whether a column has a heading that is none of ours, and a number in each of several rows."""
    if column not in headings.cells or column in headings.fields or len(body) < 2:
        return False
    cells = (grid.rows[row].get(column) for row in body)
    return all(cell and _NUMBER.fullmatch(cell.text) for cell in cells)


def _holds_a_row(cell: Cell, separator: str) -> bool:
    """Whether a later line of the cell has as many separators as a row that a quote swallowed."""
    counts = [line.count(separator) for line in cell.untrimmed.split("\n")]
    return any(counts) and any(count >= cell.column - 1 for count in counts[1:])
