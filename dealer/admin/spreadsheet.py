"""The roster as a spreadsheet: reading its columns, and writing CSV whose cells stay text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from dealer.admin import workbook, worksheet
from dealer.admin.worksheet import FORMULA, NOTHING, heading_key, points_in
from dealer.language.cursor import read_cards
from rules.errors import Refusal
from rules.model.cards import Card
from rules.model.state import State

_HEADINGS = {
    "name": worksheet.NAME_HEADINGS,
    "address": ("address", "addresses", "email", "emailaddress", "mail", "mailaddress"),
    "points": worksheet.POINTS_HEADINGS,
    "cards": ("cards", "card", "hand"),
    "nicknames": ("nicknames", "nickname"),
    "active": ("active",),
}
_COLUMNS = {heading: column for column, headings in _HEADINGS.items() for heading in headings}
_YES, _NO = ("", "yes", "true", "1"), ("no", "false", "0")


class Row(NamedTuple):
    """One player, as a row of the roster gives em. `number` is the row's, counted from 1."""

    number: int
    name: str
    addresses: list[str]
    points: int
    cards: tuple[Card, ...]
    nicknames: tuple[str, ...]
    active: bool


class Sheet(NamedTuple):
    """A roster: its players, and the headings of the columns that were ignored."""

    rows: list[Row]
    ignored: list[str]


def read(path: Path, state: State) -> Sheet:
    """Read the whole roster, or raise a Refusal that names every faulty row."""
    sheet = worksheet.read(path, {column: _HEADINGS[column] for column in ("name", "address")})
    columns = _columns(sheet.headings, sheet.headings_row)
    rows, faults = [], []
    for number, cells in sheet.rows.items():
        try:
            row = _row(number, _by_column(columns, cells), state)
            if sheet.is_workbook and "points" in columns:
                workbook.check_has_points(cells, number, columns.index("points"))
            rows.append(row)
        except Refusal as fault:
            faults.append(f"Row {number}: {fault}")
    faults = faults or list(_cards_given_twice(rows))
    if faults:
        raise Refusal("\n  ".join([f"Nothing was loaded from {path}.", *faults]))
    if not rows:
        raise Refusal(f"{path} has headings but no players.")
    headed = zip(sheet.headings, columns, strict=True)
    return Sheet(rows, ignored=[heading for heading, column in headed if heading and not column])


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    """Write rows as CSV. A cell that a spreadsheet would run as a formula gets an apostrophe."""
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return output.getvalue()


def nicknames_cell(nicknames: Iterable[str]) -> str:
    """Nicknames as one cell. One with a semicolon is put in double quotes, which no name holds."""
    return "; ".join(f'"{name}"' if ";" in name else name for name in nicknames)


def _columns(headings: list[str], number: int) -> list[str | None]:
    """What each heading in row `number` stands for. None is for a column that is ignored."""
    columns = [_COLUMNS.get(heading_key(heading)) for heading in headings]
    for heading, column in zip(headings, columns, strict=True):
        if column and columns.count(column) > 1:
            raise Refusal(f"Row {number}: more than one column gives the {column}.")
        # A misspelt heading would drop everyone's points or cards without a word.
        for missing in {"points", "cards"} - set(columns):
            if not column and _is_typo_for(heading_key(heading), missing):
                raise Refusal(
                    f"Row {number}: there is no column called {heading!r}. Did you mean {missing}?"
                )
    return columns


def _is_typo_for(typed: str, heading: str) -> bool:
    return typed[:1] == heading[0] and bool(get_close_matches(typed, [heading], cutoff=0.8))


def _by_column(columns: list[str | None], cells: list[str]) -> dict[str, str]:
    """A row's cell for every column of a roster. It is empty if the sheet lacks the column."""
    values = {column: cell for column, cell in zip(columns, cells, strict=False) if column}
    if beyond := [cell for cell in cells[len(columns) :] if cell]:
        if columns[-1] != "cards":
            raise Refusal("It has more cells than there are headings. Is a quotation mark missing?")
        values["cards"] = ", ".join([values["cards"], *beyond])  # a list that was not quoted
    return dict.fromkeys(_HEADINGS, "") | values


def _row(number: int, values: dict[str, str], state: State) -> Row:
    if not values["name"]:
        raise Refusal("It has no name.")
    addresses = re.findall(r"[^\s<>,;:]+@[^\s<>,;]+", values["address"])
    if not addresses:
        raise Refusal(f"{values['name']!r} has no mail address. If this is no player, delete it.")
    active = values["active"].casefold()
    if active not in _YES + _NO:
        raise Refusal(f"Write yes or no under active, not {values['active']!r}.")
    cards = () if values["cards"].casefold() in NOTHING else read_cards(values["cards"], state)
    nicknames = _nicknames(values["nicknames"])
    points = points_in(values["points"])
    if points < 0 and not state.ruleset.points.allows_debt:
        raise Refusal(f"{points} is a debt. To allow those, amend in points.negative = true.")
    return Row(number, values["name"], addresses, points, cards, nicknames, active in _YES)


def _nicknames(cell: str) -> tuple[str, ...]:
    rows = csv.reader(cell.splitlines(), delimiter=";", skipinitialspace=True)
    return tuple(name.strip() for row in rows for name in row if name.strip())


def _cards_given_twice(rows: list[Row]) -> Iterator[str]:
    first: dict[Card, int] = {}
    for row in rows:
        for card in row.cards:
            if card in first:
                yield f"Row {row.number}: {card} is in row {first[card]} already."
            first.setdefault(card, row.number)
