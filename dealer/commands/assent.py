"""Reading an answer to one of the Dealer's questions: yes, no, or the number of a choice."""

import re

from dealer.commands.english.vocabulary import COURTESY
from dealer.commands.general import Confirm, Decline
from dealer.language.command import Command
from dealer.language.tokens import Token, one_of, words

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


def answer(tokens: list[Token], own_names: list[str]) -> Command | None:
    """The answer that a sentence gives. A yes must be all of it, give or take good manners."""
    if len(tokens) > 16 or any(token.quoted or "?" in token.word for token in tokens):
        return None
    manners = COURTESY.union(*map(words, own_names)) | {"i", "thing", "that", "it"}
    said = [token for token in tokens if token.word[0].isalnum() or token.word[0] in "👍✅"]
    text = " ".join(token.word for token in said)
    if no := _NO.match(text):
        rest = said[len(no[0].split()) :]
        is_all = manners.issuperset(token.word for token in rest)
        return Decline() if is_all or rest[0].comma else None
    choice = _CHOICE.search(text)
    rest_words = _YES.sub("", _CHOICE.sub("", text, count=1)).split()
    if not manners.issuperset(rest_words) or not (choice or _YES.search(text)):
        return None
    if not choice:
        return Confirm()
    which = choice["which"]
    return Confirm(choice=int(which) if which.isdigit() else _ORDINALS.index(which) + 1)
