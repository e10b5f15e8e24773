"""Making someone else's text fit to quote in a letter."""

from dealer.ledger import codes
from rules.model.text import is_printable

LONGEST = 4000  # characters


def quotable(text: str) -> list[str]:
    """The lines of someone's text, fit to quote in a letter: printable, short and with no code."""
    lines = (" ".join(line.split()) for line in text[:LONGEST].splitlines())
    plain = ("".join(filter(is_printable, line)) for line in lines)
    return [codes.PATTERN.sub("(a code)", line).replace("===", "= = =") for line in plain if line]
