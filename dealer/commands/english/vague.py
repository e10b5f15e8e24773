"""Recognising a sentence that seems to be the writer's move, though none can be read in it."""

import re

from dealer.commands.english import talk
from dealer.commands.english import vocabulary as words
from dealer.language.clause import Clause
from dealer.language.phrase import ADVERBS
from dealer.language.tokens import one_of, word_set

_NOT_DEEDS = word_set("""
    have hold had own want need think thought like love hate keep see saw lack got bet wish hope
    know mean meant believe guess doubt wonder miss prefer say said agree suspect find found
    remember am was were would could will shall might may can must should did drew made took gave
    lost won sold don't didn't can't won't haven't still just never always really only once collect
    seek look count read wrote note notice recall assume suppose expect fear feel felt heard hear
    ask thank propose submit judge vote cfj argue object recommend suggest advise apologise
    apologize looking holding hoping thinking waiting saving collecting seeking selling wondering
    missing
""")
_SORTS = "aces?|kings?|queens?|jacks?|twos|threes|fours|fives|sixes|sevens|eights|nines|tens|pairs?"
_ABOUT_CARDS = one_of(rf"""
    CARDS|^(everything|the lot|them all|it all)|cards|(my|best) hand( [.!]|$)
    (my|the|a|every|each|all|both|two|three|these|those|some|of) ({_SORTS}|card)
    (a|an|my) (two|three|four|five|six|seven|eight|nine|ten)( (for|in|of) .*)
    (my|a|the) (flush|straight|full house|hearts?|spades?|clubs?|diamonds?)
    (trade|swap|offer) (with|to) PLAYER|PLAYER 's (trade|swap|offer)|(my|the|our|a) (trade|swap)
""")
_UNNAMED_CARDS = re.compile(
    r"(the |my )?(ones?|same|usual|rest|others?|those|these|them|both|all|whatever|whichever"
    r"|what(?= i| you)|two|three|four|five|N|anything|something|mine|best|again|it|as)\b"
)
_ACTS_ON_A_TRADE = one_of(r"""
    ^(my |public )*trade (statement|announcement|notice)( [.:!]|$)
    consider (that|the|my|our) (\w+ )?(trade|offer|swap|deal)|i am no longer (offering|trading)
    ^(so |then |well , )?i (hereby |now )?(cancel|call off) (it|that)( [.!]|$)
""")
_ONLY_ABOUT = one_of(r"""
    \?|\w+n't|(i \w+|PLAYER) that|(i|PLAYER|we) (have |has )?\w+ed
    (trade|swap|offer) (takes|is(?! being)|seems)
""")
_MUSING = word_set("""
    was were had did think believe last ago thanks thank like love hate want why cfj rule vote
    proposal comment about
""")
_ELSEWHERE = words.MODALS | words.CONDITIONS | words.NEGATIONS | _MUSING
_DEED = re.compile(rf"\b(i (?:(?:am|{ADVERBS.replace('|do|does', '')}) )*)([a-z]+) ")
_NOT_NOW = words.MODALS | words.NEGATIONS | words.MENTIONS | word_set("was were had did beats than")


def looks_like_a_move(clause: Clause) -> bool:
    return _is_deed(clause) or _gives_terms(clause) or _settles_a_trade(clause)


def _settles_a_trade(clause: Clause) -> bool:
    """Whether it speaks of a Trade of the writer's, and nothing shows it to be only talk."""
    if clause.has(_ACTS_ON_A_TRADE):
        return not clause.has(r"\?") and not clause.has_any(words.MODALS)
    mine = clause.has("i|me|myself|my|we|our") and clause.has("PLAYER")
    about = clause.has("(a|the|my|our|this|that|'s) (\\w+ )?(trade|swap)|(my|'s) (\\w+ )?offer")
    return mine and about and not clause.has(_ONLY_ABOUT) and not clause.has_any(_ELSEWHERE)


def _is_deed(clause: Clause) -> bool:
    """Whether the writer does something to cards or a Trade, in the present tense."""
    for found in _DEED.finditer(clause.text):
        verb, after = found[2], clause.text[found.end() :]
        if verb in _NOT_DEEDS or verb.endswith(("ed", "ly")) or after.startswith(("not", "no ")):
            continue
        if " am " in f" {found[1]}" and not verb.endswith("ing"):
            continue
        about_cards = Clause(after.split()[: 12 if after.startswith("PLAYER") else 6]).has(
            _ABOUT_CARDS
        )
        about_cards = about_cards or (verb == "reveal" and bool(_UNNAMED_CARDS.match(after)))
        if about_cards and not talk.is_talk(clause.text[: found.start(2)], after):
            return True
    return False


def _gives_terms(clause: Clause) -> bool:
    """Whether it sets out the writer's cards or Trade with no verb, as in "my X for your Y"."""
    if clause.has_any(_NOT_NOW - {"statement"}) or clause.has(r"\?|\w+n't|\w{3,}ed"):
        return False
    swaps = clause.has("my CARDS (for|and) (\\S+ ){0,2}CARDS|CARDS (for|and) my CARDS")
    stated = clause.has("(this|here) (is|'s) my .*((trade|offer) (with|to) PLAYER|trade statement)")
    shown = clause.has("^CARDS [,:=–—-] (for )?(a |N |one )?(pair|points?|two pair|three of|full)")
    return swaps or stated or shown
