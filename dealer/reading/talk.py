"""Telling talk about a move from the move itself, so that the Dealer can keep quiet on the forum.

Talk has another subject, tense or mood, or is reported. What is not plainly so is asked about.
"""

import re

from dealer.games.registry import GAMES
from dealer.language import english
from dealer.language.clause import Clause
from dealer.language.faces import PLURAL_RANKS
from dealer.language.jargon import Jargon
from dealer.language.tokens import word_set

_PAST = word_set("was were had did ago last")
# A verb that follows one of these is thought of, and not done.
ATTITUDES = word_set("""
    think thinking believe like love hate doubt bet expect remember wish hope hoping want wanted
    need intend plan planning going considering tempted prefer suggest recommend refuse decline
    wonder guess know see agree have hold own keep used always often usually sometimes nearly almost
    seem seems worth gather suppose fear feel got drew
""")
_UNREAL = english.MODALS | english.NEGATIONS | _PAST | ATTITUDES
_SUBORDINATING = english.CONDITIONS | english.AUXILIARIES | word_set("because where why how that")
_WISHING = re.compile(
    r"((would|'d) like to|(wish|want|have (decided|chosen)) to|'ll|will now)( \w+)?"
)
_DOES_SO = r"(^|(,|and|so|then) )(i )?(hereby |now )?do( so| it)?( now)?( [.!]|$)"
_SPEAKER = re.compile(r"(\[ )?N : N( : N)? (\] )?(< )?\w+ [:>]|< \w+ >|statement :")
CARD_WORDS = word_set("card cards ace king queen jack").union(filter(str.isalpha, PLURAL_RANKS))


def jargons() -> list[Jargon]:
    """How players speak of each game."""
    return [game.jargon for game in GAMES.values() if game.jargon]


def is_talk(before: str, after: str, *, passive: bool = False) -> bool:
    """Whether a move's verb is only talk, given the outline of its sentence on either side."""
    lead, rest = before.split(), after.split()
    own = re.split(r"(?:^| )(?:[,:;–—-]|but|so|why) ", before)[-1].split()
    if english.PROXIES.intersection(lead + rest):
        return False
    if (
        _is_reported(lead, own)
        or _SPEAKER.match(before)
        or re.search(", PLAYER (said|wrote)", after)
    ):
        return True
    if re.search(_DOES_SO, after) and english.NEGATIONS.isdisjoint(lead):
        return False
    if "hereby" in own and own[0] not in english.OTHERS:
        return False
    if passive:  # "My aces are Revealed" may be a move, but not "when cards are Revealed".
        is_mine = not english.WRITER.isdisjoint(lead + rest) or "consider" in lead
        unreal = _UNREAL - {"have"} if is_mine else _UNREAL | english.CONDITIONS | {"'s"}
        return "by PLAYER" in after or not unreal.isdisjoint(lead)
    subjects = [place for place, word in enumerate(lead) if word in ("i", "ME", "we")]
    if not subjects:
        return _has_other_subject(own, after)
    previous, between = lead[: subjects[-1]][-1:], lead[subjects[-1] + 1 :]
    if _WISHING.fullmatch(" ".join(between)):
        return not (english.TIMES | english.CONDITIONS | {"but"}).isdisjoint(lead + rest)
    if between[-1:] in (["and"], ["then"], [","]):  # "I have two aces, and reveal them"
        between = [word for word in between[:1] if word in english.MODALS or "to" in between]
    is_unreal = any(word in _UNREAL or word.endswith(("n't", "ed")) for word in between)
    declared = previous == ["that"] and _UNREAL.isdisjoint(lead) and "i" in lead[: subjects[-1]]
    declared = declared or "is why i" in before
    return is_unreal or (not _SUBORDINATING.isdisjoint(previous) and not declared)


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
        if is_deed and deed[:8].has(objects) and not is_talk(before, deed[1:].text):
            return True
    is_plain = not clause.has_any(_UNREAL - {"have", "no"} | english.MENTIONS - {"say"} | {"?"})
    is_between = clause.has_any(english.WRITER) and clause.players
    return is_plain and any(
        clause.has(each.terms)
        or clause.has(each.formulas)
        or (is_between and clause.has(each.topics))
        for each in jargons()
        if not clause.has(r"(i|PLAYER|we) (have |has )?\w+ed|\w+n't|if|when|thanks?")
    )


def _is_reported(lead: list[str], own: list[str]) -> bool:
    """Whether what leads up to the verb gives it as someone's words, a case or an example."""
    marks = english.MENTIONS - {"plan"} | {"cfj", "statement"}
    earlier = lead[: len(lead) - len(own)]
    if (
        earlier[-1:] == [","] and ":" not in earlier and own[:1] != ["and"]
    ):  # as in "Bob said," or "For example,"
        return not marks.isdisjoint([earlier[0], *earlier[-2:]]) and lead[0] not in ("as", "if")
    if earlier[-1:] in (["so"], ["but"], ["why"]) or lead[:1] == ["as"] or "and i" in " ".join(own):
        return False
    return not marks.isdisjoint(lead) and lead[:3] != ["this", "is", "my"]


def _has_other_subject(own: list[str], after: str) -> bool:
    """Whether a verb with no "I" has another subject or is a noun, and so is no bare command."""
    no_subject = english.COURTESY | english.ADVERBS | {"N", "yes", "just"}
    rest = [word for word in own if word[0].isalnum() and word not in no_subject]
    if not rest:
        main = re.split(r"\b(?:if|but|because|unless|when|as)\b|[,(;]", after)[0]
        return not (english.AUXILIARIES - {"'s", "have", "can"} | {"seems"}).isdisjoint(
            main.split()
        )
    about_to = (
        r"((it 's|it is) )?time to|let me|let 's|allow me to|might as well|(this|here) is my.*"
    )
    return not re.fullmatch(about_to, " ".join(rest))
