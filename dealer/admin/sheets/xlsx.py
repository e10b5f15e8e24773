"""The cells of an Excel workbook."""

import re
import warnings
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from dealer.admin.sheets.grid import IMPOSSIBLE_DATE, NO_SAVED_VALUE, Grid, Merge, link_in


def grids(data: bytes) -> list[Grid]:
    """Each sheet that has cells."""
    data = _in_usual_namespaces(data)
    # openpyxl gives formulas or their values, not both. Only `read_only` sees under a merge.
    with warnings.catch_warnings(action="ignore"):
        written = load_workbook(BytesIO(data))
        saved = load_workbook(BytesIO(data), data_only=True, read_only=True)
        return [_grid(sheet, saved[sheet.title]) for sheet in written.worksheets]


def _in_usual_namespaces(data: bytes) -> bytes:
    """The file with the namespaces of "Strict Open XML" changed to those that openpyxl knows."""
    strict = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument|drawingml)/")
    usual = rb"http://schemas.openxmlformats.org/\1/2006/"
    with ZipFile(BytesIO(data)) as source, ZipFile(output := BytesIO(), "w") as target:
        for part in source.namelist():
            target.writestr(part, strict.sub(usual, source.read(part)))
    return output.getvalue()


def _grid(written: Any, saved: Any) -> Grid:
    grid = Grid(written.title, is_hidden=written.sheet_state != "visible")
    for block in written.merged_cells.ranges:
        rows = range(block.min_row, block.max_row + 1)
        grid.merges.append(Merge(rows, range(block.min_col, block.max_col + 1)))
    for number, row in written.row_dimensions.items():
        if row.hidden or row.height == 0:
            grid.hidden_rows.append(range(number, number + 1))
    for columns in written.column_dimensions.values():
        if columns.hidden:
            grid.hidden_columns.append(range(columns.min, columns.max + 1))
    saved.reset_dimensions()  # Some programs record a size that leaves cells out.
    for row, cells in enumerate(saved.iter_rows(), 1):
        for column, cell in enumerate(cells, 1):
            source = written.cell(row, column)
            value = unescape(cell.value) if isinstance(cell.value, str) else cell.value
            grid.put(row, column, value, _link(source), _flaw(source, cell))
    return grid


def _link(written: Any) -> str:
    if written.hyperlink:
        return str(written.hyperlink.target or "")
    return link_in(str(written.value))


def _flaw(written: Any, saved: Any) -> str:
    # A formula whose saved value is empty text has the type "str".
    if written.data_type == "f" and saved.value is None and saved.data_type != "str":
        return NO_SAVED_VALUE
    # openpyxl puts this error in place of a date that is out of range.
    if saved.value == "#VALUE!" and re.search("yy|dd", saved.number_format, re.IGNORECASE):
        return IMPOSSIBLE_DATE
    return ""
