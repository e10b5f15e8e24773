"""Reading the cells of a workbook: .xlsx, .ods or .xls."""

from io import BytesIO
from pathlib import Path
from string import ascii_uppercase

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from rules.errors import Refusal


def is_workbook(data: bytes) -> bool:
    """Whether these bytes begin as a workbook does, whatever their file is called."""
    return data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))


def sheets(data: bytes, path: Path) -> list[list[list[str]]]:
    """The rows of each sheet that is not hidden, from row 1, as text.

    A formula gives its saved value. If it has none, or that is an error, the cell is empty.
    """
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        grids = [
            book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    except CalamineError as error:
        raise Refusal(f"{path} cannot be read as a workbook: {error}. Save it as CSV.") from None
    return [[[_text(cell) for cell in row] for row in grid] for grid in grids]


def check_has_points(cells: list[str], row: int, column: int) -> None:
    """Refuse a row whose cell of points is empty. `row` counts from 1, and `column` from 0.

    calamine reads an error such as #REF! as an empty cell, so an empty one cannot be taken for 0.
    """
    if not cells[column]:
        raise Refusal(
            f"Cell {_column_name(column)}{row} is empty, or shows an error such as #REF!. "
            "Write the points in it, or 0 for none."
        )


def _column_name(column: int) -> str:
    """A to Z, then AA, AB and so on."""
    rounds, letter = divmod(column, len(ascii_uppercase))
    return (_column_name(rounds - 1) if rounds else "") + ascii_uppercase[letter]


def _text(cell: object) -> str:
    """A cell as text. A workbook holds 12 as 12.0."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
