"""Telling that a command stands alone, for those whose words are also common in talk."""

from dealer.language.cursor import Cursor
from dealer.language.tokens import Gap, words


def begins_alone(cursor: Cursor, opener: str) -> bool:
    """Whether the opener just read begins its sentence or line, and is no part of wrapped prose."""
    back = -len(words(opener))
    first, before = cursor.peek(back), cursor.peek(back - 1)
    is_inner = cursor.at + back == cursor.inner_at
    if first.gap == Gap.PARAGRAPH or first.bullet or before.word == ";" or is_inner:
        return True
    return first.gap == Gap.LINE or cursor.is_stop(back - 1)


def ends_alone(cursor: Cursor) -> bool:
    """Whether the sentence or line ends here, and not as a question."""
    cursor.take_near("please")
    word = cursor.peek().word
    return not word.startswith("?") and (cursor.at_line_end() or word == ";")
