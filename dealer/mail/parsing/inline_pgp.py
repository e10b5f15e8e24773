"""Removing the lines that inline PGP puts around signed text (RFC 9580, section 7)."""

import re

_SIGNED = "-----BEGIN PGP SIGNED MESSAGE-----"
_BLOCK = re.compile(r"-----BEGIN PGP [A-Z ]+-----")
_HEADER = re.compile(r"(?:Hash|Charset|NotDashEscaped): ")


def remove(lines: list[str]) -> list[str]:
    """Blank the armour in `lines` and undo its dash-escapes. Return the lines that were blanked."""
    removed = []
    signed = in_block = False
    for number, line in enumerate(lines):
        bare = line.strip()
        if bare == _SIGNED:
            signed = True
        elif _BLOCK.fullmatch(bare):
            signed, in_block = False, True
        elif in_block:
            in_block = not bare.startswith("-----END PGP ")
        elif not (signed and _HEADER.match(line)):
            lines[number] = line.removeprefix("- ") if signed else line
            continue
        removed.append(line)
        lines[number] = ""
    return removed
