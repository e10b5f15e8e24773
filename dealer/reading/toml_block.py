"""Finding the TOML of an amendment among the lines of a message."""

import re
from collections import deque

from rules.errors import Refusal

_FENCE = re.compile(r"`{3,}\w*|\{+|\}+")
_TOML_LINE = re.compile(r"""#|\[.*\]\s*(#.*)?$|(?:[\w\s.-]|"[^"]*"|'[^']*')+=""")
_STRING_OR_COMMENT = re.compile(r""""[^"]*"|'[^']*'|#.*""")
_LONG_STRING = re.compile(r"""[^=#]+=\s*("{3}|'{3})(.*)""")
_BROKEN_OFF = re.compile(r"([-+*/%=<>]|\b(and|or|not|in|if|else))$|^\s*(if|elif|for)\b[^:]*$")
_STRAIGHT = str.maketrans("“”„‘’\xa0", '"""\'\' ')  # Phones curl quotes as they are typed.
_LONGEST_LINE = 1000
_MOST_LINES = 1000


def take_block(lines: deque[str]) -> str:
    """Take the TOML off the front of the lines: all within a fence, or all that looks like it.

    A line that a mail client has wrapped is joined again.
    """
    while lines and not lines[0].strip():
        lines.popleft()
    fenced = bool(lines and _FENCE.fullmatch(lines[0].strip()))
    if fenced:
        lines.popleft()
    block: list[str] = []
    quotes = ""  # those that will end the long string that is open
    fewest_left = len(lines) - _MOST_LINES
    while lines:
        if len(lines) < fewest_left:
            lines.clear()
            raise Refusal(f"An amendment by mail has at most {_MOST_LINES} lines.")
        line = lines[0].translate(_STRAIGHT).strip()
        if quotes:
            _add_script_line(block, lines[0].translate(_STRAIGHT).rstrip())
            quotes = "" if quotes in line else quotes
        elif (opening := _LONG_STRING.fullmatch(line[:_LONGEST_LINE])) and opening[
            1
        ] not in opening[2]:
            block.append(line)
            quotes = opening[1]
        elif block and _is_unfinished(block[-1]):
            block[-1] = f"{_STRING_OR_COMMENT.sub(_unless_comment, block[-1])} {line}"
        elif fenced and _FENCE.fullmatch(line):
            lines.popleft()
            break
        elif fenced or not line or _TOML_LINE.match(line[:_LONGEST_LINE]):
            block.append(line)
        else:
            lines.appendleft("")  # What follows is a paragraph of its own.
            break
        lines.popleft()
    return "\n".join(block).strip()


def _add_script_line(block: list[str], line: str) -> None:
    """Add a line with its indent or, if a mail client has broken it off the last, to that."""
    last = block[-1]
    if len(last) <= _LONGEST_LINE and not _is_edge_of_long_string(last):
        bare = _bare(last)
        if '"' in bare or _BROKEN_OFF.search(bare):
            block[-1] = f"{last} {line.lstrip()}"
            return
    block.append(line)


def _is_edge_of_long_string(line: str) -> bool:
    return '"""' in line or "'''" in line


def _bare(line: str) -> str:
    """A line with no comment, and with a 0 for each whole string."""
    return _STRING_OR_COMMENT.sub(lambda found: _unless_comment(found) and "0", line).rstrip()


def _is_unfinished(line: str) -> bool:
    if len(line) > _LONGEST_LINE or _is_edge_of_long_string(line):
        return False
    bare = _bare(line)
    opened = bare.count("[") + bare.count("{") - bare.count("]") - bare.count("}")
    return opened > 0 or bare.endswith("=") or '"' in bare


def _unless_comment(found: re.Match[str]) -> str:
    return "" if found[0].startswith("#") else found[0]
