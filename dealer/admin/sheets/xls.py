"""The cells of a workbook of Excel 97 to 2003."""

from io import StringIO
from typing import Any

import xlrd

from dealer.admin.sheets.grid import HAS_PASSWORD, IMPOSSIBLE_DATE, Grid, Merge
from rules.errors import Refusal


def grids(data: bytes) -> list[Grid]:
    """Each sheet that has cells."""
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise Refusal(HAS_PASSWORD) from None
        raise
    return [_grid(sheet) for sheet in book.sheets()]


def _grid(sheet: Any) -> Grid:
    """The cells of one sheet. xlrd counts rows and columns from 0."""
    grid = Grid(sheet.name, is_hidden=bool(sheet.visibility))
    for top, bottom, left, right in sheet.merged_cells:
        grid.merges.append(Merge(range(top + 1, bottom + 1), range(left + 1, right + 1)))
    grid.hidden_rows = _hidden(sheet.rowinfo_map)
    grid.hidden_columns = _hidden(sheet.colinfo_map)
    for row in range(sheet.nrows):
        for column, cell in enumerate(sheet.row(row)):
            link = sheet.hyperlink_map.get((row, column))
            value, flaw = _value_and_flaw(cell, sheet.book.datemode)
            grid.put(row + 1, column + 1, value, (link and link.url_or_path) or "", flaw)
    return grid


def _hidden(lines: dict[int, Any]) -> list[range]:
    return [range(at + 1, at + 2) for at, line in lines.items() if line.hidden]


def _value_and_flaw(cell: Any, datemode: int) -> tuple[object, str]:
    match cell.ctype:
        case xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value], ""
        case xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value), ""
        case xlrd.XL_CELL_DATE:
            try:
                return xlrd.xldate_as_datetime(cell.value, datemode), ""
            except OverflowError:
                return "", IMPOSSIBLE_DATE
        case xlrd.XL_CELL_TEXT if not cell.value:
            # Programs that do not calculate save every formula so.
            return "", "is a formula that shows nothing. Write its value in it, or clear it."
    return cell.value, ""
