"""The roster as a spreadsheet: read as people really save it, and written so that it stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from dealer.admin import workbook
from dealer.files.text import read_bytes, read_text
from dealer.language.cursor import read_cards
from rules.errors import Refusal
from rules.model.cards import Card
from rules.model.state import State

_HEADINGS = {
    "name": ("name", "names", "player", "players", "playername"),
    "address": ("address", "addresses", "email", "emailaddress", "mail", "mailaddress"),
    "points": ("points", "point", "score", "pts"),
    "cards": ("cards", "card", "hand"),
    "nicknames": ("nicknames", "nickname"),
    "active": ("active",),
}
_COLUMNS = {heading: column for column, headings in _HEADINGS.items() for heading in headings}
_YES, _NO = ("", "yes", "true", "1"), ("no", "false", "0")
_NOTHING = ("", "-", "–", "—", "none")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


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


class Records(NamedTuple):
    """The cells of a spreadsheet, the index of its row of headings, and what kind of file it is."""

    cells: list[list[str]]
    start: int
    is_workbook: bool


def read(path: Path, state: State) -> Sheet:
    """Read the whole roster, or raise a Refusal that names every faulty row."""
    needed = {column: _HEADINGS[column] for column in ("name", "address")}
    records, start, is_workbook = records_in(path, needed)
    headings = records[start]
    columns = _columns(headings, start + 1)
    rows, faults = [], []
    for number, cells in enumerate(records[start + 1 :], start + 2):
        if any(cells) and cells != headings:
            try:
                row = _row(number, _by_column(columns, cells), state)
                if is_workbook and "points" in columns:
                    workbook.check_has_points(cells, number, columns.index("points"))
                rows.append(row)
            except Refusal as fault:
                faults.append(f"Row {number}: {fault}")
    if faults := faults or list(_cards_given_twice(rows)):
        raise Refusal("\n  ".join([f"Nothing was loaded from {path}.", *faults]))
    if not rows:
        raise Refusal(f"{path} has headings but no players.")
    return Sheet(rows, [h for h, column in zip(headings, columns, strict=True) if h and not column])


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    """Write rows as CSV. A cell that a spreadsheet would run as a formula gets an apostrophe."""
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return output.getvalue()


def nicknames_cell(nicknames: Iterable[str]) -> str:
    """Nicknames as one cell. One with a semicolon is put in double quotes, which no name holds."""
    return "; ".join(f'"{name}"' if ";" in name else name for name in nicknames)


def records_in(path: Path, needed: Mapping[str, Sequence[str]]) -> Records:
    """Read a spreadsheet, and find the row that has a heading for each of the `needed` columns.

    The sheet of a workbook, or the separator of a text, is the first that yields such a row.
    """
    is_workbook = workbook.is_workbook(data := read_bytes(path))
    for grid in workbook.sheets(data, path) if is_workbook else _text_grids(path):
        records = [[_cleaned(cell) for cell in record] for record in grid]
        for start, record in enumerate(records):
            headings = set(map(heading_key, record))
            if all(headings.intersection(any_of) for any_of in needed.values()):
                return Records(records, start, is_workbook)
    raise Refusal(f"{path} has no row of headings with both {' and '.join(needed)} in it.")


def _text_grids(path: Path) -> Iterator[list[list[str]]]:
    """The cells of a text file, as each possible separator would split it."""
    text = read_text(path).rstrip("\x1a")
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            yield list(reader)
        except csv.Error as error:
            raise Refusal(f"{path}, line {reader.line_num}: {error}.") from None


def _cleaned(cell: str) -> str:
    cell = re.sub("[\u200b\u2060\ufeff]", "", cell).strip()
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def heading_key(heading: str) -> str:
    """A heading without its case, punctuation and asides."""
    return re.sub(r"\(.*\)|[\W_]", "", heading.casefold())


def _columns(headings: list[str], number: int) -> list[str | None]:
    columns = [_COLUMNS.get(heading_key(heading)) for heading in headings]
    for heading, column in zip(headings, columns, strict=True):
        if column and columns.count(column) > 1:
            raise Refusal(f"Row {number}: more than one column gives the {column}.")
        # A misspelt heading would drop everyone's points or cards without a word.
        for missing in {"points", "cards"} - set(columns):
            if not column and _is_slip_for(heading_key(heading), missing):
                raise Refusal(
                    f"Row {number}: there is no column called {heading!r}. Did you mean {missing}?"
                )
    return columns


def _is_slip_for(typed: str, heading: str) -> bool:
    return typed[:1] == heading[0] and bool(get_close_matches(typed, [heading], cutoff=0.8))


def _by_column(columns: list[str | None], cells: list[str]) -> dict[str, str]:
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
    if (active := values["active"].casefold()) not in _YES + _NO:
        raise Refusal(f"Write yes or no under active, not {values['active']!r}.")
    cards = () if values["cards"].casefold() in _NOTHING else read_cards(values["cards"], state)
    nicknames = _nicknames(values["nicknames"])
    points = points_in(values["points"])
    if points < 0 and not state.ruleset.points.allows_debt:
        raise Refusal(f"{points} is a debt. To allow those, amend in points.negative = true.")
    return Row(number, values["name"], addresses, points, cards, nicknames, active in _YES)


def _nicknames(cell: str) -> tuple[str, ...]:
    rows = csv.reader(cell.splitlines(), delimiter=";", skipinitialspace=True)
    return tuple(name.strip() for row in rows for name in row if name.strip())


def points_in(cell: str) -> int:
    """The whole number in a cell. An empty one is 0."""
    if cell.casefold() in _NOTHING:
        return 0
    digits = re.sub(r"(?<=\d)\s(?=\d{3}\b)", "", cell).replace("−", "-").replace("–", "-")
    # Three digits after a mark could be thousands or decimals, so those are not guessed at.
    if not (whole := re.fullmatch(r"'?([+-]?\d{1,12})([.,]00?)?", digits)):
        raise Refusal(f"Write points as a whole number, in digits alone, not {cell!r}.")
    return int(whole[1])


def _cards_given_twice(rows: list[Row]) -> Iterator[str]:
    first: dict[Card, int] = {}
    for row in rows:
        for card in row.cards:
            if card in first:
                yield f"Row {row.number}: {card} is in row {first[card]} already."
            first.setdefault(card, row.number)
