"""Reading an answer to one of the Dealer's questions: yes, no, or the number of a choice."""

import re
from collections.abc import Sequence
from itertools import takewhile

from dealer.language.command import Command, Order, Unreadable
from dealer.language.english import COURTESY
from dealer.language.tokens import Token, one_of, words
from dealer.reading import bearing
from dealer.reading.general import Confirm, Decline
from dealer.reading.sentences import Sentence

_YES_WORDS = one_of(r"""
    yes+|yep|yeah|yup|yea|ya|aye|y|ok|okay|sure|confirm(ed)?|correct|affirmative|indeed
    absolutely|certainly|definitely|approved|agreed|of course|by all means|go ahead|go for it
    (please )?do (it|so)|please do|proceed|make it so|sounds good|gladly|i accept
    (that (s|is|was) )?(right|what i meant|me|it)$(?<!^it)(?<!^me)
    (i (m|am)|count me|deal me) in|i (do|did|meant it|mean it)
""")
_NO_WORDS = one_of(r"""
    no+|nope|nah|n|negative|never ?mind|forget it|cancel( it| that)?|void( it)?
    don't( do (it|that))?|do not( do (it|that))?|please don't|neither|none|not me
    not (now|this time|today)|count me out|i (m|am) out|(i (ll|will) )?pass
    (that|it) (wasn't|was not) me
""")
_YES, _NO = re.compile(rf"\b{_YES_WORDS}\b|[👍✅]"), re.compile(rf"{_NO_WORDS}\b")
_CHOICE = re.compile(
    r"\b(the |option |choice |number )?(?P<which>[1-9]|first|second|third|fourth)( one)?\b"
)
_ORDINALS = ("first", "second", "third", "fourth")


def mark_answer(sentences: Sequence[Sentence]) -> Sentence | None:
    """Turn the first plain yes or no into a command.

    Beside a move, a yes may be only a word. It is then left as it is, and its sentence returned.
    """
    commands = [command for sentence in sentences for command in sentence.commands]
    if any(isinstance(command, Confirm) for command in commands):
        return None
    moves = any(isinstance(command, Order | Unreadable) for command in commands)
    yes = None
    for sentence in sentences[:12]:
        clause = sentence.clause
        said = clause.tokens[:1] if sentence.commands else clause.tokens
        answer = _answer(said, clause.cursor.own_names)
        if moves and isinstance(answer, Confirm):
            yes = yes or (None if answer.choice else sentence)
        elif answer and not sentence.commands:
            sentence.commands = [answer]
            if moves:  # "Never mind" may be said of the move.
                sentence.doubt = bearing.unexplained(clause)
            return None
    return yes


def _answer(tokens: list[Token], own_names: list[str]) -> Command | None:
    """The answer that a sentence gives. A yes must be all of it, give or take good manners."""
    if len(tokens) > 16 or any(token.quoted or "?" in token.word for token in tokens):
        return None
    manners = COURTESY.union(*map(words, own_names)) | {
        "i",
        "you",
        "and",
        "then",
        "thing",
        "that",
        "it",
    }
    said = [token for token in tokens if token.word[0].isalnum() or token.word[0] in "👍✅"]
    text = " ".join(token.word for token in said)
    if no := _NO.match(text):
        rest = said[len(no[0].split()) :]
        in_its_clause = takewhile(lambda token: not token.comma, rest)
        return Decline() if manners.issuperset(token.word for token in in_its_clause) else None
    choice = _CHOICE.search(text)
    rest_words = _YES.sub("", _CHOICE.sub("", text, count=1)).split()
    if not manners.issuperset(rest_words) or not (choice or _YES.search(text)):
        return None
    if not choice:
        return Confirm()
    which = choice["which"]
    return Confirm(choice=int(which) if which.isdigit() else _ORDINALS.index(which) + 1)
