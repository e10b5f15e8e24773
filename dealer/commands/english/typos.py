"""Putting right a typo in a verb, a name or a Back. A move that needed this is only asked about."""

import re
from functools import cache

from dealer.commands.catalogue import openers, phrases
from dealer.commands.english.vocabulary import LEAD_INS
from dealer.language.cursor import Cursor
from dealer.language.spelling import Speller
from dealer.language.tokens import excerpt, mid_line, word_set

_BEFORE_NAME = word_set("with w to give offer accept and /")


def respell(cursor: Cursor, start: int, end: int) -> str:
    """Put right any typos among these tokens, and say which they were."""
    typos = []
    for place in reversed(range(start, end)):
        token = cursor.tokens[place]
        if meant := _meant(cursor, place, start):
            first, *rest = mid_line(meant)
            fixed = token._replace(word=first.word, text=first.text)
            cursor.tokens[place : place + 1] = [fixed, *rest]
            typos.append(f'"{excerpt([token], 30)}" as "{meant}"')
    return " and ".join(reversed(typos))


def verb_speller(cursor: Cursor) -> Speller:
    """A speller for the words that begin commands, but for the short ones."""
    return _speller(tuple(word for word in openers(cursor.state) if len(word) > 4))


def _meant(cursor: Cursor, place: int, start: int) -> str | None:
    token, packs = cursor.tokens[place], cursor.state.ruleset.packs
    word, before = token.word, cursor.tokens[place - 1].word if place > start else "i"
    cursor.at = place + 1
    for pack in packs:  # "redAS"
        glued = rf"{re.escape(pack)}((?:\d\d?|[jqka])[shdc])"
        if found := re.fullmatch(glued, word, re.IGNORECASE):
            return f"{pack} {found[1].upper()}"
    if not word.isalpha() or cursor.is_card_word(word):
        return None
    if back := _speller(tuple(pack.casefold() for pack in packs)).meant(word):
        return back.title() if cursor.maybe_face() else None
    if word[0] == "i" and len(word) > 5 and word[1:] in _verbs():  # "Ireveal"
        return f"I {word[1:]}"
    may_be_verb = before in LEAD_INS and not word.endswith(("ed", "ing", "s", "r"))
    if may_be_verb and (verb := verb_speller(cursor).meant(word)) and word not in _verbs():
        return verb
    cursor.at = place
    may_be_name = before in _BEFORE_NAME or cursor.peek(1).word == "'"
    is_common = token.text.islower() and before not in ("with", "w", "/")
    if may_be_name and not is_common and not cursor.maybe_player():
        return cursor.index.meant(word)
    return None


@cache
def _speller(known: tuple[str, ...]) -> Speller:
    return Speller(known)


def _verbs() -> set[str]:
    return {*openers(), *(verb for phrase in phrases() for verb in phrase.verbs)}
