"""Reading a sheet of players as people really save it: in a workbook, or as separated text."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dealer.admin import workbook
from dealer.files.text import read_bytes, read_text
from rules.errors import Refusal

NAME_HEADINGS = ("name", "names", "player", "players", "playername")
POINTS_HEADINGS = ("points", "point", "score", "pts")
NOTHING = ("", "-", "–", "—", "none")
FORMULA = re.compile(r"'*[=+\-@\t\r]")
"""Matches a cell that a spreadsheet would run, or that an apostrophe keeps it from running."""


class Worksheet(NamedTuple):
    """A row of headings and the rows below it. Rows are numbered from 1, as the user sees them."""

    headings: list[str]
    headings_row: int
    rows: dict[int, list[str]]  # by number, less blank rows and repeats of the headings
    is_workbook: bool


def read(path: Path, needed: Mapping[str, Sequence[str]]) -> Worksheet:
    """Read a file from the first row that has one of the headings of each `needed` column.

    The sheet of a workbook, or the separator of a text, is the first that yields such a row.
    """
    data = read_bytes(path)
    is_workbook = workbook.is_workbook(data)
    for grid in workbook.sheets(data, path) if is_workbook else _text_grids(path):
        rows = [[_cleaned(cell) for cell in row] for row in grid]
        for number, headings in enumerate(rows, 1):
            keys = set(map(heading_key, headings))
            if all(keys.intersection(any_of) for any_of in needed.values()):
                below = enumerate(rows[number:], number + 1)
                filled = {n: cells for n, cells in below if any(cells) and cells != headings}
                return Worksheet(headings, number, filled, is_workbook)
    raise Refusal(f"{path} has no row of headings with both {' and '.join(needed)} in it.")


def heading_key(heading: str) -> str:
    """A heading without its case, its punctuation and any remark in brackets."""
    return re.sub(r"\(.*\)|[\W_]", "", heading.casefold())


def points_in(cell: str) -> int:
    """The whole number in a cell. An empty one is 0."""
    if cell.casefold() in NOTHING:
        return 0
    digits = re.sub(r"(?<=\d)\s(?=\d{3}\b)", "", cell).replace("−", "-").replace("–", "-")
    # Three digits after a mark could be thousands or decimals, so those are not guessed at.
    if not (whole := re.fullmatch(r"'?([+-]?\d{1,12})([.,]00?)?", digits)):
        raise Refusal(f"Write points as a whole number, in digits alone, not {cell!r}.")
    return int(whole[1])


def _text_grids(path: Path) -> Iterator[list[list[str]]]:
    """The cells of a text file, as each possible separator would split it."""
    text = read_text(path).rstrip("\x1a")  # DOS's mark for the end of a file
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            yield list(reader)
        except csv.Error as error:
            raise Refusal(f"{path}, line {reader.line_num}: {error}.") from None


def _cleaned(cell: str) -> str:
    """A cell less its invisible characters, and the apostrophe that kept it from being run."""
    cell = re.sub("[\u200b\u2060\ufeff]", "", cell).strip()
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
