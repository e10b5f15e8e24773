"""Recognising a sentence that seems to be the writer's move, though none can be read in it."""

import re

from dealer.commands.catalogue import jargons
from dealer.commands.english import talk
from dealer.commands.english import vocabulary as words
from dealer.language.clause import Clause
from dealer.language.jargon import Jargon
from dealer.language.phrase import ADVERBS
from dealer.language.tokens import one_of, word_set

# After "I", none of these moves a card.
_NOT_DEEDS = words.OTHER_TIME | words.HABITS | words.ATTITUDES
_NOT_DEEDS |= word_set("""
    have hold own want need thought keep see saw lack got know mean guess wonder miss say said agree
    suspect find found am can must drew made took gave lost won sold still just only once collect
    seek look count read wrote note notice recall assume suppose fear feel felt heard hear ask thank
    propose submit judge vote cfj argue object advise apologise apologize looking holding waiting
    saving collecting seeking selling wondering missing
""")
_ADVERB = "|".join(sorted(ADVERBS - {"do", "does"}))
_RANK = "|".join(sorted(words.RANKS))
_DEED = re.compile(rf"\b(?P<subject>i (?:(?:am|{_ADVERB}) )*)(?P<verb>[a-z]+) ")
_CARDS = one_of(rf"""
    CARDS|^\w+ (everything|the lot|them all|it all)|cards|(my|best) hand( [.!]|$)
    (my|the|a|every|each|all|both|two|three|these|those|some|of) ({_RANK}|card)
    (a|an|my) (two|three|four|five|six|seven|eight|nine|ten)( (for|in|of) .*)
    (my|a|the) (hearts?|spades?|clubs?|diamonds?)
""")


def looks_like_a_move(clause: Clause) -> bool:
    """Whether the writer should be told that the sentence could not be read."""
    return _is_deed(clause) or any(_is_in_jargon(clause, jargon) for jargon in jargons())


def _is_deed(clause: Clause) -> bool:
    """Whether the writer does something, in the present tense, to cards or to a game's objects."""
    objects = "|".join([_CARDS, *(jargon.objects for jargon in jargons())])
    for found in _DEED.finditer(clause.text):
        verb, after = found["verb"], clause.text[found.end() :]
        if verb in _NOT_DEEDS or verb.endswith(("ed", "ly")) or after.startswith(("not", "no ")):
            continue
        if "am" in found["subject"].split() and not verb.endswith("ing"):
            continue
        near = after.split()[: 12 if after.startswith("PLAYER") else 6]
        before = clause.text[: found.start("verb")]
        if Clause([verb, *near]).has(objects) and not talk.is_talk(before, after):
            return True
    return False


def _is_in_jargon(clause: Clause, jargon: Jargon) -> bool:
    if clause.has(jargon.terms) and not talk.is_report(clause):
        return True
    if clause.has(jargon.formulas):
        return not clause.has_any(words.MODALS | {"?"})
    names_both = clause.has("i|me|myself|my|we|our") and clause.has("PLAYER")
    return names_both and clause.has(jargon.topics) and not talk.is_opinion(clause)
