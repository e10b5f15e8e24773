"""Telling talk about a move from the move itself, so that the Dealer can keep quiet on the forum.

Talk has another subject, tense or mood, or is reported. What is not plainly so is asked about.
"""

import re

from dealer.games.registry import GAMES
from dealer.language import english
from dealer.language.clause import Clause
from dealer.language.faces import PLURAL_RANKS
from dealer.language.phrase import Jargon
from dealer.language.tokens import one_of, word_set

_PAST = word_set("was were had did ago last")
# A verb that follows one of these is thought of, and not done.
ATTITUDES = word_set("""
    think thinking believe like love hate doubt bet expect remember wish hope hoping want wanted
    need intend plan planning going considering tempted prefer suggest recommend refuse decline
    wonder guess know see agree have hold own possess keep used always often usually sometimes
    nearly almost seem seems worth gather suppose fear feel got drew
""")
_UNREAL = english.MODALS | english.NEGATIONS | _PAST | ATTITUDES
_SUBORDINATING = english.CONDITIONS | english.AUXILIARIES | word_set("because where how")
_NO_SUBJECT = english.COURTESY | english.ADVERBS | {"N", "yes", "just"}
_WISHING = re.compile(
    r"((would|'d) like|wish|want|have (decided|chosen)|time|^(just )?going|^happy) to( \w+)?$"
    r"|i ('ll|will now)( \w+)?$|^(let (me|'s)|allow me to|might as well|gonna)$"
    r"|^((this|here) (is|'s) my|my move is)|^(please )?(could|can|would) you( please)?$"
)
_DOES_SO = r"(^|(,|and|so|then) )(i )?(hereby |now )?do( so| it)?( now)?( [.!]|$)"
_REPORTED = re.compile(
    r"^(\[ )?N : N( : N)? (\] )?(< )?\w+ [:>]|^< \w+ >|(statement|cfj) :"
    r"|^(?!as |if |(.* )?(so|but) )((?!i )\S+ )*"
    r"(said|says?|wrote|writes?|type|example|e\.g\.|suppose|try (this|it)) "
)
_BIDDING = r"^(please )?[a-z]+(?<!ing)(?<!ed)(?<!s) (\S+ )?(my )?CARDS"  # as in "burn Red AS"
_CITING = one_of(r"""
    ^(?!(.* )?(i|my) ).*(wrote|said|says|posted|words|write|type|say|post|example|instance|proto)
    ^i (hereby )?((submit|create) (\w+ ){1,2}(proposal|promise)|propose|cfj|call for)|i might
""")
_DISCLAIMER = one_of(r"""
    nothing (\w+ ){1,4}is an? (\w+ )?action|this (\w+ )?(is not|isn't) an? (\w+ )?(action|move)
    none of (this|these|which) (i am|is|are) \w+ing|not \w+ing any of (it|this|these)
    (runs|continues|extends) to the end of this \w+|^(let 's )?(suppose|imagine|pretend) (that )?i
""")
_CONDITION = one_of(r"""
    ^(\W |but |only |and |p \. s \. |ps )*(if|unless|when|once|provided|assuming)( \S+(?<!,))*( ,)?$
    (if|unless|provided|assuming|when) .*(CARDS|trade)|(CARDS|trade) .*(if|unless|provided|when)
    only (if|when|while|once)|(void|valid|no effect) (if|unless)|(so|as) long as|subject to
    conditional|conditioned|contingent
""")
TEXTS = word_set("proposal proposals propose rule contract promise pledge cfj judgement statement")
CARD_WORDS = word_set("card cards ace king queen jack").union(filter(str.isalpha, PLURAL_RANKS))


def jargons() -> list[Jargon]:
    """How players speak of each game."""
    return [game.jargon for game in GAMES.values() if game.jargon]


