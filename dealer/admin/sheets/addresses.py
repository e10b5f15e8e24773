"""Reads the mail addresses in a cell, and refuses any other word in it."""

import re
from urllib.parse import unquote

from dealer.address import SHAPE
from dealer.admin.sheets.grid import Cell
from rules.errors import Refusal

_ADDRESS = rf"""(?:mailto:)?({SHAPE})(?=[\s>()\],;:|/&"']|$)"""
_PART = re.compile(
    rf"""
      [\s,;|/&]+ | ::: | (?:and|or)\s            # between addresses. Google Contacts has :::
    | (?:"[^"]*"\s* | ^[^@<(\[]* | [^@<(\[,;]*) [<(\[] \s*{_ADDRESS}\s* [>)\]]    # Ada <ada@…>
    | ^[^@<]*\s < {_ADDRESS} $                   # the same, cut short
    | ["']? {_ADDRESS} ["']? (?:\s*\((?:home|work|personal|phone|mobile)\))?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_REMARK = re.compile(r"\s*\([^()@]*\)$")


def addresses_in(cell: Cell) -> list[str]:
    """The addresses that a cell shows or, if it shows none, that it links to."""
    linked = []
    if cell.link.lower().startswith("mailto:"):
        linked = _written(unquote(cell.link.partition("?")[0]))
    if "@" not in cell.text and linked:
        return linked
    # A remark on a lone address cannot mean that another is to be used.
    shown = _written(_REMARK.sub("", cell.text) if cell.text.count("@") == 1 else cell.text)
    if unseen := [each for each in linked if each not in shown]:
        raise Refusal(f"{cell.text!r} is a link to {unseen[0]}. Mend the link, or remove it.")
    return shown


def _written(text: str) -> list[str]:
    found, place = [], 0
    while place < len(text):
        if not (part := _PART.match(text, place)):
            raise Refusal(
                f"{text!r} is not a mail address. Write it with no spaces in it, as "
                "ada@example.org or Ada <ada@example.org>."
            )
        found += [address.lower() for address in part.groups() if address]
        place = part.end()
    return found
