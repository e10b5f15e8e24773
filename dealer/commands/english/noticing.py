"""Noticing what looks like a move in a sentence that is not surely one."""

from typing import NamedTuple

from dealer.commands.catalogue import openers, phrases, read_command
from dealer.commands.english import talk, typos, vague
from dealer.commands.english.vocabulary import LEAD_INS, QUALIFYING
from dealer.language.clause import Clause, outline
from dealer.language.command import Command, Question, Unreadable
from dealer.language.cursor import Cursor
from dealer.language.tokens import excerpt, word_set
from rules.errors import Refusal
from rules.model.cards import Face

ONLY_TALK = "the sentence only talks about it"
UNACCOUNTED = "I could not account for all of that sentence"
_VAGUE = 'It looks like a move, but I cannot tell which. Send "help" to see how each is written.'
_QUOTED = "it is in quotation marks"

_BEFORE_VERB = LEAD_INS | word_set("to will shall would should might could can not never ll :")


class Noticed(NamedTuple):
    """What was found in a sentence. The fields are those of a `Sentence`."""

    end: int
    commands: list[Command] = []
    doubt: str | None = None
    talk: str | None = None


class _Sighting(NamedTuple):
    command: Command
    is_talk: bool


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
    tokens, first_words, verbs = cursor.tokens, openers(cursor.state), typos.verb_speller(cursor)
    for place in range(start, end):
        if place > start and tokens[place - 1].word not in leading:
            continue
        cursor.at, word = place, tokens[place].word
        if word.endswith("ing") and word[:-3] in first_words:
            return True
        if sees_opener(cursor) if word in first_words else verbs.meant(word):
            return True
    return False


def sees_opener(cursor: Cursor) -> bool:
    """Whether a command may begin at the cursor. "Am revealing" can, but not any other "am"."""
    word, after = cursor.peek().word, cursor.peek(1).word
    return word not in ("am", "are", "'") or after.endswith("ing") or after == "m"


def notice(cursor: Cursor, start: int, end: int, last_cards: tuple[Face, ...]) -> Noticed:
    """The moves that a sentence seems to make or to talk about."""
    hits = _documented(cursor, start, end)
    end = max([end, *(hit.end for hit in hits)])
    clause, text = outline(cursor, start, end), excerpt(cursor.tokens[start:end])
    clause.last_cards = last_cards
    # A preview is never passed over as talk, or the move in it might be taken for a real one.
    documented = [
        _Sighting(hit.found, False)
        if isinstance(hit.found, Question)
        else _Sighting(hit.found, _is_talk(cursor, start, hit.verb, end))
        for hit in hits
        if isinstance(hit.found, Command)
    ]
    paraphrase = None if documented[1:] else _paraphrased(clause)
    if fault := _half_command(cursor, start, end, hits, paraphrase):
        doubt = f'I could not read "{text}"' if clause.has_any(QUALIFYING) else None
        return Noticed(end, [Unreadable(text, fault)], doubt)
    sightings = _likeliest(clause, documented, paraphrase)
    if not sightings:
        if _is_quoted(cursor, start, end, []) or not vague.looks_like_a_move(clause):
            return Noticed(end)
        return Noticed(end, [Unreadable(text, _VAGUE)], f'I could not read "{text}"')
    if _is_quoted(cursor, start, end, hits):
        return Noticed(end, [sightings[0].command], talk=_QUOTED)
    if meant := [each.command for each in sightings if not each.is_talk]:
        return Noticed(end, meant, UNACCOUNTED)
    return Noticed(end, [each.command for each in sightings], talk=ONLY_TALK)


def hinted(clause: Clause) -> Command | None:
    """The move that a sentence hints at, unless it is plainly talk."""
    hint = next(filter(None, (phrase.hint(clause) for phrase in phrases())), None)
    return None if not hint or talk.is_discussion(clause) else hint


def _likeliest(
    clause: Clause, documented: list[_Sighting], paraphrase: _Sighting | None
) -> list[_Sighting]:
    """A paraphrase may find more of the same move, but a documented form is the likelier move."""
    kinds = {type(each.command) for each in documented if not each.is_talk}
    sightings = [paraphrase] if paraphrase and kinds <= {type(paraphrase.command)} else documented
    if all(each.is_talk for each in sightings) and (hint := hinted(clause)):
        return [_Sighting(hint, is_talk=False)]
    return sightings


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


def _paraphrased(clause: Clause) -> _Sighting | None:
    """The first move in plain English that is made or, failing that, talked about."""
    sightings = (
        _Sighting(guess.command, talk.is_talk(verb.before, verb.after, passive=verb.passive))
        for phrase in phrases()
        for verb in phrase.verbs_in(clause)
        if (guess := phrase.read(clause, verb))
    )
    return min(sightings, key=lambda each: each.is_talk, default=None)


def _half_command(
    cursor: Cursor, start: int, end: int, hits: list[_Hit], paraphrase: _Sighting | None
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
        guessed = paraphrase and not paraphrase.is_talk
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