def is_talk(before: str, after: str, *, passive: bool = False) -> bool:
    """Whether a move's verb is only talk, given the outline of its sentence on either side.

    It is, unless its clause has no subject, or has "I" in the plain present.
    """
    lead, rest = before.split(), after.split()
    if english.PROXIES.intersection(lead + rest) or "please" in rest:
        return False
    if _REPORTED.search(before) or re.search(", PLAYER (said|wrote)", after):
        return True
    if "hereby" in lead or (re.search(_DOES_SO, after) and english.NEGATIONS.isdisjoint(lead)):
        return False
    if passive:  # "My aces are Revealed" may be a move, but not "when cards are Revealed".
        unreal = _UNREAL - {"have"} | english.CONDITIONS
        return "by PLAYER" in after or not unreal.isdisjoint(lead)
    own = re.split(r"(?:^| )(?:[,:;–—-]|but|so|and|why) ", before)[-1].split()
    subject = " ".join(word for word in own if word[0] == "'" or word[0].isalnum())
    if _WISHING.search(subject):
        return not (english.TIMES | english.CONDITIONS | {"but"}).isdisjoint(lead + rest)
    words = subject.split()
    if writer := [place for place, word in enumerate(words) if word in ("i", "ME", "we")]:
        previous, between = words[: writer[-1]][-1:], words[writer[-1] + 1 :]
        is_unreal = any(word in _UNREAL or word.endswith(("n't", "ed")) for word in between)
        return is_unreal or not _SUBORDINATING.isdisjoint(previous)
    if not _NO_SUBJECT.issuperset(words):
        return True
    main = re.split(r"\b(?:if|but|because|unless|when|as)\b|[,(;]", after)[0].split()
    return not (english.AUXILIARIES - {"'s", "have", "can"} | {"seems"}).isdisjoint(main)


def is_discussion(clause: Clause) -> bool:
    """Whether a sentence with no verb of a move is about another time, player or possibility."""
    if any(clause.has(jargon.requests) for jargon in jargons()):
        return False
    of_others = (
        r"\?|(?<!^)(?<!a )(?<!is )\w{3,}ed (?![,.!]|$)\S+|PLAYER \w{2,}(ed|s)|CARDS (is|are|\w+s)"
    )
    unreal = _UNREAL - english.NEGATIONS - {"'ll", "have"} | english.MENTIONS | english.CONDITIONS
    return clause.has_any(unreal) or clause.has(f"{of_others}|has|any(one|body)|(i|not) \\w+ CARDS")


def carries_out(remark: Clause) -> bool:
    """Whether a sentence does what the one before it only talked of, as "If so, I do." does."""
    return remark.has(_DOES_SO) and not remark.has_any(english.NEGATIONS)


def cites(remark: Clause) -> bool:
    """Whether a line gives what follows as someone's words, or as a text: "You just type:"."""
    is_plain = not remark.has("^as|if|unless|asked") and not remark.has_any(english.PROXIES)
    return is_plain and remark.has(_CITING) and remark.has(r":$|(like this|following \w+) \.$")


def disclaims(remark: Clause) -> bool:
    """Whether a sentence says outright that its message makes no move."""
    return remark.has(_DISCLAIMER) and not remark.has_any(english.CONDITIONS)


def sets_a_condition(remark: Clause) -> bool:
    """Whether some words plainly make a move hang on something. It changes only the question."""
    return remark.has(_CONDITION)


def is_in_jargon(clause: Clause) -> bool:
    """Whether a sentence has any word for cards, or for what is done with them."""
    return clause.has_any(CARD_WORDS) or any(clause.has_any(each.words) for each in jargons())


def looks_like_a_move(clause: Clause) -> bool:
    """Whether a sentence in which no move can be read seems to be one, so that e should be told."""
    cards = rf"CARDS|(my|both|these) (\w+ )?({'|'.join(CARD_WORDS)}|hand( \W|$))"
    objects = "|".join([cards, *(jargon.objects for jargon in jargons())])
    for place in (place for place, word in enumerate(clause.words) if word == "i"):
        deed = clause[place + 1 :]
        while deed.words and deed.words[0] in english.ADVERBS:
            deed = deed[1:]
        verb = deed.words[0] if deed.words else "am"
        is_deed = verb not in _UNREAL | english.AUXILIARIES | english.MENTIONS
        is_deed = is_deed and verb.isalpha() and not verb.endswith(("ed", "ly"))
        before = f"{clause[: place + 1].text} "
        is_deed = is_deed and deed.words[1:2] != ["that"]  # E may say anything about cards.
        if is_deed and deed[:8].has(objects) and not is_talk(before, deed[1:].text):
            return True
    is_plain = not clause.has_any(_UNREAL - {"have", "no"} | english.MENTIONS - {"say"} | {"?"})
    if is_plain and clause.words[0] not in english.FUNCTION_WORDS and clause.has(_BIDDING):
        return True
    is_between = clause.has_any(english.WRITER) and clause.players
    if not is_plain or clause.has(r"(i|PLAYER|we) (have |has )?\w+ed|\w+n't|if|when|thanks?"):
        return False
    return any(clause.has(it.terms) or (is_between and clause.has(it.topics)) for it in jargons())
