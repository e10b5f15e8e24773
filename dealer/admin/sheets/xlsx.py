"""The cells of an Excel workbook."""

import re
import warnings
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from dealer.admin.sheets.grid import IMPOSSIBLE_DATE, NO_SAVED_VALUE, Grid, Merge, link_in

# openpyxl does not know the namespaces of "Strict Open XML".
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument|drawingml)/")
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/"


def grids(archive: ZipFile) -> list[Grid]:
    """Each sheet that has cells."""
    with ZipFile(file := BytesIO(), "w") as usual:
        for part in archive.namelist():
            usual.writestr(part, _STRICT.sub(_USUAL, archive.read(part)))
    # openpyxl gives formulas or their values, not both. Only `read_only` sees under a merge.
    with warnings.catch_warnings(action="ignore"):
        written = load_workbook(file)
        saved = load_workbook(file, data_only=True, read_only=True)
        return [_grid(sheet, saved[sheet.title]) for sheet in written.worksheets]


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
            link = source.hyperlink.target if source.hyperlink else link_in(str(source.value))
            grid.put(row, column, value, link or "", _flaw(source, cell))
    return grid


def _flaw(written: Any, saved: Any) -> str:
    # A formula whose saved value is empty text has the type "str".
    if written.data_type == "f" and saved.value is None and saved.data_type != "str":
        return NO_SAVED_VALUE
    # openpyxl puts this error in place of a date that is out of range.
    if saved.value == "#VALUE!" and re.search("yy|dd", saved.number_format, re.IGNORECASE):
        return IMPOSSIBLE_DATE
    return ""
