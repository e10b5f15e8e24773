"""Accounting for the text around a move.

A remark is harmless only if it is recognised as a courtesy, a heading, other business, or a whole
sentence on another topic. Anything else might bear on the move, and the writer is asked.
"""

import re
from itertools import dropwhile, groupby

from dealer.commands.catalogue import jargons
from dealer.commands.english import idioms
from dealer.commands.english import vocabulary as words
from dealer.language.clause import Clause
from dealer.language.tokens import BRACES, word_set

_MORE_TO_COME = re.compile(r"[&+/:]|\.{2,}")
_JOINTS = word_set(", : ; - – — and but")
_THEREFORE = word_set("so therefore hence thus accordingly")
# A phrase that begins with one of these could set a time, a place or a party for the move.
_SETTING = re.compile(
    r"(at|on|in(?! (light|view|accordance|exercise|my own|the spirit"
    r"|satisfaction|fulfil+ment|compliance|other news))|from|during|within|without"
    r"|by(?! (the power|virtue|right|announcement))|for(?! (the record|the avoidance|want"
    r"|N point))|one|some|each|every|per|twice|\w+ times"
    r"|with(?! (great|a heavy|much|no small))"
    r"|as(?! (is my|a (\w+ )?(hand|reveal)|a player|i|it|nobody|no))|next|come)\b"
)
# These can make a move into a quotation, a plan or someone else's.
_FRAMING = words.POINTING | words.CONDITIONS | words.MENTIONS | words.PROXIES
_FRAMING_IN_PROSE = _FRAMING - words.BUSINESS_NOUNS - {"waiting", "list"}


def is_harmless(remark: Clause, *, before: bool, distance: int) -> bool:
    """Whether a sentence leaves alone a move that it is before or after, by so many paragraphs."""
    if is_courtesy(remark) or _is_heading(remark) or _is_business(remark, before):
        return True
    if len(_said(remark)) < 2 or _winks(remark):
        return False
    if _is_aside(remark):
        return True
    return _leads_up(remark, distance) if before else _moves_on(remark, distance)


def is_harmless_lead(lead: Clause, *, after_move: bool) -> bool:
    """Whether the start of a sentence leaves alone the move that ends it."""
    if lead.has("^(good|right|fine|ok|okay|yes|great|nice) :"):  # It may label an example.
        return False
    if is_courtesy(lead) or _is_heading(lead) or idioms.MANNERS.fullmatch(lead.text):
        return True
    if after_move and lead.has_any(words.SECOND_THOUGHTS | words.POINTING_BACK | words.NEGATIONS):
        return False
    text = re.sub(r"^((well|ok|okay|and|so|fine|right) (, )?)*", "", lead.text)
    if idioms.NO_MATTER.match(text):
        return not lead.has("but|only|unless|PLAYER :")
    parts = _parts(lead)
    if all(is_courtesy(part) or _is_heading(part) or _is_business(part, True) for part in parts):
        return True
    bearing = _bearing(lead, _FRAMING - words.BUSINESS_NOUNS)
    if not _THEREFORE.isdisjoint(lead.words[-2:]):  # A reason may well be about a time or a player.
        return not bearing - words.POINTING
    sets = any(_SETTING.match(part.text) for part in parts) or len(_said(lead)) < 2
    unsure = words.THIRD_PERSONS | words.TIMES | words.MODALS | words.SETTING_OUT | words.FEIGNING
    labels = lead.has(":") and not lead.has_any(words.OWN_AFFAIRS)
    return not (bearing or sets or labels or lead.has_any(unsure | {"cfj", "or", "you"}))


