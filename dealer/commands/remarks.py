"""Accounting for the text around a move.

A remark is harmless only if it is recognised as a courtesy, a heading, other business, or a whole
sentence on another topic. Anything else might bear on the move, and the writer is asked.
"""

import re

from dealer.commands import vocabulary as words
from dealer.language.clause import Clause
from dealer.language.tokens import BRACES, PICTURE, word_set

_MANNERS = (
    "please|pls|plz|thx|thanks|thank you|cheers|now|too|as well|publicly|hereby|herewith|at last"
    "|finally|ME"
    "|right now|here and now|at once|immediately|effective immediately|with immediate effect"
    "|for the record|as (promised|agreed|usual|ever|discussed|planned|arranged|announced|required)"
    "|as the rules? (requires?|allows?|permits?|demands?)|unconditionally|no strings attached"
    "|(pursuant to|per|under|in accordance with) (the )?(pooker |trading |cards )?rules?( N)?"
    "|if (i can|i may|possible|able|i am able( to)?( do so)?|(that|it|this) is (legal|possible"
    "|allowed))"
    "|if (i have not|i haven't|not) (already|done so already|already done so|already done)"
    "|if i (still )?(hold|have|own) (them|one|any|it|(these|those|the) cards)|just in case"
    "|with apologies"
    "|(whether or not|regardless of|no matter|even if|even though)( (?!only|unless|but)[^ ]+)+"
    "|to the extent (that )?i can|insofar as i can|(in|for) (good faith|good measure"
    "|what it 's worth)"
)
_TRAILING = re.compile(rf"(({_MANNERS}|[^\w\s?{PICTURE}{BRACES}]+) ?)*")
_PLEASANTRY = re.compile(
    r"\b(thank you( (very|so) much)?|(see|to) you( all)?( soon| later| around)?|over to you"
    r"|your (turn|move)"
    r"|(have a )?(good|nice|great|lovely|happy|merry|fine) (?!example)[a-z]+|have fun|take care"
    r"|well (played|done)"
    r"|quite right|fair (enough|point)|in advance|at last|as (ever|always)|here (goes( nothing)?"
    r"|we go)|all the best|back to you)\b"
)
_MORE_TO_COME = re.compile(r"[&+/:]|\.{2,}")
_GROUNDS = re.compile(
    r"(whereas|while i am (here|at it)|now that|given that|(while|as) (i|we) wait|i|since|because"
    r"|having|being|seeing|feeling|per|pursuant|under|by|sorry|alas"
    r"|as (promised|agreed|usual|ever|discussed|planned|required|is my|a player|the rules?)"
    r"|in (light|view|accordance|exercise|the (spirit|presence)|my (own )?capacity|good faith)"
    r"|for (the record|N points?|want|lack|the avoidance)|with (great|a heavy|some|much|no small)"
    r"|to (score|gain|get|clear|make room|that end)|know all|notice is|let the record|hear ye"
    r"|(happi|sad|reluctant|according|consequent|natural|unfortunate|belated|lucki)ly)\b"
)
_NO_MATTER = re.compile(
    r"(whether or not|regardless|irrespective|no matter|whatever|either way|in any (case|event)"
    r"|come what may|win or lose|even if|without further|if (i can|i may|possible|i am able)"
    r"|if i (have not|haven't) (already|done so)|(just )?in case|to be safe"
    r"|if i (still )?(hold|have|own) (them|(these|those|the) cards) ,"
    r"|(after|upon|on) (\w+ ){0,2}(thoughts?|reflection|consideration|deliberation))\b"
)
_BOILERPLATE = re.compile(
    r"confidential|intended (solely|only|recipient)|privileged|disclaimer|unsubscribe|virus"
    r"|originated (from )?outside|external (sender|e-?mail)|before printing|sent (from|with) "
    r"|registered (in|office)|don't often get|do not click|opinions (expressed|are my own)"
)
_ASIDE = re.compile(
    r"(who|anyone|anybody|(does|has|is|would) any(one|body)) [^?]*\?+"
    r"|(sorry|apologies) for (the|my|being( so)?) (\w+ )?(delay|silence|late|lateness|absence"
    r"|quiet)\w* \."
    r"|(comments|feedback|questions|offers)( on (the|my) \w+)? (are |is )?(always )?welcome [.!]"
    r"|(thanks|thank you) (to \w+ )?for [^.]* [.!]|time to \w+( \w+){0,4} [.!]"
    r"|((the|my) )?(details|terms|offer) (to follow|follows?|(sent|coming) (to the dealer"
    r"|privately))"
    r"( (in private|privately|off - list|to the dealer))? [.!]|(the )?dealer has (the"
    r"|my) (details|terms|offer) \."
    r"|(read ' em and weep|beat that|take that|watch and learn|every point counts) [.!]+"
)
_MODALS = word_set("will 'll shall would 'd could might may should intend plan hope")
_FEIGNING = word_set(
    "kidding joking joke bluff bluffing lie lying fake pretending void decide unsure"
)
_OF_ANYTHING = word_set("accept decline withdraw retract leave go give take change cast join")
_JOINTS = word_set(", : ; - – — and but")
_THEREFORE = word_set("so therefore hence thus accordingly")
_ANY_BEARING = words.POINTING | words.CONDITIONS | words.MENTIONS | words.PROXIES
_SETS_OUT_TEXT = word_set("submit propose cfj create publish pledge promise call initiate file")


