"""From what a template says to lines of at most 72 columns, and to pieces for the HTML part.

A template writes paragraphs, which are wrapped here. For anything else it calls one of the
functions below, which mark a line with a control character that no user's text can hold.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from wcwidth import wcswidth

COLUMNS = 72
_MARK = "\x1e"
_CELL = "\x1f"
_GLUE = "\x1d"  # a space at which no line breaks


class Piece(NamedTuple):
    kind: str  # paragraph, heading, echo, item, command, drawn or fixed
    text: str
    note: str = ""

    @property
    def plain(self) -> str:
        return self.text.replace(_GLUE, " ")


def heading(text: str) -> str:
    return _marked("heading", text)


def echo(text: str) -> str:
    """What the player wrote, quoted."""
    return _marked("echo", text)


def item(text: str) -> str:
    return _marked("item", " ".join(part for part in text.split("\n") if part))


def command(text: str, note: str = "") -> str:
    """Something that the reader could send, and what it would do."""
    return _marked("command", text, note)


def drawn(faces: Iterable[str], note: str = "") -> str:
    """Cards that the HTML part draws."""
    return _marked("drawn", cards(faces), note)


def fixed(text: str) -> str:
    return "".join(_marked("fixed", line) for line in text.splitlines())


def table(rows: Iterable[Sequence[object]], align: str) -> str:
    """The first row is the head. `align` has a < or a > for each column."""
    cells = [[str(cell).replace(_GLUE, " ") for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * size for size in widths])
    # A table too wide for the page is cut into several, each with the first column.
    groups: list[list[int]] = [[0]]
    for column in range(1, len(widths)):
        if groups[-1][1:] and sum(widths[each] + 2 for each in (*groups[-1], column)) > COLUMNS + 2:
            groups.append([0])
        groups[-1].append(column)
    return "\n\n".join(
        fixed("\n".join(_row([(row[c], widths[c], align[c]) for c in group]) for row in cells))
        for group in groups
    )


def cards(faces: Iterable[str]) -> str:
    return ", ".join(face.replace(" ", _GLUE) for face in faces)


def width(text: str) -> int:
    return len(text) if text.isascii() else max(wcswidth(text.replace(_GLUE, " ")), 0)


def pieces(rendered: str) -> list[list[Piece]]:
    """The passage in blocks, which blank lines set apart."""
    blocks: list[list[Piece]] = [[]]
    for line in rendered.replace(f"{_MARK}\n", _MARK).split("\n"):
        if not line.strip(" "):
            blocks.append([])
        # Marked text stands between a pair of marks, so it is every second part.
        for place, part in enumerate(line.split(_MARK)):
            block, words = blocks[-1], part.strip(" ")
            if place % 2:
                block.append(Piece(*part.split(_CELL)))
            elif words and block and block[-1].kind == "paragraph":
                block[-1] = Piece("paragraph", f"{block[-1].text} {words}")
            elif words:
                block.append(Piece("paragraph", words))
        if line.endswith(_MARK):  # The line break after it was the second of two.
            blocks.append([])
    return [block for block in blocks if block]


def text(blocks: Iterable[list[Piece]]) -> str:
    laid_out = (
        "\n".join(line for piece in block for line in _lines(piece, block)) for block in blocks
    )
    return "\n\n".join(laid_out).replace(_GLUE, " ")


def _marked(kind: str, text: str, note: str = "") -> str:
    return f"{_MARK}{kind}{_CELL}{text}{_CELL}{note}{_MARK}"


def _row(cells: Iterable[tuple[str, int, str]]) -> str:
    padded = (
        " " * (size - width(cell)) + cell if side == ">" else cell + " " * (size - width(cell))
        for cell, size, side in cells
    )
    return "  ".join(padded).rstrip()


def _lines(piece: Piece, block: list[Piece]) -> Iterable[str]:
    match piece.kind:
        case "heading":
            lines = list(_wrapped(piece.text))
            return [*lines, "-" * max(map(width, lines))]
        case "echo":
            return _wrapped(piece.text, "> ", "> ")
        case "item":
            return _wrapped(piece.text, "* ", "  ")
        case "fixed":
            return [piece.text]
        case "command" | "drawn":
            return _annotated(piece, block)
    return _wrapped(piece.text)


def _annotated(piece: Piece, block: list[Piece]) -> list[str]:
    """Notes stand in a column beside their lines or, where there is no room, under them."""
    lines = list(_wrapped(piece.text, "  ", "  " if piece.kind == "drawn" else "    "))
    if not piece.note:
        return lines
    sizes = (width(each.text) for each in block if each.note)
    column = 4 + max((size for size in sizes if size <= COLUMNS // 2), default=0)
    beside = lines[-1] + " " * (column - width(lines[-1])) + piece.note
    if width(lines[-1]) + 2 <= column and width(beside) <= COLUMNS:
        return [*lines[:-1], beside]
    return [*lines, *_wrapped(piece.note, " " * 6, " " * 6)]


def _wrapped(text: str, first: str = "", later: str = "") -> Iterator[str]:
    """Unlike textwrap, it knows that some scripts take two columns to a letter."""
    measure = len if text.isascii() else width
    line, space = first, ""
    for word in filter(None, text.split(" ")):
        if space and measure(line) + 1 + measure(word) > COLUMNS:
            yield line
            line, space = later, ""
        line, space = line + space + word, " "
        while measure(line) > COLUMNS:
            cut = next(size for size in range(COLUMNS, 0, -1) if measure(line[:size]) <= COLUMNS)
            yield line[:cut]
            line = later + line[cut:]
    yield line
