"""Making a move by pointing at a quote: "I do so", "I accept", or "TTttPF".

That last is a nomic's "this time to the public forum", after a post to the wrong list.
"""

import re
from collections.abc import Callable, Sequence

from dealer.language.command import Command, Order
from dealer.language.cursor import Cursor
from dealer.language.tokens import one_of, without_our_letters
from dealer.mail.parsing.message import Message
from dealer.reading.catalogue import all_commands
from dealer.reading.parser import Doubt, Parsed, mentioned, parse
from rules.model.state import State

_I = r"I\s+(?:(?:hereby|now|also)\s+)*"
_PLACE = r"(?:the\s+)?(?:\w+\s+)?(?:forum|list|PF|business)"
_QUOTE = r"(?:the\s+)?(?:above|below|quoted|foregoing|same)(?:\s+(?:quoted|actions?|moves?|text))*"
# This and the next make the move outright. `_ECHOING` and `_WILLING` only lead to a question.
_ADOPTING = re.compile(
    one_of(rf"""
        T?Tt+PF
        (and\s+)?(this\s+time|again|re-?sending|re-?posting|re-?sent|now),?\s+(to|on|in)\s+{_PLACE}
        {_I}do\s+((just|exactly)\s+)?(so|that|this|it|as\s+(quoted|I\s+said|promised|announced))
        {_I}(do|repeat|re-?post|re-?send|re-?affirm|affirm|perform|take|make)\s+{_QUOTE}
    """).join((r"\b", r"\b")),
    re.IGNORECASE,
)
_AGREEING = re.compile(
    r"\b(?:I\s+(?:(?:hereby|gladly|happily)\s+)?(?:accept|agree)(?:\s+(?:to\s+)?(?:this|that|it|the\s+(?:above|below)(?:\s+\w+)?))?"
    r"|accepted|agreed|(?:it['’]s\s+a\s+)?deal|you['’]re\s+on"
    r"|I(?:['’]ll)?\s+take\s+it)\b(?=\s*(?:[.!,]|$))",
    re.IGNORECASE | re.MULTILINE,
)
_LIKEWISE = re.compile(
    r"\b(?:(?:and\s+)?(?:so|as)\s+(?:am|do)\s+I|me\s+too|I\s+am\s+too|likewise|ditto|same\s+here)\b",
    re.IGNORECASE,
)
_WRONG_LIST = re.compile(  # the apology that comes with a repost
    r"(?:^|(?<=[.!\n]))[^.!\n]{0,60}\b(?:(?:wrong|discussion) (?:list|forum|address)|Nt+PF)"
    r"(?:,? (?:sorry|again|by (?:mistake|accident)))*(?:[.!,;]|$)|^\s*(?:oops|whoops|sorry)[.!,]",
    re.IGNORECASE,
)
_ECHOING = re.compile(
    r"\b(?:above|below|official|publicly|public forum|re-?post\w*|re-?send\w*|for real"
    r"|same|stands?|I mean it|I (?:now |hereby )?do|here goes|done|as promised"
    r"|go(?:ing)? ahead|make it so|(?:carry|follow)(?:ing)? (?:\w+ )?(?:out|through))\b",
    re.IGNORECASE,
)
_WILLING = re.compile(
    r"\b(?:yes|yep|ok|okay|sure|fine|sold|done|(?<!next )(?<!the )deal|agreed?|accept\w*|let['’]s"
    r"|go on|why not|works for me|sounds good|happy to|gladly|I['’]m in)\b",
    re.IGNORECASE,
)
_UNWILLING = re.compile(
    r"\b(?:no|(?<!why )not|never|nope|nah|decline|refuse|maybe|think)\b|n['’]t\b", re.IGNORECASE
)
_INTENDING = re.compile(
    r"\bI(?:\s+(?:hereby\s+)?(?:intend\s+to|plan\s+to|will|shall|am\s+going\s+to)|['’]ll)\b"
)
_LONGEST = 5000  # characters of the writer's own
_LONGEST_HINT = 200

Reader = Callable[[str], Parsed]


def adopted(
    text: str, message: Message, state: State, sender: int | None, reader: Reader
) -> Parsed | None:
    """What the writer's text asks for, if it takes its move from the text that it quotes."""
    if not (quoted := message.quoted) or len(text) > _LONGEST:
        return None
    text = _WRONG_LIST.sub("", without_our_letters(text)).rstrip(": \n")
    hinting = len(text) < _LONGEST_HINT and not _UNWILLING.search(text)
    if _LIKEWISE.search(text) and (moves := _matching(message, state, sender)):
        sure = _in_place(_LIKEWISE, text, moves, state, reader)
        return sure or _hinted(text, moves, reader)
    if _WILLING.search(text) or _AGREEING.search(text):
        theirs = mentioned(quoted, state, None, forum=True)
        answers = (kind.agreeing_to(each, sender) for each in theirs for kind in all_commands())
        if moves := [*filter(None, answers)][:1]:
            sure = _in_place(_AGREEING, text, moves, state, reader)
            return sure or (_hinted(text, moves, reader) if hinting else None)
    adopts = _ADOPTING.search(text)
    if not adopts and not _ECHOING.search(text):
        return None
    original = parse(_INTENDING.sub("I", quoted[:_LONGEST]), state, sender, forum=True)
    talked_of = mentioned(quoted, state, sender, forum=True) if adopts else []
    orders = [move for move in original.moves or talked_of if isinstance(move, Order)]
    if not orders:
        return None
    sure = _in_place(_ADOPTING, text, orders, state, reader) if original.commands else None
    return sure or (_hinted(text, orders, reader) if hinting or adopts else None)


def _matching(message: Message, state: State, sender: int | None) -> list[Command]:
    """What "So am I" makes of the move that another player is quoted as making."""
    attribution = message.other_text.lstrip().partition("\n>")[0][:300]
    cursor = Cursor("" if attribution.startswith(">") else attribution, state, sender, forum=True)
    named = set()
    while cursor.peek().word:
        if player := cursor.maybe_player():
            named.add(player)
        else:
            cursor.at += 1
    theirs = (each for each in mentioned(message.quoted, state, None, forum=True))
    matches = (
        each.matched(state, sender, named - {sender}) for each in theirs if isinstance(each, Order)
    )
    return [match] if (match := next(filter(None, matches), None)) else []


def _in_place(
    phrase: re.Pattern[str], text: str, moves: Sequence[Command], state: State, reader: Reader
) -> Parsed | None:
    """The moves, if the text is all accounted for with one of them in place of the phrase."""
    if not phrase.search(text):
        return None
    standing_in = f"I {moves[0].spell(state).removeprefix('I ')}"
    alone, parsed = reader(standing_in), reader(phrase.sub(lambda _: standing_in, text))
    is_same = parsed.commands and set(parsed.commands) == set(alone.commands)
    return Parsed(list(moves)) if is_same else None


def _hinted(text: str, moves: Sequence[Command], reader: Reader) -> Parsed | None:
    """A question about the quoted moves, unless the text has a move of its own."""
    if any(isinstance(move, Order) for move in reader(text).moves):
        return None
    return Parsed(doubt=Doubt("the move is only in the text that you quote", [list(moves)]))