def is_harmless(remark: Clause, *, before: bool, distance: int) -> bool:
    """Whether a sentence leaves alone a move that it is before or after, by so many paragraphs."""
    if is_courtesy(remark) or _is_heading(remark) or _is_business(remark, before):
        return True
    return _is_other_topic(remark, before, distance)


def is_harmless_lead(lead: Clause) -> bool:
    """Whether the start of a sentence leaves alone the move that ends it."""
    if lead.has("^(good|right|fine|ok|okay|yes|great|nice) :"):  # It may label an example.
        return False
    if not lead.words or is_courtesy(lead) or _is_heading(lead):
        return True
    text = re.sub(r"^((well|ok|okay|and|so|fine|right) (, )?)*", "", lead.text)
    if _NO_MATTER.match(text):
        return not lead.has("but|only|unless|PLAYER :")
    bearing = _bearing(lead, _ANY_BEARING - word_set("rule proposal judgement judgment long"))
    if not _THEREFORE.isdisjoint(lead.words[-2:]):  # A reason may well be a negative one.
        return not bearing - words.POINTING
    parts = _parts(lead)
    return all(
        is_courtesy(part) or _is_heading(part) or _is_business(part, True) for part in parts
    ) or (
        bool(_GROUNDS.match(text) or (is_courtesy(parts[0]) and parts[-1].words[0] == "i"))
        and not bearing
        and not lead.has_any(words.THIRD_PERSONS | words.TIMES | _MODALS | _SETS_OUT_TEXT)
    )


def is_harmless_tail(tail: Clause) -> bool:
    """Whether the rest of a sentence leaves alone the move that began it."""
    if _TRAILING.fullmatch(tail.text):
        return not _MORE_TO_COME.fullmatch(tail.text) and not _winks(tail)
    text = re.sub(r"^([,;(–—-] )*", "", tail.text)
    if re.match(r"(because|since|so) ", text):
        bearing = words.CONDITIONS | words.MENTIONS | words.PROXIES | words.SECOND_THOUGHTS
        return not tail.cards and not _bearing(tail, bearing)
    joined = re.match(r"(and |then )+", text)
    return bool(joined) and _is_business(Clause(text[joined.end() :].split()), False)  # type: ignore[union-attr]


def is_courtesy(remark: Clause) -> bool:
    """A greeting, thanks, a cheer, or mere punctuation."""
    if remark.has(r"\?+") or _winks(remark):
        return False
    said = _said(Clause(_PLEASANTRY.sub("thanks", remark.text).split()))
    if "PLAYER" in said:  # A name alone may label what that player said, or tell em what to do.
        said = [word for word in said if word != "PLAYER"]
        if words.CLOSINGS.isdisjoint(said) and not remark.has("nice|congratulations|congrats"):
            return False
    return words.COURTESY.issuperset(said) and not remark.has_any(
        words.MENTIONS | words.SECOND_THOUGHTS - {"oh"}
    )


def is_boilerplate(text: str) -> bool:
    """A disclaimer or a banner, such as a mail gateway adds."""
    return bool(_BOILERPLATE.search(text))


def is_afterthought(remark: Clause) -> bool:
    """Whether a line under the writer's name is about the message, and not a signature."""
    points = remark.has_any(words.POINTING | word_set("that it above"))
    qualifies = remark.has_any(words.CONDITIONS | words.NEGATIONS | words.TIMES) or _negated(remark)
    postscript = remark.has(
        r"^([^\w ]+ )*(p \. s|p?ps|n \. b|nb|edit|update|note|only|unless|provided|if)|only (if"
        r"|when|after|once)"
    )
    retracts = remark.has_any(words.SECOND_THOUGHTS - word_set("or but think keep mind"))
    return bool(postscript or retracts or remark.cards or remark.players or (points and qualifies))


