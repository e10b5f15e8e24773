"""The rows under a sheet's headings, with an account of every cell that is not used."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

from dealer.admin.sheets.grid import Cell, column_name
from dealer.admin.sheets.source import NAME, Field, Layout, Source, choose, heading_key
from rules.errors import Refusal
from rules.model.text import series

T = TypeVar("T")

NOTHING = ("", "-", "–", "—", "none")

_TOTAL = re.compile(r"(grand|sub)?totals?(points)?|sum|average")
# Three digits after a mark could be thousands or decimals, so those are not guessed at.
_WHOLE = re.compile(r"'?([+-]?\d{1,12})([.,](0{1,2}|0{4,}))?")
_FLOAT = re.compile(r"-?\d{1,12}\.\d{10,}|-?\d(\.\d+)?[eE]-\d\d")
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

    def pass_over_if_total(self, points: Field, earlier: list[int]) -> bool:
        """Leave out a row of totals: one that is labelled so, or that sums the `earlier` rows."""
        cells = list(self.table.grid.rows[self.number].values())
        is_total = any(_TOTAL.fullmatch(heading_key(it.text)) for it in self.peek(NAME) or cells)
        if len(earlier) > 1 and cells == self.peek(points):
            with suppress(Refusal):
                is_total |= [*map(points_in, cells)] == [sum(earlier)]
        for row in self.rows if is_total else ():
            self.table.pass_over(row, "is a total")
        return is_total


class Table:
    """A sheet that has a layout's headings."""

    def __init__(self, source: Source, layout: Layout) -> None:
        self.path = source.path
        self.grid, self._notes = choose(source, layout)
        self._head = [layout.top(self.grid)]  # The headings fill more rows if some are merged down.
        self.headings = self.grid.shown(self._head[0])  # by column
        known = {cell for cell in self.headings.values() if layout.field(cell)}
        while (row := self._head[-1] + 1) in self.grid.rows:
            below = self.grid.shown(row)
            if known.isdisjoint(below.values()):
                break
            self._head.append(row)
            self.headings |= {at: cell for at, cell in below.items() if layout.field(cell)}
        self.fields = {at: it for at, cell in self.headings.items() if (it := layout.field(cell))}
        self._check_for_rivals()
        self.used = set(self.headings.values())  # and those that a note names already
        self._passed_over: set[int] = set()
        self._body = self._find_body()

    def field_in(self, column: int) -> Field | None:
        """The field that a column gives, if any."""
        nearest = max((at for at in self.headings if at <= column), default=0)
        field = self.fields.get(nearest)
        return field if field and (nearest == column or field.runs_on) else None

    def read(self, take: Callable[[Record], None], *owners: Field, failure: str) -> list[str]:
        """Give each record to `take`, and return all that the user should be told.

        Rows are one record if their cells for the `owners` are the same merged ones. A Refusal
        names every faulty record.
        """
        faults = []
        for _, rows in groupby(self._body, lambda row: self._owner(row, owners)):
            record = Record(self, list(rows))
            try:
                for row in record.rows if self.grid.separator else ():
                    self._check_for_slips(row)
                take(record)
            except Refusal as fault:
                faults.append(f"Row {record.number}: {fault}")
        if faults:
            raise Refusal("\n  ".join([failure, *faults]))
        if self._passed_over.issuperset(self._body):
            raise Refusal("\n".join([f"{self.path} has headings but no players.", *self._notes]))
        return [*self._notes, *self._unused(), *self._unseen()]

    def pass_over(self, row: int, why: str) -> None:
        """Leave a row out, and say so."""
        cells = self.grid.rows[row].values()
        self.used.update(cells)
        self._passed_over.add(row)
        self._notes.append(f"Row {row} {why}, and is passed over: {_quoted(*cells)}.")

    def _check_for_rivals(self) -> None:
        """Refuse headings that compete for one field."""
        for field in dict.fromkeys(self.fields.values()):
            rivals = sorted({self.headings[at] for at in self.fields if self.fields[at] == field})
            # With a remark, as in "Cards (last nweek)", it may be no part of the same list.
            if len(rivals) > 1 and (not field.is_list or any("(" in cell.text for cell in rivals)):
                top, named = self._head[0], ", ".join(repr(cell.text) for cell in rivals)
                raise Refusal(f"Row {top}: more than one column gives the {field.name}: {named}.")

    def _find_body(self) -> list[int]:
        """The rows that may be players'. Repeats of the headings and ruled lines hold nothing."""
        body = []
        titles = {at: cell.text for at, cell in self.headings.items()}
        for row in sorted(self.grid.rows):
            texts = {at: cell.text for at, cell in self.grid.shown(row).items()}
            if row < self._head[0]:
                if not self.used.issuperset(self.grid.rows[row].values()):
                    self.pass_over(row, "is above the headings")
            elif row in self._head:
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
        rows = [*self._head, *self._body]
        cells = sorted(cell for row in rows for cell in self.grid.rows[row].values())
        in_use = {c.column for c in cells if c in self.used and c.row not in self._head}
        ignored, stray = {}, []
        for cell in (cell for cell in cells if cell not in self.used):
            heading = self.headings.get(cell.column)
            is_under_a_merge = self.grid.shown(cell.row).get(cell.column) != cell
            if heading and cell.column not in in_use and not is_under_a_merge:
                ignored[cell.column] = heading.text or column_name(cell.column)
            else:
                stray.append(f"{cell.name} ({_quoted(cell)})")
        if ignored:
            names = dict.fromkeys(ignored[column] for column in sorted(ignored))
            yield f"These columns are ignored: {', '.join(names)}."
        if stray:
            yield f"These cells are ignored: {', '.join(stray)}."

    def _unseen(self) -> Iterator[str]:
        """Notes on cells that were used though they are hidden or merged."""
        for at, field in self.fields.items():
            if any(at in hidden for hidden in self.grid.hidden_columns):
                yield f"Column {column_name(at)} is hidden, and is read for the {field.name}."
        for merge in self.grid.merges:
            rows = [row for row in self._body if row in merge.rows]
            if len(rows) > 1 and self.field_in(merge.columns[0]):
                name = f"{column_name(merge.columns[0])}{merge.rows[0]}"
                yield f"Cell {name} is merged, and counts for rows {rows[0]} to {rows[-1]}."

    def _check_for_slips(self, row: int) -> None:
        """Refuse a row of text that shows signs of a stray comma or quotation mark."""
        cells, last = self.grid.rows[row], max(self.headings)
        beyond = [cell for cell in cells.values() if cell.column > last]
        if beyond and not self.field_in(last + 1):
            raise Refusal(
                f"It has more cells than there are headings: {beyond[0].name} holds "
                f"{beyond[0].text!r}. Is a heading or a quotation mark missing, or is there a "
                "comma in a number?"
            )
        for at, cell in cells.items():
            field, after = self.fields.get(at), cells.get(at + 1)
            if field and field.is_number and after and self.grid.separator == ",":
                joined = f"{cell.text},{after.text}"
                is_split = _SPLIT_NUMBER.fullmatch(joined)
                if is_split and (beyond or not self._is_column_of_numbers(at + 1)):
                    raise Refusal(
                        f"Cells {cell.name} and {after.name} may be one number, {joined}. If so, "
                        f"write {joined.replace(',', '')}. If not, write {cell.text}.0 in "
                        f"{cell.name}."
                    )
            if not (field and field.runs_on) and _holds_a_row(cell, self.grid.separator):
                raise Refusal(
                    f"Cell {cell.name} seems to hold the next row too. Is a quotation mark "
                    "missing, or used for ditto? If not, put its text on one line."
                )

    def _is_column_of_numbers(self, column: int) -> bool:
        """Whether a column has a heading that is not ours, and a number in each of several rows."""
        if column not in self.headings or column in self.fields or len(self._body) < 2:
            return False
        cells = (self.grid.rows[row].get(column) for row in self._body)
        return all(cell and _NUMBER.fullmatch(cell.text) for cell in cells)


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


def _quoted(*cells: Cell) -> str:
    """The first few characters of some cells, for a note about them."""
    text = " ".join(", ".join(cell.text for cell in cells).split())
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def _holds_a_row(cell: Cell, separator: str) -> bool:
    """Whether a later line of the cell has as many separators as a row that a quote swallowed."""
    counts = [line.count(separator) for line in cell.untrimmed.split("\n")]
    return any(counts) and any(count >= cell.column - 1 for count in counts[1:])
