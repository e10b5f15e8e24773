"""The cells of one sheet, in the same form whatever kind of file held them."""

import re
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import NamedTuple

FORMULA = re.compile(r"'*[=+\-@\t\r]")
"""Matches a cell that a spreadsheet would run, or that an apostrophe keeps it from running."""

# Each is the rest of a sentence about a file or a cell.
HAS_PASSWORD = "has a password. Save a copy without one."
NO_SAVED_VALUE = "is a formula with no saved value. Open the file in a spreadsheet, and save it."
IMPOSSIBLE_DATE = "is formatted as a date, but holds no possible date. Change its format."

# Such as #REF!, #N/A and LibreOffice's Err:502. Spreadsheets translate them, and save them in CSV.
ERROR = re.compile(r"#[¡¿]?[^\Wa-z][^\sa-z]*[!?]|#N[/.]?[ABDV]|Err:\d{3}|#{3,}")


class Cell(NamedTuple):
    """A cell that holds something. Rows and columns count from 1."""

    row: int
    column: int
    text: str
    link: str = ""
    flaw: str = ""  # why its value cannot be used, as the rest of a sentence that begins with it
    untrimmed: str = ""

    @property
    def name(self) -> str:
        return f"{column_name(self.column)}{self.row}"


class Merge(NamedTuple):
    """A block of cells that shows the value of its first."""

    rows: range
    columns: range


@dataclass
class Grid:
    """One sheet of a workbook, or a text file as one separator splits it."""

    name: str = ""
    is_hidden: bool = False
    rows: dict[int, dict[int, Cell]] = field(default_factory=dict)
    merges: list[Merge] = field(default_factory=list)
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    separator: str = ""  # a workbook has none
    fault: str = ""  # why a text could not be read to its end

    def put(self, row: int, column: int, value: object, link: str = "", flaw: str = "") -> None:
        """Add a cell, unless it holds nothing."""
        text = _text(value)
        if ERROR.fullmatch(text):
            flaw = flaw or f"shows the error {text}. Write its value in it."
        elif "\ufffd" in text:
            flaw = f"has a letter that cannot be read: {text!r}. Retype it, or give --encoding."
        if text or link or flaw:
            self.rows.setdefault(row, {})[column] = Cell(row, column, text, link, flaw, str(value))

    def shown(self, row: int) -> dict[int, Cell]:
        """A row's cells by column. A merged cell is in each place that it covers."""
        cells = dict(self.rows.get(row, {}))
        for merge in self.merges:
            if row in merge.rows:
                first = self.rows.get(merge.rows[0], {}).get(merge.columns[0])
                cells = {at: cell for at, cell in cells.items() if at not in merge.columns}
                if first:
                    cells |= dict.fromkeys(merge.columns, first)
        return dict(sorted(cells.items()))


def column_name(column: int) -> str:
    """A to Z, then AA, AB and so on."""
    rounds, letter = divmod(column - 1, len(ascii_uppercase))
    return (column_name(rounds) if rounds else "") + ascii_uppercase[letter]


def link_in(formula: str) -> str:
    """The target of a formula such as =HYPERLINK("mailto:ada@example.org", "Ada"), or ""."""
    found = re.match(r'(?:of:)?=\s*HYPERLINK\(\s*"([^"]*)"\s*[,;)]', formula, re.IGNORECASE)
    return found[1] if found else ""


def _text(value: object) -> str:
    """A value as text, less invisible characters and an apostrophe that kept it from being run."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = re.sub("[\u200b\u2060\ufeff]", "", "" if value is None else str(value)).strip()
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text
