"""Noticing what looks like a move in a sentence that is not surely one."""

import re
from functools import cache
from typing import NamedTuple

from dealer.commands.catalogue import openers, phrases, read_command
from dealer.commands.english import talk, vague
from dealer.commands.english.vocabulary import QUALIFYING
from dealer.language.clause import Clause, outline
from dealer.language.command import Command, Question, Unreadable
from dealer.language.cursor import Cursor
from dealer.language.phrase import ADVERBS
from dealer.language.spelling import Speller
from dealer.language.tokens import excerpt, tokenize, word_set
from rules.errors import Refusal
from rules.model.cards import Face

ONLY_TALK = "the sentence only talks about it"
_VAGUE = 'It looks like a move, but I cannot tell which. Send "help" to see how each is written.'
_QUOTED = "it is in quotation marks"

LEAD_INS = word_set(ADVERBS.replace("|", " ")) | {"i"}
_BEFORE_VERB = LEAD_INS | word_set("to will shall would should might could can not never ll :")
_BEFORE_NAME = word_set("with w to give offer accept and /")


class Noticed(NamedTuple):
    end: int
    commands: list[Command] = []
    doubt: str | None = None
    talk: str | None = None


class _Hit(NamedTuple):
    """A command in its documented form, or the fault that kept it from being one."""

    verb: int
    end: int
    found: Command | Refusal


def may_hold_command(cursor: Cursor, start: int, end: int, *, widely: bool) -> bool:
    """A quick test for a sentence with no card in it: whether a command's verb is in its place.

    Unless it looks `widely`, that is only the start, or after "I" or "hereby".
    """
    leading = _BEFORE_VERB if widely else ("i", "hereby")
    tokens, first_words, verbs = cursor.tokens, openers(cursor.state), _verbs(cursor)
    for cursor.at in range(start, end):
        word, before = tokens[cursor.at].word, tokens[cursor.at - 1].word
        if cursor.at > start and before not in leading:
            continue
        if word.endswith("ing") and word[:-3] in first_words:
            return True
        if sees_opener(cursor) if word in first_words else verbs.meant(word):
            return True
    return False


def sees_opener(cursor: Cursor) -> bool:
    """Whether a command may begin at the cursor. "Am revealing" can, but not any other "am"."""
    word, after = cursor.peek().word, cursor.peek(1).word
    return word not in ("am", "are", "'") or after.endswith("ing") or after == "m"


def respell(cursor: Cursor, start: int, end: int) -> str:
    """Put right any typos in a verb, a name or a Back, and say which they were."""
    typos = []
    for place in reversed(range(start, end)):
        token = cursor.tokens[place]
        if meant := _meant(cursor, place, start):
            first, *rest = list(tokenize(f"x {meant}"))[1:]
            fixed = token._replace(word=first.word, text=first.text)
            cursor.tokens[place : place + 1] = [fixed, *rest]
            typos.append(f'"{excerpt([token], 30)}" as "{meant}"')
    return " and ".join(reversed(typos))


def notice(cursor: Cursor, start: int, end: int, last_cards: tuple[Face, ...]) -> Noticed:
    """The moves that a sentence seems to make or to talk about."""
    hits = _documented(cursor, start, end)
    end = max([end, *(hit.end for hit in hits)])
    clause = outline(cursor, start, end)
    clause.last_cards = last_cards
    readable = [hit for hit in hits if isinstance(hit.found, Command)]
    guesses = [] if readable[1:] else _paraphrased(clause)
    if fault := _half_command(cursor, start, end, hits, guesses):
        text = excerpt(cursor.tokens[start:end])
        doubt = f'I could not read "{text}"' if clause.has_any(QUALIFYING) else None
        return Noticed(end, [Unreadable(text, fault)], doubt)
    documented = [
        (hit.found, _is_talk(cursor, start, hit.verb, end))
        for hit in readable
        if isinstance(hit.found, Command)
    ]
    # A paraphrase may find more of the same move, but a documented form is the likelier move.
    if not guesses or any(
        not talked and type(c) is not type(guesses[0][0]) for c, talked in documented
    ):
        guesses = documented
    if all(is_talk for _, is_talk in guesses) and (hinted := _hinted(clause)):
        guesses = [(hinted, False)]
    if not guesses:
        if _is_quoted(cursor, start, end, []) or not vague.looks_like_a_move(clause):
            return Noticed(end)
        text = excerpt(cursor.tokens[start:end])
        return Noticed(end, [Unreadable(text, _VAGUE)], f'I could not read "{text}"')
    meant = [command for command, is_talk in guesses if not is_talk]
    if _is_quoted(cursor, start, end, hits):
        return Noticed(end, [guesses[0][0]], talk=_QUOTED)
    if not meant:
        return Noticed(end, [command for command, _ in guesses], talk=ONLY_TALK)
    return Noticed(end, meant, "I could not account for all of that sentence")


