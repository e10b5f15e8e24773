"""The words that a Minister types into the journal: names and reasons."""

import unicodedata

from rules.errors import Refusal


def one_line(text: str, what: str, longest: int = 500) -> str:
    """Return the text as one tidy line, or refuse if it is empty, too long or unprintable."""
    line = unicodedata.normalize("NFC", " ".join(text.split()))
    if not 0 < len(line) <= longest:
        raise Refusal(f"{what} must be from 1 to {longest} characters long.")
    # Joiners are the only invisible characters that a script can need.
    if not line.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise Refusal(f"{what} cannot hold control or invisible characters: {line!r}.")
    return line
