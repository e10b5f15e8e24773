"""Laying out a letter as plain text, in lines of at most 72 columns."""

from collections.abc import Iterable
from functools import lru_cache

from wcwidth import ljust, rjust, width, wrap

from dealer.letters.pieces import GLUE, Block, Passage, Piece

COLUMNS = 72


def text(passage: Passage, columns: int = COLUMNS) -> str:
    """The passage as plain text, with a blank line between its blocks."""
    blocks = (_block(block, columns) for block in passage if block[0].kind != "pictured")
    return "\n\n".join(map("\n".join, blocks)).replace(GLUE, " ")


def _block(block: Block, columns: int) -> list[str]:
    if block[0].kind == "row":
        return _table([row.cells for row in block])
    return [line for piece in block for line in _lines(piece, block, columns)]


def _table(rows: list[list[str]]) -> list[str]:
    """A table's lines. If it is too wide, each row is an item that names its columns."""
    head, *body = rows
    columns = (_column(cells, place) for place, cells in enumerate(zip(*rows, strict=True)))
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
    if max(map(width, lines)) <= COLUMNS:
        return lines
    items = ("; ".join(map(": ".join, zip(head, row, strict=True))) for row in body)
    return [line for item in items for line in _wrapped(item, "* ", "  ")]


def _column(cells: tuple[str, ...], place: int) -> list[str]:
    """A column's lines, all of one width, with a rule under the first. Figures stand right."""
    size = max(map(width, cells))
    padded = rjust if place and not any(" " in cell for cell in cells[1:]) else ljust
    return [padded(cell, size) for cell in (cells[0], "-" * size, *cells[1:])]


def _lines(piece: Piece, block: Block, columns: int) -> Iterable[str]:
    match piece.kind:
        case "heading":
            lines = _wrapped(piece.text)
            return [*lines, "-" * max(map(width, lines))]
        case "echo":
            return _wrapped(piece.text, "> ", "> ")
        case "item":
            return _wrapped(piece.text, "* ", "  ", columns)
        case "line":
            return [piece.text]
        case "command" | "post" | "drawn":
            return _annotated(piece, block)
    return _wrapped(piece.text, columns=columns)


def _annotated(piece: Piece, block: Block) -> list[str]:
    """A command or a row of cards, with its note beside it or, if there is no room, under it."""
    lines = _wrapped(piece.text, "  ", "  " if piece.kind == "drawn" else "    ")
    if not piece.note:
        return lines
    sizes = (width(each.text) for each in block if each.note)
    column = 4 + max((size for size in sizes if size <= COLUMNS // 2), default=0)
    beside = lines[-1] + " " * (column - width(lines[-1])) + piece.note
    if width(lines[-1]) + 2 <= column and width(beside) <= COLUMNS:
        return [*lines[:-1], beside]
    return [*lines, *_wrapped(piece.note, " " * 6, " " * 6)]


@lru_cache(maxsize=512)  # Most sentences recur from one letter to the next.
def _wrapped(text: str, first: str = "", later: str = "", columns: int = COLUMNS) -> list[str]:
    """The text in lines that fit, each after its indent."""
    text = " ".join(filter(None, text.split(" ")))
    if width(first + text) <= columns:
        return [first + text]
    return wrap(
        text, columns, initial_indent=first, subsequent_indent=later, break_on_hyphens=False
    )
