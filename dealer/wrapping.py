"""Telling a line that a mail client has wrapped from one that its writer ended."""

_NARROWEST = 65  # clients wrap at 66 to 78 columns
_WIDEST = 99


def was_wrapped(line: str, below: str, narrowest: int = _NARROWEST, widest: int = _WIDEST) -> bool:
    """Whether the first word below would not have fitted on the line. Some clients count bytes."""
    if len(line) > widest:
        return False
    next_word = below.lstrip()[:widest].partition(" ")[0]
    return len(f"{line.rstrip()} {next_word}".encode(errors="replace")) >= narrowest
