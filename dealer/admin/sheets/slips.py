"""Slips in a text file that put a value in the wrong cell: a stray separator or quotation mark."""

import re

from dealer.admin.sheets.grid import Cell, Grid
from dealer.admin.sheets.headings import Headings
from rules.errors import Refusal

_SPLIT_NUMBER = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}(\.\d+)?")
_NUMBER = re.compile(r"[-+−]?[\d.]+")


def check(grid: Grid, headings: Headings, row: int, body: list[int]) -> None:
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
                f"Cell {cell.name} seems to hold the next row too. Is a quotation mark missing? "
                "If not, put its text on one line."
            )


def _is_column_of_numbers(grid: Grid, headings: Headings, column: int, body: list[int]) -> bool:
    """Whether a column has a heading that is none of ours, and a number in each of several rows."""
    if column not in headings.cells or column in headings.fields or len(body) < 2:
        return False
    cells = (grid.rows[row].get(column) for row in body)
    return all(cell and _NUMBER.fullmatch(cell.text) for cell in cells)


def _holds_a_row(cell: Cell, separator: str) -> bool:
    """Whether a later line of the cell has as many separators as a row that a quote swallowed."""
    needed = max(cell.column - 1, 1)
    return any(line.count(separator) >= needed for line in cell.text.split("\n")[1:])
