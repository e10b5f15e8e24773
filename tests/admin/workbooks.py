"""Saves one made-up workbook in each format."""

from collections.abc import Sequence
from dataclasses import dataclass

import openpyxl
import xlwt
from odf import style, table, text
from odf.opendocument import OpenDocumentSpreadsheet
from openpyxl.utils import get_column_letter, range_boundaries


class Error:
    """#REF!"""


class Unsaved:
    """A formula with no saved value."""


@dataclass
class Date:
    days: float


@dataclass
class Link:
    text: str
    target: str


@dataclass
class Sheet:
    rows: list
    merges: Sequence[str] = ()
    hidden_rows: Sequence[int] = ()
    hidden_columns: Sequence[int] = ()
    name: str = "Players"
    is_hidden: bool = False

    def cells(self):
        for row, values in enumerate(self.rows, 1):
            yield from ((row, at, it) for at, it in enumerate(values, 1) if it is not None)


def save_xlsx(path, sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for sheet in sheets:
        page = book.create_sheet(sheet.name)
        page.sheet_state = "hidden" if sheet.is_hidden else "visible"
        for row, column, value in sheet.cells():
            _fill_xlsx(page.cell(row, column), value)
        for block in sheet.merges:
            page.merge_cells(block)
        for row in sheet.hidden_rows:
            page.row_dimensions[row].hidden = True
        for column in sheet.hidden_columns:
            page.column_dimensions[get_column_letter(column)].hidden = True
    book.save(path)


def _fill_xlsx(cell, value):
    match value:
        case Error():
            cell.value = "#REF!"
        case Unsaved():
            cell.value = "=1+1"
        case Date(days):
            cell.value, cell.number_format = days, "yyyy-mm-dd"
        case Link(words, target):
            cell.value, cell.hyperlink = words, target
        case _:
            cell.value = value


def save_xls(path, sheets):
    book = xlwt.Workbook()
    for sheet in sheets:
        page = book.add_sheet(sheet.name, cell_overwrite_ok=True)
        page.visibility = int(sheet.is_hidden)
        for left, top, right, bottom in map(range_boundaries, sheet.merges):
            page.merge(top - 1, bottom - 1, left - 1, right - 1)
        for row, column, value in sheet.cells():
            _fill_xls(page.row(row - 1), column - 1, value)
        for row in sheet.hidden_rows:
            page.row(row - 1).hidden = True
        for column in sheet.hidden_columns:
            page.col(column - 1).hidden = True
    book.save(path)


def _fill_xls(row, column, value):
    match value:
        case Error():
            row.set_cell_error(column, "#REF!")
        case Unsaved():
            row.write(column, xlwt.Formula("1+1"))
        case Date(days):
            row.write(column, days, xlwt.easyxf(num_format_str="yyyy-mm-dd"))
        case _:
            row.write(column, value)


def save_ods(path, sheets):
    book = OpenDocumentSpreadsheet()
    book.automaticstyles.addElement(hidden := style.Style(name="hidden", family="table"))
    hidden.addElement(style.TableProperties(display="false"))
    for sheet in sheets:
        page = table.Table(name=sheet.name, **{"stylename": hidden} if sheet.is_hidden else {})
        for column in range(1, 9):
            page.addElement(table.TableColumn(visibility=_shown(column, sheet.hidden_columns)))
        spans = {
            (top, left): {
                "numberrowsspanned": low - top + 1,
                "numbercolumnsspanned": end - left + 1,
            }
            for left, top, end, low in map(range_boundaries, sheet.merges)
        }
        for row, values in enumerate(sheet.rows, 1):
            page.addElement(line := table.TableRow(visibility=_shown(row, sheet.hidden_rows)))
            for column, value in enumerate(values, 1):
                line.addElement(_ods_cell(value, spans.get((row, column), {})))
        # LibreOffice writes out the whole empty rest of a sheet like this.
        page.addElement(rest := table.TableRow(numberrowsrepeated=1_000_000))
        rest.addElement(table.TableCell(numbercolumnsrepeated=16_384))
        book.spreadsheet.addElement(page)
    book.save(str(path))


def _shown(number, hidden):
    return "collapse" if number in hidden else "visible"


def _ods_cell(value, spans):
    match value:
        case None:
            return table.TableCell(**spans)
        case Unsaved():
            return table.TableCell(formula="of:=1+1")
        case Error():
            kind, words = {"formula": "of:=[.#REF!]", "valuetype": "float", "value": 0}, "#REF!"
        case Date():
            kind, words = {"valuetype": "date", "datevalue": "1900-01-07"}, "07/01/00"
        case int() | float():
            kind, words = {"valuetype": "float", "value": value}, f"{value:,.0f}"
        case _:
            kind, words = {"valuetype": "string"}, "" if isinstance(value, Link) else value
    cell = table.TableCell(**kind, **spans)
    cell.addElement(paragraph := text.P(text=words))
    if isinstance(value, Link):
        paragraph.addElement(text.A(href=value.target, text=value.text))
    return cell


SAVERS = {"xlsx": save_xlsx, "xls": save_xls, "ods": save_ods}
