"""Opening a file, and choosing the sheet in it that is to be read."""

from pathlib import Path
from typing import NamedTuple

from dealer.admin.sheets import headings, separated, workbook
from dealer.admin.sheets.grid import Grid
from dealer.admin.sheets.headings import Layout
from dealer.files.text import LEGACY, decode, read_bytes
from rules.errors import Refusal
from rules.model.text import series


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
    if workbook.is_workbook(data):
        return _from_workbook(workbook.grids(data, source.path), source, layout)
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
    for separator in separated.SEPARATORS:
        grids.append(grid := separated.grid(text, separator))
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
