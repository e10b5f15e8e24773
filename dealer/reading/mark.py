"""The mark `Dealer, now:`, by which the move in a writer's first line runs whatever else e says."""

import re

from dealer.duties.form import Written
from dealer.language.clause import DANGLING
from dealer.language.command import Command, Unreadable
from dealer.language.cursor import Cursor
from dealer.reading.parser import parse
from dealer.wrapping import was_wrapped
from rules.model.state import State

MARK = re.compile(r"\s*dealer[ \t]*,?[ \t]*now[ \t]*:[ \t]*(?P<list>\n\s*)?", re.IGNORECASE)
_MOST_LINES = 30
_LONGEST = 4000  # characters


def split(text: str, state: State, writer: int | None, forum: bool) -> tuple[list[Command], str]:
    """The commands that the mark covers, and the rest of the text. It covers only whole lines."""
    if not (mark := MARK.match(text)):
        return [], text
    start = mark.end()
    lines = text[start : start + _LONGEST].partition("\n\n")[0].split("\n")[:_MOST_LINES]
    commands: list[Command] = []
    end = start
    for count in range(1, len(lines) + 1):
        covered = "\n".join(lines[:count])
        parsed = parse(covered, state, writer, forum=forum)
        if any(isinstance(it, Written) and it.has_block for it in parsed.commands):
            break  # TOML is read whole, and is always shown before it is enacted.
        has_another = commands and len(parsed.commands) > len(commands)
        if not (parsed.commands or parsed.doubt) or (has_another and not mark["list"]):
            break
        is_sure = not parsed.doubt and not any(isinstance(it, Unreadable) for it in parsed.commands)
        if is_sure and not _goes_on(text, start + len(covered), state):
            commands, end = parsed.commands, start + len(covered)
    return (commands, text[end:]) if commands else ([], text)


def _goes_on(text: str, end: int, state: State) -> bool:
    """Whether the line that ends here is unfinished, so that its move may be only half of one."""
    line = text[:end].rpartition("\n")[2]
    rest, below, *_ = f"{text[end : end + _LONGEST]}\n".split("\n")
    if rest or line.endswith(",") or line.rpartition(" ")[2] in DANGLING:
        return True
    may_continue = below[:1].islower() or Cursor(below, state, None, forum=False).peek_card()
    return bool(may_continue) and not line.endswith((".", "!")) and was_wrapped(line, below)
