"""The roster as a spreadsheet: reading its columns, and writing CSV whose cells stay text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple
from urllib.parse import unquote

from dealer.address import SHAPE
from dealer.admin.sheets.grid import FORMULA, Cell
from dealer.admin.sheets.source import NAME, POINTS, Field, Layout, Source, heading_key
from dealer.admin.sheets.table import NOTHING, Record, Table, points_in
from dealer.language.cursor import read_cards
from rules.errors import Refusal
from rules.model.cards import Card
from rules.model.state import State
from rules.model.text import series

# The longer headings are those of the contacts that Gmail, Outlook and Thunderbird export.
_DISPLAY_NAME = Field("display name", "displayname")
_NAME_PARTS = (
    Field("first name", "firstname|givenname"),
    Field("middle name", "middlename|additionalname"),
    Field("last name", "lastname|familyname|surname"),
)
_ADDRESS = Field(
    "address", "address(es)?|(primary)?e?mails?1?(address(es)?|value)?1?", is_list=True
)
_OTHER_ADDRESSES = Field(
    "other addresses",
    "(secondary|other|alt|alternate)email(address)?|email[2-9](address|value)?|emailaddress[2-9]",
    is_list=True,
)
_CARDS = Field("cards", r"cards?\d*|hand", is_list=True, runs_on=True)
_NICKNAMES = Field("nicknames", r"nicknames?\d*", is_list=True)
_ACTIVE = Field("active", "active")
_NAMES = (NAME, _DISPLAY_NAME, *_NAME_PARTS)
_LAYOUT = Layout(
    fields=(*_NAMES, _ADDRESS, _OTHER_ADDRESSES, POINTS, _CARDS, _NICKNAMES, _ACTIVE),
    needed=(_NAMES, (_ADDRESS,)),
)
_YES = ("yes", "y", "true", "t", "1", "active", "✓", "✔")
_NO = ("no", "n", "false", "f", "0", "inactive", "✗", "✘")
_ONE_ADDRESS = rf"""(?:mailto:)?({SHAPE})(?=[\s>()\],;:|/&"']|$)"""
_PART_OF_CELL = re.compile(
    rf"""
      [\s,;|/&]+ | ::: | (?:and|or)\s            # between addresses. Google Contacts has :::
    | (?:"[^"]*"\s* | ^[^@<(\[]* | [^@<(\[,;]*) [<(\[] \s*{_ONE_ADDRESS}\s* [>)\]]  # Ada <ada@…>
    | ^[^@<]*\s < {_ONE_ADDRESS} $                   # the same, cut short
    | ["']? {_ONE_ADDRESS} ["']? (?:\s*\((?:home|work|personal|phone|mobile)\))?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_REMARK = re.compile(r"\s*\([^()@]*\)$")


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
    """A roster: its players, and notes that name whatever else the file holds."""

    rows: list[Row]
    notes: list[str]


def read(source: Source, state: State) -> Sheet:
    """Read the whole roster, or raise a Refusal that names every faulty row."""
    table = Table(source, _LAYOUT)
    _check_spelling(table)
    rows: list[Row] = []
    holders: dict[Card, int] = {}  # the row in which each card is given

    def take(record: Record) -> None:
        is_player = _has_address(record.peek(_ADDRESS))
        if not is_player and record.pass_over_if_total(POINTS, [row.points for row in rows]):
            return
        rows.append(_row(record, state))
        for card in rows[-1].cards:
            if card in holders:
                raise Refusal(f"{card} is in row {holders[card]} already.")
            holders[card] = record.number

    return Sheet(rows, table.read(take, NAME, failure=f"Nothing was loaded from {source.path}."))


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


def _check_spelling(table: Table) -> None:
    """Refuse a misspelt heading, which would drop everyone's points or cards."""
    missing = [field.name for field in (POINTS, _CARDS) if field not in table.fields.values()]
    for at, cell in table.headings.items():
        key = heading_key(cell.text)
        for meant in get_close_matches(key, missing, cutoff=0.8):
            if at not in table.fields and key[0] == meant[0]:
                raise Refusal(
                    f"Row {cell.row}: there is no column called {cell.text!r}. "
                    f"Did you mean {meant}?"
                )


def _row(record: Record, state: State) -> Row:
    name = record.text(NAME) or record.text(_DISPLAY_NAME)
    name = name or " ".join(filter(None, map(record.text, _NAME_PARTS)))
    if not name:
        raise Refusal("It has no name.")
    if not _has_address(cells := record.cells(_ADDRESS) + record.cells(_OTHER_ADDRESSES)):
        only = "".join(f", only {cell.text!r} in cell {cell.name}" for cell in cells[:1])
        raise Refusal(f"{name!r} has no mail address{only}. If this is no player, delete it.")
    addresses = record.read(_ADDRESS, _addresses) + record.read(_OTHER_ADDRESSES, _addresses)
    points = record.one(POINTS, points_in) or 0
    if points < 0 and not state.ruleset.points.allows_debt:
        raise Refusal(f"{points} is a debt. To allow those, amend in points.negative = true.")
    cards = _cards(record, state)
    nicknames = record.read(_NICKNAMES, _nicknames)
    active = record.one(_ACTIVE, _is_yes) is not False
    return Row(record.number, name, addresses, points, cards, tuple(nicknames), active)


def _has_address(cells: list[Cell]) -> bool:
    return any("@" in unquote(cell.text + cell.link) for cell in cells)


def _cards(record: Record, state: State) -> tuple[Card, ...]:
    """The cards in a row. Its cells are joined, since CSV splits an unquoted "Red AS, KS"."""
    cells = [cell for cell in record.cells(_CARDS) if cell.text.casefold() not in NOTHING]
    try:
        return read_cards(", ".join(cell.text for cell in cells), state) if cells else ()
    except Refusal as fault:
        message = f"{fault} See cell {series((cell.name for cell in cells), 'or')}."
        if cells[-1].column not in record.table.headings:
            message += " If a column after the cards holds something else, give it a heading."
        raise Refusal(message) from None


def _nicknames(cell: Cell) -> list[str]:
    rows = csv.reader(cell.text.splitlines(), delimiter=";", skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name.strip(" -–—")]


def _is_yes(cell: Cell) -> bool:
    if cell.text.casefold() not in _YES + _NO:
        raise Refusal(f"Write yes or no under active, not {cell.text!r}.")
    return cell.text.casefold() in _YES


def _addresses(cell: Cell) -> list[str]:
    """The addresses that a cell shows or, if it shows none, that it links to."""
    if cell.text.casefold() in NOTHING and not cell.link:
        return []
    linked = []
    if cell.link.lower().startswith("mailto:"):
        linked = _addresses_written(unquote(cell.link.partition("?")[0]))
    if "@" not in cell.text and linked:
        return linked
    # A remark on a lone address cannot mean that another is to be used.
    written = _REMARK.sub("", cell.text) if cell.text.count("@") == 1 else cell.text
    shown = _addresses_written(written)
    if unseen := [each for each in linked if each not in shown]:
        raise Refusal(f"{cell.text!r} is a link to {unseen[0]}. Mend the link, or remove it.")
    return shown


def _addresses_written(text: str) -> list[str]:
    found, place = [], 0
    while place < len(text):
        if not (part := _PART_OF_CELL.match(text, place)):
            raise Refusal(
                f"{text!r} is not a mail address. Write it with no spaces in it, as "
                "ada@example.org or Ada <ada@example.org>."
            )
        found += [address.lower() for address in part.groups() if address]
        place = part.end()
    return found