def is_harmless_tail(tail: Clause) -> bool:
    """Whether the rest of a sentence leaves alone the move that began it."""
    if idioms.MANNERS.fullmatch(tail.text):
        return not _MORE_TO_COME.fullmatch(tail.text) and not _winks(tail)
    rest = Clause(re.sub(r"^([,;(–—-] )*", "", tail.text).split())
    if idioms.NO_MATTER.match(rest.text):
        return not rest.has("but|only|unless|not yet|CARDS")
    if rest.has("^(because|since|so)"):
        bearing = words.CONDITIONS | words.MENTIONS | words.PROXIES | words.SECOND_THOUGHTS
        return not tail.cards and not _bearing(tail, bearing)
    if rest.has("^which"):
        return not tail.cards and _is_aside(rest)
    joined = rest.has("^(and|then)")
    return joined and not tail.cards and _is_business(Clause(["i", *rest.words]), False)


def is_courtesy(remark: Clause) -> bool:
    """A greeting, thanks, a cheer, or mere punctuation."""
    if remark.has(r"\?+") or _winks(remark):
        return False
    said = _said(Clause(idioms.PLEASANTRY.sub("thanks", remark.text).split()))
    if "PLAYER" in said:  # A name alone may label what that player said, or tell em what to do.
        said = [word for word in said if word != "PLAYER"]
        if not remark.has("thanks?|thx|ta|ty|cheers|nice|congratulations|congrats"):
            return False
    doubting = words.MENTIONS - {"reads", "read", "looks", "wish"} | words.SECOND_THOUGHTS - {"oh"}
    return words.COURTESY.issuperset(said) and not remark.has_any(doubting)


def is_afterthought(remark: Clause) -> bool:
    """Whether a line under the writer's name is about the message, and not a signature."""
    points = remark.has_any(words.POINTING | word_set("that it above"))
    qualifies = remark.has_any(words.CONDITIONS | words.TIMES) or _is_negated(remark)
    begins = r"^([^\w ]+ )*(p \. s|p?ps|n \. b|nb|edit|update|note|only|unless|provided|if)"
    postscript = remark.has(begins) or remark.has("only (if|when|after|once)")
    retracts = remark.has_any(words.SECOND_THOUGHTS - word_set("or but think keep mind"))
    return bool(postscript or retracts or remark.cards or remark.players or (points and qualifies))


def _is_heading(remark: Clause) -> bool:
    """Words that only label the moves, such as "My actions this nweek:" or "That is all"."""
    said = [word for word in _said(remark) if word not in words.COURTESY]
    if said == ["i", "hereby"]:
        return True
    if remark.has(r"\?+|(?<!for )you|(?<!with )(?<!to )PLAYER|statement :|next") or _winks(remark):
        return False
    headings = _headings()
    return remark.has_any(headings) and (headings | words.INTRODUCING).issuperset(said)


def _is_business(remark: Clause, before: bool) -> bool:
    """An act of the wider nomic, such as a vote, that is complete in itself."""
    passed_over = words.COURTESY - {"second", "welcome", "ME"} | {"i", "hereby"}
    said = [*dropwhile(passed_over.__contains__, _said(remark))]
    if not said or remark.cards or remark.has_any(_play() | {"above", "below"}):
        return False
    if set(said) <= words.VOTES | {"N", "proposal", "on", "vote", "and"}:
        return True
    pointing = words.POINTING | words.POINTING_BACK
    if said[0] in words.SETTING_OUT:  # Unless its text is in braces, the move may be that text.
        quoting = pointing | words.MENTIONS - words.BUSINESS_NOUNS
        return remark.has(BRACES) or not (before or remark.has_any(quoting))
    topical = remark.has_any(words.BUSINESS_NOUNS | {"N"})
    # "I withdraw" could have the move for its object, so it needs another.
    whole = topical or (remark.has("i") and len(said) > 1 and said[0] not in words.UNDOING)
    pointing = pointing - {"one", "following", "follows"} | {"all", "last"}
    points = _bearing(Clause(said[1:]), pointing)
    return said[0] in words.BUSINESS_VERBS and (whole or said == ["register"]) and not points