def _meant(cursor: Cursor, place: int, start: int) -> str | None:
    token = cursor.tokens[place]
    before = cursor.tokens[place - 1].word if place > start else "i"
    cursor.at = place + 1
    for pack in cursor.state.ruleset.packs:
        if glued := re.fullmatch(rf"{re.escape(pack)}((?:\d\d?|[jqka])[shdc])", token.word, re.I):
            return f"{pack} {glued[1].upper()}"
    if not token.word.isalpha() or cursor.is_card_word(token.word):
        return None
    if back := _backs(cursor.state.ruleset.packs).meant(token.word):
        return back.title() if cursor.maybe_face() else None
    if token.word[0] == "i" and token.word[1:] in _verb_words() and token.word[5:]:
        return f"I {token.word[1:]}"
    inflected = token.word.endswith(("ed", "ing", "s", "r"))
    verb = _verbs(cursor).meant(token.word) if before in LEAD_INS and not inflected else None
    if verb and token.word not in _verb_words():
        return verb
    cursor.at = place
    named = before in _BEFORE_NAME or cursor.peek(1).word == "'"
    common = token.text.islower() and before not in ("with", "w", "/")
    if named and not common and not cursor.maybe_player():
        return cursor.index.meant(token.word)
    return None


def _documented(cursor: Cursor, start: int, end: int) -> list[_Hit]:
    hits, first_words, place = [], openers(cursor.state), start
    while place < end:
        cursor.at = place
        try:
            found = read_command(cursor) if cursor.peek().word in first_words else None
        except Refusal as fault:
            hits.append(_Hit(place, place, fault))
            found = None
        # "Hand" and "rules" are mostly just words. But what a preview names is no move.
        if found and (not isinstance(found, Question) or cursor.tokens[place].word == "preview"):
            hits.append(_Hit(place, cursor.at, found))
            place = cursor.at
        else:
            place += 1
    return hits


def _paraphrased(clause: Clause) -> list[tuple[Command, bool]]:
    """The likeliest move in plain English, and whether it is only talked about."""
    guesses = [
        (guess.command, talk.is_talk(verb.before, verb.after, passive=verb.passive))
        for phrase in phrases()
        for verb in phrase.verbs_in(clause)
        if (guess := phrase.read(clause, verb))
    ]
    return sorted(guesses, key=lambda guess: guess[1])[:1]


def _hinted(clause: Clause) -> Command | None:
    """The move that a sentence hints at, unless it is plainly talk."""
    if talk.is_discussion(clause):
        return None
    return next(filter(None, (phrase.hint(clause) for phrase in phrases())), None)


def _half_command(
    cursor: Cursor, start: int, end: int, hits: list[_Hit], guesses: list[tuple[Command, bool]]
) -> str | None:
    """What is wrong, if the sentence begins as a command and cannot be read to its end."""
    if not hits or cursor.tokens[hits[0].verb].quoted or _is_talk(cursor, start, hits[0].verb, end):
        return None
    if any(token.word not in LEAD_INS for token in cursor.tokens[start : hits[0].verb]):
        return None
    rest = outline(cursor, max(hits[0].end, start), end)
    loose = [word for word in rest.words if cursor.is_card_word(word) or _is_garbled_card(word)]
    if isinstance(hits[0].found, Refusal):
        misnamed = rest.has(r"CARDS as an? \w+( \.)?$")
        guessed = any(not is_talk for _, is_talk in guesses)
        return str(hits[0].found) if not guessed or misnamed or (loose and rest.cards) else None
    if hits[1:] or not (loose or rest.has(r"^(, )?(and|&|\+)( \.)?$|other (ace|one|card)")):
        return None
    cursor.at = hits[0].end
    return str(cursor.expected("the end of the command", cursor.card_hint()))


def _is_talk(cursor: Cursor, start: int, verb: int, end: int) -> bool:
    before = "".join(f"{word} " for word in outline(cursor, start, verb).words)
    if cursor.tokens[verb].comma and before:
        before += ", "
    return talk.is_talk(before, outline(cursor, verb + 1, end).text)


def _is_quoted(cursor: Cursor, start: int, end: int, hits: list[_Hit]) -> bool:
    """Whether the move is in quotation marks, and not just a name or a card in it."""
    if hits:
        return cursor.tokens[hits[0].verb].quoted
    return sum(token.quoted for token in cursor.tokens[start:end]) > 3


def _is_garbled_card(word: str) -> bool:
    return len(word) < 4 and word[0].isdigit() and word[-1].isalpha() and not word.endswith("s")


def _verbs(cursor: Cursor) -> Speller:
    return _speller(tuple(word for word in openers(cursor.state) if len(word) > 4))


def _backs(packs: tuple[str, ...]) -> Speller:
    return _speller(tuple(back.casefold() for back in packs))


@cache
def _speller(known: tuple[str, ...]) -> Speller:
    return Speller(known)


def _verb_words() -> set[str]:
    return {*openers(), *(verb for phrase in phrases() for verb in phrase.verbs)}
