"""The pieces of a letter, such as headings and commands, before they are laid out as text or HTML.

A template writes paragraphs. For anything else it calls one of the functions below, which mark
a piece off with control characters that no user's text can hold.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from dealer.ledger import codes
from rules.model.text import is_printable

GLUE = "\xa0"  # a space at which no line breaks
_MARK = "\x1e"
_FIELD = "\x1f"
LONGEST_QUOTED = 4000  # characters


class Piece(NamedTuple):
    """A paragraph, a heading, a row of a table or the like, with any note beside it."""

    kind: str  # paragraph, heading, echo, item, command, post, drawn, pictured, line or row
    text: str
    note: str = ""

    @property
    def plain(self) -> str:
        """Its text, with ordinary spaces."""
        return self.text.replace(GLUE, " ")

    @property
    def cells(self) -> list[str]:
        """The cells of a row."""
        return self.plain.split("\t")


Block = list[Piece]
"""Pieces with no blank line between them."""

Passage = list[Block]
"""A letter's body, or a part of it."""


class Part(NamedTuple):
    """What a letter says of one event or answer."""

    label: str
    passage: Passage
    subject: str = ""  # what it comes to for the reader, if that belongs in the letter's subject
    occasion: str | None = None  # the id of the turn that it calls on em to play
    event: Any = None  # that which it announces, in a public letter


def _marked(kind: str, text: str, note: str = "") -> str:
    return f"{_MARK}{kind}{_FIELD}{text}{_FIELD}{note}{_MARK}"


heading = partial(_marked, "heading")  # the title of a section
echo = partial(_marked, "echo")  # what the player wrote, quoted
command = partial(_marked, "command")  # something that the reader could send, and what it would do
post = partial(_marked, "post")  # something that e could post to the forum
line = partial(_marked, "line")  # It is not wrapped, and keeps its spaces.


def item(text: str) -> str:
    """An item of a bulleted list. It ends at any piece in the text, and the rest follows it."""
    words, mark, rest = text.partition(_MARK)
    return _marked("item", " ".join(filter(None, words.split("\n")))) + mark + rest


def clause(text: str) -> str:
    """A rule in English. Its further lines are items under it, and then its script, as it is."""
    first, *others = text.split("\n")
    items = [item(it) for it in others if not it.startswith(" ")]
    script = [line(it.expandtabs(4).rstrip()) for it in others if it.startswith(" ")]
    return "\n\n".join([first + "".join(items), "".join(script), ""]) if others else first


def drawn(faces: Iterable[str], note: str = "") -> str:
    """Cards that the HTML part draws."""
    return _marked("drawn", cards(faces), note)


def pictured(faces: Iterable[str]) -> str:
    """Cards that the HTML part draws, and that the plain text leaves out."""
    return _marked("pictured", cards(faces))


def table(rows: Iterable[Sequence[object]]) -> str:
    """A table. The first row is the head."""
    marked = "".join(_marked("row", "\t".join(map(str, row))) for row in rows)
    return f"\n\n{marked}\n\n"


def cards(faces: Iterable[str]) -> str:
    """Cards as a list in which no line breaks inside a card's name."""
    return ", ".join(face.replace(" ", GLUE) for face in faces)


def parse(said: str) -> Passage:
    """Split a template's output into pieces, and at blank lines into blocks."""
    passage: Passage = [[]]
    for text in said.split("\n"):
        block = passage[-1]
        if not text.strip(" "):
            passage.append([])
        # A piece stands between a pair of marks, so it is every second part.
        for place, part in enumerate(text.split(_MARK)):
            if place % 2:
                block.append(Piece(*part.split(_FIELD)))
            elif words := part.strip(" "):
                if block and block[-1].kind == "paragraph":
                    words = f"{block.pop().text} {words}"
                block.append(Piece("paragraph", words))
    return [block for block in passage if block]


def as_data(passage: Passage) -> list[list[dict[str, Any]]]:
    """The passage in the form in which the ledger keeps it, as JSON."""
    return [
        [{"cells": piece.cells} if piece.kind == "row" else piece._asdict() for piece in block]
        for block in passage
    ]


def repeated(data: list[list[dict[str, Any]]]) -> str:
    """Turn a passage that `as_data` stored back into a template's output."""

    def piece(kept: dict[str, Any]) -> str:
        return _marked("row", "\t".join(kept["cells"])) if "cells" in kept else _marked(**kept)

    return "\n\n".join("".join(map(piece, block)) for block in data)


def quotable(text: str) -> list[str]:
    """The lines of someone's text, fit to quote in a letter: printable, short and with no code."""
    lines = (" ".join(line.split()) for line in text[:LONGEST_QUOTED].splitlines())
    plain = ("".join(filter(is_printable, line)) for line in lines)
    return [codes.PATTERN.sub("(a code)", line).replace("===", "= = =") for line in plain if line]
