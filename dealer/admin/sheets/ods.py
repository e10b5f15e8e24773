"""The cells of an OpenDocument spreadsheet, such as LibreOffice saves."""

from collections.abc import Iterable, Iterator
from itertools import product
from xml.etree.ElementTree import Element, fromstring

from dealer.admin.sheets.grid import ERROR, NO_SAVED_VALUE, Grid, Merge, link_in

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}"
    for part in ("office", "style", "table", "text")
)
_HREF = "{http://www.w3.org/1999/xlink}href"
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_MOST_REPEATS = 100_000  # of one cell that holds something


def grids(content: bytes) -> list[Grid]:
    """Each sheet in the file's content.xml."""
    document = fromstring(content)
    hidden_styles = {
        style.get(f"{_STYLE}name")
        for style in document.iter(f"{_STYLE}style")
        if any(part.get(f"{_TABLE}display") == "false" for part in style)
    }
    return [
        _grid(table, is_hidden=table.get(f"{_TABLE}style-name") in hidden_styles)
        for table in document.iterfind(f".//{_OFFICE}spreadsheet/{_TABLE}table")
    ]


def _grid(table: Element, *, is_hidden: bool) -> Grid:
    grid = Grid(table.get(f"{_TABLE}name", ""), is_hidden)
    for columns, column in _numbered(table.iter(f"{_TABLE}table-column"), "columns"):
        if _is_hidden(column):
            grid.hidden_columns.append(columns)
    for rows, row in _numbered(table.iter(f"{_TABLE}table-row"), "rows"):
        if _is_hidden(row):
            grid.hidden_rows.append(rows)
        for columns, cell in _numbered(row, "columns"):
            _put(grid, cell, rows, columns)
    return grid


def _numbered(elements: Iterable[Element], what: str) -> Iterator[tuple[range, Element]]:
    """Each element with the rows or columns that it fills. Equal neighbours are written once."""
    first = 1
    for element in elements:
        after = first + int(element.get(f"{_TABLE}number-{what}-repeated", 1))
        yield range(first, after), element
        first = after


def _is_hidden(line: Element) -> bool:
    return line.get(f"{_TABLE}visibility", "visible") != "visible"


def _put(grid: Grid, cell: Element, rows: range, columns: range) -> None:
    value = _value(cell)
    is_unsaved = f"{_TABLE}formula" in cell.attrib and value is None
    if value in (None, "") and not is_unsaved:
        return
    if len(rows) * len(columns) > _MOST_REPEATS:
        raise ValueError(f"a cell is repeated more than {_MOST_REPEATS:,} times")
    links = (anchor.get(_HREF, "") for anchor in cell.iterfind(f"{_TEXT}p//{_TEXT}a"))
    link = next(links, "") or link_in(cell.get(f"{_TABLE}formula", ""))
    height = int(cell.get(f"{_TABLE}number-rows-spanned", 1))
    width = int(cell.get(f"{_TABLE}number-columns-spanned", 1))
    for row, column in product(rows, columns):
        grid.put(row, column, value, link, NO_SAVED_VALUE if is_unsaved else "")
        if height * width > 1:
            grid.merges.append(Merge(range(row, row + height), range(column, column + width)))


def _value(cell: Element) -> str | float | None:
    """A cell's number, and not the way it is shown, or else its text. None if it has neither."""
    paragraphs = [_words(paragraph) for paragraph in cell.iterfind(f"{_TEXT}p")]
    text = "\n".join(paragraphs)
    if ERROR.fullmatch(text):
        return text
    if number := cell.get(f"{_OFFICE}value"):
        return float(number)
    if truth := cell.get(f"{_OFFICE}boolean-value"):
        return truth
    if paragraphs:
        return text
    return cell.get(f"{_OFFICE}string-value", cell.get(f"{_OFFICE}date-value"))


def _words(element: Element) -> str:
    inner = "".join(_words(child) + (child.tail or "") for child in element)
    return _SPACES.get(element.tag, element.text or "") + inner