def _is_aside(remark: Clause) -> bool:
    """Whether a sentence is a set phrase, such as "Sorry for the delay.", and no more than that."""
    bearing = words.CONDITIONS - {"else"} | words.SECOND_THOUGHTS - {"keep"} | words.PROXIES
    bearing |= words.MENTIONS - words.BUSINESS_NOUNS - {"statement", "sent"} | {"first"}
    if remark.has(r"^(does )?any(one|body) know") and remark.has_any(words.BUSINESS_NOUNS):
        bearing -= {"when"}
    if remark.has("^(that|this|which|please)"):
        bearing |= words.TIMES | words.NEGATIONS | _play() - _headings() | {"hand"}
    elif remark.has("^(thanks|thank|congratulations|congrats|welcome|good|see)"):
        bearing |= _play() | words.POINTING | words.POINTING_BACK | {"PLAYER"}
    reaches = remark.cards or _bearing(remark, bearing) or remark.has(r"\w+n't")
    return not reaches and bool(idioms.ASIDE.fullmatch(remark.text))


def _leads_up(remark: Clause, distance: int) -> bool:
    """Whether a sentence before a move has no word that could set it out or put it off."""
    personal = remark.has_any(words.OWN_AFFAIRS)
    finished = _is_finished(remark) or remark.has("(so )?here (it is|goes)( again)? :")
    bearing = _FRAMING_IN_PROSE | words.THIRD_PERSONS
    bearing |= words.OBLIGING - ({"first"} if personal else set()) | words.FEIGNING
    # "I hold Red AS." can only lead up to a move, but "I propose a rule." may contain it.
    if not finished or _bearing(remark, bearing | words.SETTING_OUT | {"cfj", "contract"}):
        return False
    topical = remark.has_any(words.BUSINESS_NOUNS | _play() | words.LIFE)
    return personal or distance > 1 or (topical and not remark.has_any(words.TIMES))


def _moves_on(remark: Clause, distance: int) -> bool:
    """Whether a sentence after a move is set apart, and is about the nomic or the writer's life."""
    bearing = _FRAMING_IN_PROSE | words.OBLIGING | _play()
    bearing |= words.THIRD_PERSONS | words.POINTING_BACK | words.SECOND_THOUGHTS
    if _bearing(remark, bearing) or _is_negated(remark) or remark.cards:
        return False
    if not distance and not remark.has(r"^(and|also|btw|by the way|in other news|unrelated)|\?"):
        return False
    if remark.has_any(words.OWN_AFFAIRS):
        return remark.has_any(words.BUSINESS_NOUNS | words.LIFE)
    topical = remark.has_any(words.BUSINESS_NOUNS)
    return topical and _is_finished(remark) and not remark.has_any(words.TIMES)


def _bearing(remark: Clause, bearing: frozenset[str]) -> frozenset[str]:
    """Those of these words that the remark uses, other than in a set phrase such as "this week"."""
    return bearing.intersection(idioms.NOT_POINTING.sub("", remark.text).split())


def _play() -> frozenset[str]:
    """The words for cards, and for what is done with them in any game."""
    return words.CARDS.union(*(jargon.words for jargon in jargons()))


def _headings() -> frozenset[str]:
    return words.HEADINGS.union(*(jargon.headings for jargon in jargons()))


def _is_finished(remark: Clause) -> bool:
    return remark.text.endswith((".", "!", "?", ")"))


def _said(remark: Clause) -> list[str]:
    return [word for word in remark.words if word[0].isalnum()]


def _is_negated(remark: Clause) -> bool:
    return remark.has_any(words.NEGATIONS) or remark.has(r"\w+n't")


def _winks(remark: Clause) -> bool:
    return remark.has(r"; (- )?\)+|[😉😜😛🤪🙃😂🤣]+")


def _parts(lead: Clause) -> list[Clause]:
    """The clause, cut at its commas and conjunctions."""
    runs = groupby(lead.words, key=_JOINTS.__contains__)
    return [Clause(list(run)) for is_joint, run in runs if not is_joint]
