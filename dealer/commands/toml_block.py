"""Finding the TOML of an amendment among the lines of a message."""

import re
from collections import deque

from rules.errors import Refusal

_FENCE = re.compile(r"`{3,}\w*|\{+|\}+")
_TOML_LINE = re.compile(r"""#|\[.*\]\s*(#.*)?$|(?:[\w\s.-]|"[^"]*"|'[^']*')+=""")
_STRING_OR_COMMENT = re.compile(r""""[^"]*"|'[^']*'|#.*""")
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
    fewest_left = len(lines) - _MOST_LINES
    while lines:
        if len(lines) < fewest_left:
            lines.clear()
            raise Refusal(f"An amendment by mail has at most {_MOST_LINES} lines.")
        line = lines[0].translate(_STRAIGHT).strip()
        if block and _is_unfinished(block[-1]):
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


def _is_unfinished(line: str) -> bool:
    if len(line) > _LONGEST_LINE:
        return False
    bare = _STRING_OR_COMMENT.sub(lambda found: _unless_comment(found) and "0", line).rstrip()
    opened = bare.count("[") + bare.count("{") - bare.count("]") - bare.count("}")
    return opened > 0 or bare.endswith("=") or '"' in bare


def _unless_comment(found: re.Match[str]) -> str:
    return "" if found[0].startswith("#") else found[0]
