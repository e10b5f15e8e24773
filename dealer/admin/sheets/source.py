"""Opening a file, whatever its kind and name, and choosing the sheet in it that is to be read."""

import csv
import io
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from dealer.admin.sheets import headings
from dealer.admin.sheets.grid import Grid
from dealer.admin.sheets.headings import Layout
from dealer.files import LEGACY, decode, read_bytes
from rules.errors import Refusal
from rules.model.text import series

_ZIP, _COMPOUND = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_ENCRYPTED_XLSX = "EncryptedPackage".encode("utf-16-le")  # the name of its main stream
_HAS_PASSWORD = "{} has a password. Save a copy without one."
SEPARATORS = ",;\t|"


class Source(NamedTuple):
    """A file, with what the user has said about it."""

    path: Path
    encoding: str | None = None
    sheet: str | None = None


class Chosen(NamedTuple):
    """The sheet to read, the row of its headings, and what the user should know of the choice."""

    grid: Grid
    top: int
    notes: list[str]


def choose(source: Source, layout: Layout) -> Chosen:
    """The sheet that has the layout's headings. Refuses if there is none, or more than one."""
    data = read_bytes(source.path)
    if _is_workbook(data):
        return _from_workbook(_sheets_of(data, source.path), source, layout)
    if source.sheet:
        raise Refusal(f"{source.path} is text, and has no sheets. Leave out --sheet.")
    return _from_text(data, source, layout)


def _from_workbook(grids: list[Grid], source: Source, layout: Layout) -> Chosen:
    candidates = [grid for grid in grids if not grid.is_hidden]
    if source.sheet:
        candidates = [grid for grid in grids if grid.name.casefold() == source.sheet.casefold()]
        if not candidates:
            raise Refusal(f"{source.path} has no sheet {source.sheet!r}. It has {_names(grids)}.")
    fitting = [(grid, top) for grid in candidates if (top := headings.first_row(grid, layout))]
    if len(fitting) > 1:
        raise Refusal(
            f"{source.path} has players in the sheets {_names([grid for grid, _ in fitting])}. "
            "Choose one with --sheet NAME."
        )
    if not fitting:
        unread = [grid for grid in grids if grid.rows and grid not in candidates]
        also = f" Not searched: {_names(unread)}. Choose a sheet with --sheet NAME."
        raise Refusal(_no_headings(candidates, source.path, layout) + (also if unread else ""))
    [(chosen, top)] = fitting
    others = [grid for grid in grids if grid.rows and grid is not chosen]
    note = f"The sheet {chosen.name!r} is read. Passed over: {_names(others)}."
    return Chosen(chosen, top, [note] if others else [])


def _from_text(data: bytes, source: Source, layout: Layout) -> Chosen:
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
    for separator in SEPARATORS:
        grids.append(grid := _split_text(text, separator))
        if top := headings.first_row(grid, layout):
            if grid.fault:
                raise Refusal(f"{path} cannot be read. {grid.fault}")
            return Chosen(grid, top, notes)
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


def _is_workbook(data: bytes) -> bool:
    """Whether these bytes begin as a workbook does."""
    return data.startswith((_ZIP, _COMPOUND))


def _sheets_of(data: bytes, path: Path) -> list[Grid]:
    """The workbook's sheets. Each kind's reader is imported only now, since some are slow."""
    try:
        sheets = _zipped(data, path) if data.startswith(_ZIP) else _compound(data, path)
    except Refusal:
        raise
    except Exception as error:  # The libraries meet a damaged file with errors of every class.
        raise Refusal(f"{path} cannot be read as a workbook: {error}. Save it as CSV.") from None
    if not sheets:
        raise Refusal(f"{path} has no sheet of cells that can be read. Save it as CSV.")
    return sheets


def _zipped(data: bytes, path: Path) -> list[Grid]:
    with ZipFile(BytesIO(data)) as archive:
        parts = archive.namelist()
        if "xl/workbook.bin" in parts:
            raise Refusal(
                f"{path} is an .xlsb workbook, which is not read. Save it as CSV or .xlsx."
            )
        if "[Content_Types].xml" in parts:
            from dealer.admin.sheets import xlsx

            return xlsx.grids(data)
        if "META-INF/manifest.xml" in parts:
            if b"encryption-data" in archive.read("META-INF/manifest.xml"):
                raise Refusal(_HAS_PASSWORD.format(path))
            from dealer.admin.sheets import ods

            return ods.grids(archive.read("content.xml"))
    raise Refusal(f"{path} is a zip archive, but not .xlsx or .ods. Save the sheet as CSV.")


def _compound(data: bytes, path: Path) -> list[Grid]:
    if _ENCRYPTED_XLSX in data:
        raise Refusal(_HAS_PASSWORD.format(path))
    from dealer.admin.sheets import xls

    try:
        return xls.grids(data)
    except xls.HasPassword:
        raise Refusal(_HAS_PASSWORD.format(path)) from None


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
