"""The cells of a text file, such as CSV."""

import csv
import io

from dealer.admin.sheets.grid import Grid

SEPARATORS = ",;\t|"


def grid(text: str, separator: str) -> Grid:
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
