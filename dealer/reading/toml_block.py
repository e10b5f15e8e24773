"""Finding the TOML of an amendment in a message: as it was typed, or not at all."""

import re
import tomllib
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise, takewhile
from typing import NamedTuple

from dealer.wrapping import was_wrapped
from rules.errors import Refusal

_FENCE = re.compile(r"`{3,}\w*|\{+|\}+")
_TOML_LINE = re.compile(r"""#|\[.*\]\s*(#.*)?$|(?:[\w\s.-]|"[^"]*"|'[^']*')+=""")
_SURELY_TOML = re.compile(r"""\[+[\w.'" -]+\]+$|[\w.'"-]+ ?= ?\S""")
_STRING_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'[^']*'|#.*""")
_LONG_STRING = re.compile(r"""[^=#]+=\s*("{3}|'{3})(?!.*\1)""")
_BROKEN_OFF = re.compile(r"([-+*/%=<>]|\b(and|or|not|in|if|else))$|^\s*(if|elif|for)\b[^:]*$")
_STRAIGHT = str.maketrans("“”„‘’", '"""\'\'')  # Phones curl quotes as they are typed.
_LONGEST_LINE = 1000
_MOST_LINES = 1000
_MOST_DOTS = 2000  # The TOML parser is quadratic in the depth of a dotted key.
_ADVICE = "Attach the TOML as a file whose name ends in .toml, which no mail program alters."


class AsSent(NamedTuple):
    """A message's text before its quotes and marks were taken out, and its attached TOML."""

    text: str = ""
    files: Sequence[str] = ()


def take_toml(lines: deque[str], sent: AsSent, command: re.Pattern[str]) -> str:
    """The TOML at the front of the lines, which are taken off, or else the attached TOML.

    `command` finds the next command, below which any TOML is that one's.
    """
    block, count = _block(lines)
    if not _is_valid(block):
        block, count = _block(line.translate(_STRAIGHT) for line in lines)
    taken = _bare_lines(lines.popleft() for _ in range(count))
    lines.appendleft("")  # What follows is a paragraph of its own.
    if count > _MOST_LINES:
        lines.clear()
        raise Refusal(f"An amendment by mail has at most {_MOST_LINES} lines. {_ADVICE}")
    found = list(filter(None, (block, *sent.files)))
    if found[1:]:
        raise Refusal("I found TOML in more than one place. Write it, or attach one file of it.")
    if block and sent.text:
        _check_whole(taken, sent.text, command)
        _check_comments(block.splitlines())
    return "".join(found)


def _is_valid(toml: str) -> bool:
    with suppress(ValueError, RecursionError):
        return toml.count(".") < _MOST_DOTS and bool(tomllib.loads(toml))
    return False


def _check_whole(taken: list[str], text: str, command: re.Pattern[str]) -> None:
    """Refuse unless these lines stood together in the message, just so, with no more TOML below."""
    sent = "\n".join(_bare_lines(text.splitlines())) + "\n"
    _, whole, below = sent.partition("\n".join(taken) + "\n")
    if not whole:
        pairs = zip(taken[1:], sent.partition(f"{taken[0]}\n")[2].splitlines(), strict=False)
        lost = next((typed for kept, typed in pairs if kept != typed), taken[0])
        raise Refusal(
            f"The line {lost[:80]!r} may have been lost or altered, since it looks like a quote or "
            f"like emphasis. {_ADVICE}"
        )
    rest = [*takewhile(lambda it: not (command.search(it) or "===" in it), below.split("\n"))]
    if not _FENCE.fullmatch(taken[-1]) and any(map(_SURELY_TOML.match, rest)):
        raise Refusal(
            f"The line {rest[0][:80]!r} is not TOML, but there is more TOML below it. If it was "
            f"broken off the line above, shorten that. {_ADVICE}"
        )


def _check_comments(lines: list[str]) -> None:
    """Refuse a line that may be the end of a comment, which a mail client has broken off."""
    for line, below in pairwise(lines):
        may_be_its_end = below[:1].strip() not in ("", "#") and not _is_edge_of_long_string(below)
        if may_be_its_end and was_wrapped(line, below) and _has_comment(line):
            raise Refusal(
                f"The line {below[:80]!r} may be the end of the long comment above it. If it is "
                f"not, put a blank line between them. {_ADVICE}"
            )


def _has_comment(line: str) -> bool:
    return _STRING_OR_COMMENT.sub(_unless_comment, line) != line


def _bare_lines(lines: Iterable[str]) -> list[str]:
    return list(filter(None, (" ".join(line.split())[:_LONGEST_LINE] for line in lines)))


def _block(lines: Iterable[str]) -> tuple[str, int]:
    """All within a fence, or all that looks like TOML, and how many lines that is.

    A line that a mail client has wrapped is joined again.
    """
    block: list[str] = []
    quotes = ""  # those that will end the long string that is open
    is_fenced, count = False, 0
    for count, written in enumerate(lines, 1):
        line = written.strip()
        if count > _MOST_LINES:
            break
        if quotes:
            _add_script_line(block, written.rstrip())
            quotes = "" if quotes in line else quotes
        elif opening := _LONG_STRING.match(line[:_LONGEST_LINE]):
            block.append(line)
            quotes = opening[1]
        elif block and _is_unfinished(block[-1]):
            block[-1] = f"{_STRING_OR_COMMENT.sub(_unless_comment, block[-1])} {line}"
        elif _FENCE.fullmatch(line) and (is_fenced or not any(block)):
            if is_fenced:
                break
            is_fenced = True
        elif is_fenced or not line or _TOML_LINE.match(line[:_LONGEST_LINE]):
            block.append(line)
        else:
            count -= 1
            break
    return "\n".join(block).strip(), count


def _add_script_line(block: list[str], line: str) -> None:
    """Add a line with its indent or, if a mail client has broken it off the last, to that."""
    last = block[-1]
    if len(last) <= _LONGEST_LINE and not _is_edge_of_long_string(last):
        bare = _bare(last)
        if '"' in bare or (_BROKEN_OFF.search(bare) and not _has_comment(last)):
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
