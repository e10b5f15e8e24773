"""A passage as plain text, in lines of at most 72 columns."""

from collections.abc import Iterable, Iterator

from wcwidth import wcswidth

from dealer.letters.pieces import GLUE, Block, Passage, Piece

COLUMNS = 72


def text(passage: Passage) -> str:
    return "\n\n".join("\n".join(_block(block)) for block in passage).replace(GLUE, " ")


def width(text: str) -> int:
    return len(text) if text.isascii() else max(wcswidth(text.replace(GLUE, " ")), 0)


def _block(block: Block) -> list[str]:
    if block[0].kind == "row":
        return _table([row.cells for row in block])
    return [line for piece in block for line in _lines(piece, block)]


def _table(rows: list[list[str]]) -> list[str]:
    """One that is too wide for the page is cut into several, each with the first column."""
    columns = enumerate(zip(*rows, strict=True))
    first, *others = (_column(cells, of_figures=place > 0) for place, cells in columns)
    parts = [first]
    for column in others:
        if parts[-1] is not first and width(f"{parts[-1][0]}  {column[0]}") > COLUMNS:
            parts.append(first)
        parts[-1] = [f"{left}  {cell}" for left, cell in zip(parts[-1], column, strict=True)]
    return [line for part in parts for line in ("", *part)][1:]


def _column(cells: tuple[str, ...], of_figures: bool) -> list[str]:
    size = max(map(width, cells))
    gaps = ((cell, " " * (size - width(cell))) for cell in cells)
    head, *body = (gap + cell if of_figures else cell + gap for cell, gap in gaps)
    return [head, "-" * size, *body]


def _lines(piece: Piece, block: Block) -> Iterable[str]:
    match piece.kind:
        case "heading":
            lines = list(_wrapped(piece.text))
            return [*lines, "-" * max(map(width, lines))]
        case "echo":
            return _wrapped(piece.text, "> ", "> ")
        case "item":
            return _wrapped(piece.text, "* ", "  ")
        case "line":
            return [piece.text]
        case "command" | "drawn":
            return _annotated(piece, block)
    return _wrapped(piece.text)


def _annotated(piece: Piece, block: Block) -> list[str]:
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
