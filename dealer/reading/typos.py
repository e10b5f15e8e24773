"""Putting right a slip in a verb, a name or a Back. A move that needed this is only asked about."""

from dealer.language.clause import Clause
from dealer.language.english import PREPOSITIONS
from dealer.language.faces import SHORT_FACE
from dealer.language.names import respelt
from dealer.language.tokens import excerpt, mid_line
from dealer.reading.grammar import LEAD_INS, Grammar


def respell(grammar: Grammar, clause: Clause) -> str:
    """Put right the slips among a clause's tokens, and say which they were."""
    slips = []
    for place, term in reversed([*enumerate(clause.terms)]):
        token = grammar.tokens[term.at]
        before = clause.words[place - 1] if place else "i"
        if term.word == token.word and (meant := _meant(grammar, term.at, before)):
            first, *rest = mid_line(meant)
            mended = token._replace(word=first.word, text=first.text)
            grammar.tokens[term.at : term.at + 1] = [mended, *rest]
            slips.append(f'"{excerpt([token], 30)}" as "{meant}"')
    return " and ".join(reversed(slips))


def _meant(grammar: Grammar, place: int, before: str) -> str | None:
    token, packs = grammar.tokens[place], [pack.casefold() for pack in grammar.state.ruleset.packs]
    word = token.word
    for pack in packs:
        if word.startswith(pack) and SHORT_FACE.fullmatch(face := word.removeprefix(pack)):
            return f"{pack.title()} {face.upper()}"
    if not word.isalpha() or grammar.is_card_word(word):
        return None
    grammar.at = place + 1
    if SHORT_FACE.fullmatch(grammar.peek().word) and (back := respelt(word, packs, 0.6)):
        return back.title()
    if before in LEAD_INS and (verb := verb_meant(grammar, word)):
        return verb
    grammar.at = place
    in_names_place = before in PREPOSITIONS | {"give", "offer"} or grammar.peek(1).word == "'"
    if in_names_place and (before == "with" or not token.text.islower()):
        return None if grammar.maybe_player() else grammar.index.meant(word)
    return None


def verb_meant(grammar: Grammar, word: str) -> str | None:
    """The verb that this is a slip for, or the two words that have run together in it."""
    if word in grammar.known.verbs:
        return None
    for first in ("i", "preview"):
        rest = word.removeprefix(first)
        if rest != word and (rest == "i" or (len(rest) > 3 and rest in grammar.known.verbs)):
            return f"{first} {rest}"
    if len(word) < 5 or word.endswith(("ed", "ing", "s", "r")):
        return None
    return respelt(word, grammar.first_words, 0.8)
