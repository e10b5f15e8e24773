"""Opening a file, whatever its kind and name, and finding the sheet that has the right headings."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from dealer.admin.sheets.grid import HAS_PASSWORD, Cell, Grid
from dealer.files import LEGACY, decode
from rules.errors import Refusal
from rules.model.text import series

_ZIP, _COMPOUND = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_ENCRYPTED_XLSX = "EncryptedPackage".encode("utf-16-le")  # the name of its main stream
_SEPARATORS = ",;\t|"


class Source(NamedTuple):
    """A file, with what the user has said about it."""

    path: Path
    encoding: str | None = None
    sheet: str | None = None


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


def choose(source: Source, layout: Layout) -> tuple[Grid, list[str]]:
    """The one sheet that has the layout's headings, and what the user should know of the choice."""
    data = source.path.read_bytes()
    if data.startswith((_ZIP, _COMPOUND)):
        return _from_workbook(data, source, layout)
    if source.sheet:
        raise Refusal(f"{source.path} is text, and has no sheets. Leave out --sheet.")
    return _from_text(data, source, layout)


def _from_workbook(data: bytes, source: Source, layout: Layout) -> tuple[Grid, list[str]]:
    path = source.path
    try:
        grids = _sheets_in(data)
    except Refusal as why:
        raise Refusal(f"{path} {why}") from None
    except Exception as error:  # The libraries meet a damaged file with errors of every class.
        raise Refusal(f"{path} cannot be read as a workbook: {error}. Save it as CSV.") from None
    if not grids:
        raise Refusal(f"{path} has no sheet of cells that can be read. Save it as CSV.")
    candidates = [grid for grid in grids if not grid.is_hidden]
    if source.sheet:
        candidates = [grid for grid in grids if grid.name.casefold() == source.sheet.casefold()]
        if not candidates:
            raise Refusal(f"{path} has no sheet {source.sheet!r}. It has {_names(grids)}.")
    fitting = list(filter(layout.top, candidates))
    if len(fitting) > 1:
        raise Refusal(
            f"{path} has players in the sheets {_names(fitting)}. Choose one with --sheet NAME."
        )
    if not fitting:
        unread = [grid for grid in grids if grid.rows and grid not in candidates]
        also = f" Not searched: {_names(unread)}. Choose a sheet with --sheet NAME."
        raise Refusal(_no_headings(candidates, path, layout) + (also if unread else ""))
    [chosen] = fitting
    others = [grid for grid in grids if grid.rows and grid is not chosen]
    note = f"The sheet {chosen.name!r} is read. Passed over: {_names(others)}."
    return chosen, [note] if others else []


def _from_text(data: bytes, source: Source, layout: Layout) -> tuple[Grid, list[str]]:
    path, notes = source.path, []
    text, encoding = decode(data, source.encoding)
    if "\0" in text:
        raise Refusal(
            f"{path} is not text or a workbook. If it is UTF-16, give --encoding utf-16-le."
        )
    if text.upper().startswith(("BEGIN:VCARD", "DN: ")):
        raise Refusal(f"{path} holds contacts as vCard or LDIF. Export them as CSV.")
    if encoding == LEGACY and source.encoding:
        raise Refusal(f"{path} is not in the encoding {source.encoding}.")
    if encoding == LEGACY:
        notes.append(
            f"{path} is not Unicode, so it is read as Windows-1252. If a name looks wrong, give "
            "its --encoding, such as mac-roman or cp1250."
        )
    grids = []
    for separator in _SEPARATORS:
        grids.append(grid := _split_text(text, separator))
        if layout.top(grid):
            if grid.fault:
                raise Refusal(f"{path} cannot be read. {grid.fault}")
            return grid, notes
    raise Refusal(f"{_no_headings(grids, path, layout)} {grids[0].fault}".strip())


def _no_headings(grids: list[Grid], path: Path, layout: Layout) -> str:
    """Say what the likeliest row of headings lacks."""
    needed = [group[0].name for group in layout.needed]
    message = f"{path} has no row of headings with both {series(needed)} in it."
    for grid in grids:
        for row in sorted(grid.rows):
            if (lacking := layout.lacking(grid.shown(row))) != needed:
                return f"{message} Row {row} lacks only a column headed {lacking[0]!r}."
    return message


def _names(grids: list[Grid]) -> str:
    return series(f"{grid.name!r}{' (hidden)' if grid.is_hidden else ''}" for grid in grids)


def _sheets_in(data: bytes) -> list[Grid]:
    """A workbook's sheets. A refusal's text is the rest of a sentence about the file.

    Each kind's reader is imported only now, since some are slow.
    """
    if data.startswith(_COMPOUND):
        if _ENCRYPTED_XLSX in data:
            raise Refusal(HAS_PASSWORD)
        from dealer.admin.sheets import xls

        return xls.grids(data)
    with ZipFile(io.BytesIO(data)) as archive:
        parts = archive.namelist()
        if "xl/workbook.bin" in parts:
            raise Refusal("is an .xlsb workbook, which is not read. Save it as CSV or .xlsx.")
        if "[Content_Types].xml" in parts:
            from dealer.admin.sheets import xlsx

            return xlsx.grids(archive)
        if "META-INF/manifest.xml" not in parts:
            raise Refusal("is a zip archive, but not .xlsx or .ods. Save the sheet as CSV.")
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise Refusal(HAS_PASSWORD)
        from dealer.admin.sheets import ods

        return ods.grids(archive.read("content.xml"))


def _split_text(text: str, separator: str) -> Grid:
    """The text as this separator splits it, as far as the first row that cannot be read."""
    found = Grid(separator=separator)
    # DOS ends a file with \x1a. The blank line makes a quote that is left open span two lines.
    lines = [*io.StringIO(text.rstrip("\x1a")), "\n"]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    row, first_line = 1, 0
    try:
        for values in reader:
            # Within one line, a stray quote harms no other row, as in: "Ada" <ada@example.org>
            if len(spanned := lines[first_line : reader.line_num]) > 1:
                next(csv.reader(spanned, reader.dialect, strict=True))
            for column, value in enumerate(values, 1):
                found.put(row, column, value)
            row, first_line = row + 1, reader.line_num
    except csv.Error:
        found.fault = f"Row {row}: A quotation mark is opened, and is not closed where a cell ends."
    return found