def _is_heading(remark: Clause) -> bool:
    """Words that only label the moves, such as "My actions this nweek:" or "That is all"."""
    said = [word for word in _said(remark) if word not in words.COURTESY]
    if said == ["i", "hereby"]:
        return True
    if remark.has(r"\?+|(?<!for )you|(?<!with )(?<!to )PLAYER|statement :|next") or _winks(remark):
        return False
    return remark.has_any(words.HEADINGS) and (words.HEADINGS | words.INTRODUCING).issuperset(said)


def _is_business(remark: Clause, before: bool) -> bool:
    """An act of the wider nomic, such as a vote, that is complete in itself."""
    said = [word for word in _said(remark) if word not in ("i", "hereby", "also", "and", "then")]
    if not said or remark.cards or remark.has_any(words.PLAY | {"above", "below"}):
        return False
    if set(said) <= words.VOTES | {"N", "proposal", "on", "vote"}:
        return True
    pointing = words.POINTING | words.POINTING_BACK
    if said[0] in _SETS_OUT_TEXT:  # Unless its text is in braces, the move may be that text.
        if remark.has(BRACES):
            return True
        return not before and not remark.has_any(pointing | words.MENTIONS - words.BUSINESS_NOUNS)
    # These verbs could have the move for their object, so they need another.
    topical = remark.has_any(words.BUSINESS_NOUNS | {"N"}) or said[0] not in _OF_ANYTHING
    topical = topical and (remark.words[0] == "i" or remark.has_any(words.BUSINESS_NOUNS | {"N"}))
    points = _bearing(remark, pointing - {"one", "following", "follows"} | {"all", "last"})
    return said[0] in words.BUSINESS_VERBS and topical and not points


def _is_other_topic(remark: Clause, before: bool, distance: int) -> bool:
    """A whole sentence about something else, with no word that could reach the move."""
    if len(_said(remark)) < 2 or not re.search(r"[.!?)]$", remark.text) or _winks(remark):
        return False
    if _ASIDE.fullmatch(remark.text) and not remark.has_any(
        words.CONDITIONS - {"else"} | words.POINTING_BACK
    ):
        return True
    bearing = (_ANY_BEARING - words.BUSINESS_NOUNS - {"long", "waiting"}) | words.THIRD_PERSONS
    bearing |= words.OBLIGING
    personal = remark.has_any(words.OWN_AFFAIRS)
    if before:
        # "I hold Red AS." can only lead up to a move, but "I propose a rule." may contain it.
        opens = remark.has_any(_SETS_OUT_TEXT | word_set("cfj judge contract"))
        topical = remark.has_any(words.BUSINESS_NOUNS | words.PLAY)
        own = personal or distance > 1 or (topical and not remark.has_any(words.TIMES))
        return own and not opens and not _bearing(remark, bearing | _FEIGNING)
    bearing |= words.POINTING_BACK | words.SECOND_THOUGHTS | words.NEGATIONS | words.PLAY
    if _bearing(remark, bearing) or _negated(remark) or remark.cards:
        return False
    # After a move, it must be set apart, and be plainly about the nomic or the writer's own life.
    apart = distance > 0 or remark.has(
        r"^(and|also|btw|by the way|in other news|unrelated|separately)|\?"
    )
    if personal:
        return apart and remark.has_any(words.BUSINESS_NOUNS | words.LIFE)
    return apart and remark.has_any(words.BUSINESS_NOUNS) and not remark.has_any(words.TIMES)


def _bearing(remark: Clause, bearing: frozenset[str]) -> frozenset[str]:
    """Those of these words that the remark uses, other than in a set phrase such as "this week"."""
    text = re.sub(
        r"\b((this|next|last) (n?week(end)?|month|year|morning|evening)|while i am (here|at it))\b",
        "",
        remark.text,
    )
    return bearing.intersection(text.split())


def _said(remark: Clause) -> list[str]:
    return [word for word in remark.words if word[0].isalnum()]


def _negated(remark: Clause) -> bool:
    return any(word.endswith("n't") for word in remark.words)


def _winks(remark: Clause) -> bool:
    return remark.has(r"; (- )?\)+|[😉😜😛🤪🙃😂🤣]+")


def _parts(lead: Clause) -> list[Clause]:
    """The clause, cut at its commas and conjunctions."""
    parts: list[list[str]] = [[]]
    for word in lead.words:
        if word in _JOINTS:
            parts.append([])
        else:
            parts[-1].append(word)
    return [Clause(part) for part in parts if part] or [Clause([","])]
