"""The first release's judging of the words after a command, kept for code that imports it.

The product uses `dealer.commands.english` instead.
"""

from enum import Enum, auto

from dealer._compat import prose
from dealer.commands.catalogue import read_command
from dealer.language.command import Question
from dealer.language.cursor import Cursor
from dealer.language.tokens import END, Gap, Token, excerpt
from rules.errors import Refusal

_MANNERS = ("please", "thanks", "thank you", "cheers", "now", "too", "as well")
_LEAD_INS = ("i", "hereby", "also", "then", "please", "show", "send", "me", "my", "now")
_JOINS = ("and then", "and", "then", ";")
_REASONS = ("because", "since", "so", "and i", ";")
_SECOND_THOUGHTS = (
    *("only if", "but only", "unless", "provided", "assuming", "that is if", "on condition"),
    *("just kidding", "or not", "not really"),
)
_TALK = prose.CONDITIONS | prose.QUALIFIERS
_MORE_TO_COME = ("&", "+", "/", ":", "...")


class Ending(Enum):
    CLEAN = auto()
    HEDGED = auto()
    UNREADABLE = auto()


def ending(cursor: Cursor, asks: bool) -> Ending:
    """Judge what follows, passing over good manners."""
    while cursor.take_near(*_MANNERS) or (asks and _passes_asking(cursor)):
        pass
    start = cursor.at
    try:
        return _of_question(cursor) if asks else _of_order(cursor)
    finally:
        cursor.at = start


def _passes_asking(cursor: Cursor) -> bool:
    """As in "How many points do I have?"."""
    token = cursor.peek()
    asking = token.word in prose.ASKING and token.word not in _JOINS and token.gap < Gap.LINE
    if asking:
        cursor.at += 1
    return asking


def _of_question(cursor: Cursor) -> Ending:
    token = cursor.peek()
    if token.gap >= Gap.LINE or not token.word[0].isalnum():
        return Ending.CLEAN
    joined = cursor.take(*_JOINS) or token.comma
    return Ending.CLEAN if joined else Ending.UNREADABLE


def _of_order(cursor: Cursor) -> Ending:
    token = cursor.peek()
    if token is END:
        return Ending.CLEAN
    if "?" in token.word or (cursor.peek(1).word.startswith("?") and cursor.is_stop()):
        return Ending.HEDGED
    if cursor.is_stop() or cursor.is_stop(-1) or token.gap == Gap.PARAGRAPH or token.bullet:
        return _after_stop(cursor)
    if token.gap == Gap.LINE and _begins_anew(cursor):
        return Ending.CLEAN
    return _of_same_sentence(cursor)


def _after_stop(cursor: Cursor) -> Ending:
    stopped = cursor.is_stop()
    if stopped:
        cursor.at += 1
    token = cursor.peek()
    cursor.take("(")
    runs_on = not stopped and token.text.islower() and token.word in prose.CONDITIONS
    if runs_on or cursor.take(*_SECOND_THOUGHTS):
        return Ending.HEDGED
    line = _line(cursor.rest(8))
    stray_card = len(line) < 8 and cursor.card_ahead(min(len(line), 3)) and _is_only_cards(cursor)
    return Ending.UNREADABLE if stray_card and not _at_command(cursor) else Ending.CLEAN


def _is_only_cards(cursor: Cursor) -> bool:
    """Tells a card that fell off the list from a new sentence about a card."""
    start = cursor.at
    alone = not cursor.maybe_card() or cursor.peek().gap >= Gap.LINE or cursor.is_stop()
    alone = alone or cursor.peek().comma
    cursor.at = start
    return alone


def _begins_anew(cursor: Cursor) -> bool:
    """Whether a new line is a new thought, and not the same sentence wrapped."""
    if _at_command(cursor):
        return True
    rest = cursor.rest(3)
    first = rest[0]
    if first.word in _TALK or cursor.card_ahead(3):
        return False
    if any(token.word in prose.CONDITIONS | prose.REPORTS for token in rest):
        return False
    if first.word[0] in "-~_=" or first.word in prose.GREETINGS - {"right", "ok", "okay"}:
        return True
    if cursor.sender and cursor.maybe_player() == cursor.sender:
        return True
    tag_question = any("?" in token.word for token in rest[:2])
    return first.text[0].isupper() and not tag_question


def _of_same_sentence(cursor: Cursor) -> Ending:
    rest = cursor.rest()
    if rest[0].word in _TALK or "?" in rest[-1].word or _has_condition(rest):
        return Ending.HEDGED
    if not any(token.word[0].isalnum() for token in _line(rest)) and not cursor.card_ahead(4):
        return Ending.UNREADABLE if excerpt(_line(rest)) in _MORE_TO_COME else Ending.CLEAN
    start = cursor.at
    if (cursor.take(*_JOINS) or rest[0].comma) and _at_command(cursor):
        return Ending.CLEAN
    cursor.at = start
    reason = cursor.take(*_REASONS) and not cursor.card_ahead(4)
    return Ending.CLEAN if reason else Ending.UNREADABLE


def _has_condition(tokens: list[Token]) -> bool:
    return any(token.word in prose.CONDITIONS for token in tokens)


def _at_command(cursor: Cursor) -> bool:
    start = cursor.at
    while cursor.at < start + 6 and cursor.take(*_LEAD_INS):
        pass
    try:
        command = read_command(cursor)
        if isinstance(command, Question):  # "Rules permitting" is no command.
            return ending(cursor, asks=True) == Ending.CLEAN
        return command is not None
    except Refusal:
        return True
    finally:
        cursor.at = start


def _line(tokens: list[Token]) -> list[Token]:
    breaks = (at for at, token in enumerate(tokens) if at and token.gap >= Gap.LINE)
    return tokens[: next(breaks, None)]
