"""Making a move by pointing at a quote: "I do so", "Agreed", "So am I" or "TTttPF".

That last is a nomic's "this time to the public forum", after a post to the wrong list. Such words
run at once only over a quote that is nothing but a sure move: the writer's own, a statement, or
an offer to em.
"""

import re
from collections.abc import Callable, Sequence

from dealer.commands.catalogue import all_commands
from dealer.language.command import Command, Order
from dealer.language.tokens import one_of
from dealer.reading.parser import Doubt, Parsed, mentioned, parse
from rules.model.state import State


def _phrases(lines: str) -> re.Pattern[str]:
    return re.compile(rf"\b{one_of(lines)}\b".replace(" ", r"\s+"), re.IGNORECASE)


_I = "I (?:(?:hereby|now|also) )*"
_APOLOGY = r"(?:(?:oops|whoops|argh|sorry|wrong (?:list|forum))[.,!]? ){0,3}"
_REPOSTING = "T?Tt+PF|(this time|again|re-?sending|re-?posting),? to the (public )?(forum|list)"
_OWN = _phrases(f"""
    {_APOLOGY}({_REPOSTING}|{_I}do (so|that|this|it)|{_I}(do|repeat) the (above|below|quoted))
""")
_THAT = "( to)? (this|that|it|the (above|below)( trade)?)"
_AGREEING = _phrases(rf"""
    (I (hereby |gladly )?(accept|agree)({_THAT})?|I(['’]ll)? take it)(?=\s*([.!,]|$))
    (?<!\w\s)(accepted|agreed|(it['’]s a )?deal|you['’]re on)(?=\s*([.!,]|$))
""")
_LIKEWISE = _phrases("(so|as) (am|do) I|me too|I am too|likewise|ditto|same here")
# These two only lead to a question.
_ECHOING = _phrases(r"""
    above|below|official|publicly|public forum|re-?post\w*|re-?send\w*|for real|same|stands?
    I mean it|I (now |hereby )?do|here goes|done|as promised|go(ing)? ahead|make it so
    (carry|follow)(ing)? (\w+ )?(out|through)
""")
_WILLING = _phrases(r"""
    yes|yep|ok|okay|sure|fine|sold|done|(?<!next\s)(?<!the\s)deal|agreed?|accept\w*|let['’]s|go on
    why not|works for me|sounds good|happy to|gladly|I['’]m in
""")
_UNWILLING = _phrases(r"no|(?<!why\s)not|never|nope|nah|decline|refuse|maybe|think|\w+n['’]t")
_LONGEST_HINT = 200  # characters


def adopted(
    text: str,
    quote: str,
    author: int | None,
    state: State,
    writer: int | None,
    read: Callable[[str], Parsed],
) -> Parsed | None:
    """What the writer's text asks for, if it takes its move from a quote of this author's."""
    is_hint = len(text) < _LONGEST_HINT and not _UNWILLING.search(text)
    for phrase, hint in ((_LIKEWISE, None), (_AGREEING, _WILLING), (_OWN, _ECHOING)):
        is_said = phrase.search(text)
        if not is_said and not (is_hint and hint and hint.search(text)):
            continue
        if not (moves := _meant_by(phrase, quote, author, state, writer)):
            continue
        is_own = author == writer or (not author and re.search(_REPOSTING, text, re.IGNORECASE))
        may_adopt = is_said and (is_own or phrase is not _OWN)
        quoted = parse(quote, state, author or None, forum=True) if may_adopt else Parsed()
        if quoted.commands and not quoted.doubt and not quoted.skipped:
            standing_in = f"I {moves[0].spell(state).removeprefix('I ')}"
            in_place = read(phrase.sub(lambda _: standing_in, text))  # noqa: B023
            if in_place.commands and set(in_place.commands) == set(read(standing_in).commands):
                return Parsed(list(moves))
        if any(isinstance(move, Order) for move in read(text).moves):
            return None
        return Parsed(doubt=Doubt("the move is only in the text that you quote", [list(moves)]))
    return None


def _meant_by(
    phrase: re.Pattern[str], quote: str, author: int | None, state: State, writer: int | None
) -> Sequence[Command]:
    """The moves that a phrase makes of those that are quoted."""
    quoted = mentioned(quote, state, writer if phrase is _OWN else None, forum=True)
    orders = [each for each in quoted if isinstance(each, Order)]
    if phrase is _OWN:
        return orders
    found: Sequence[Command | None]
    if phrase is _LIKEWISE:
        authors = [author] if author and author != writer else []
        found = [each.matched(state, writer, authors) for each in orders]
    else:
        found = [kind.agreeing_to(each, writer) for each in orders for kind in all_commands()]
    return [*filter(None, found)][:1]
