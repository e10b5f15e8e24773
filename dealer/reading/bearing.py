"""How a sentence is built and what it refers to: the marks by which the policy judges it."""

import re
from itertools import dropwhile, takewhile

from dealer.language import english
from dealer.language.clause import Clause
from dealer.language.english import CONDITIONS, HEDGES, MENTIONS, RETRACTIONS, UNSAYING
from dealer.language.tokens import BRACES, PICTURE, one_of, word_set
from dealer.reading import talk
from dealer.reading.grammar import JOINTS

TEXTS = "proposals?|propose|rules?|contract|promise|pledge|cfj|judge?ment|statement"

_TEXT = "(message|post|e?-? ?mail|actions?|moves?|lines?|sentences?|paragraphs?|items?|steps?)"
_ORDINAL = "(first|second|third|last|next|middle|opening|closing|other|previous|whole)"
_NO_NOUN = rf"(?= ({'|'.join(sorted(english.FUNCTION_WORDS))}|\W+|\w+(s|ed|n't))( |$)|$)"
_PRONOUN = one_of(rf"""
    it|them|here|(do|does|did) so|(this|that|these|those|both)( ones?|{_NO_NOUN})
    either one|the other{_NO_NOUN}|(would|will|does|did|should|could) (this|that)
""")
# These hedge by their order, as in "Should 12 pass, …", and by no one word.
_HEDGING = r"^(should|were|had) [^?]* , [^?]*$|second thought|take (\S+ )?back|for (now|real)"
# Any of these names the message, or some part of it, by nothing but its place.
_THE_MESSAGE = one_of(rf"""
    (this|these|that|those|my|all|any|each|every|no|above|preceding|foregoing) (\w+ )?{_TEXT}
    (the|an?) ({_ORDINAL}|above|following|game) {_TEXT}|not an? {_TEXT}|{_TEXT} (that follows?|is)
    (the|my) {_ORDINAL} (thing|one|bit|part|lot)|the (lot|former|latter)|from (here|now) on
    (everything|nothing|anything|all|none|whatever|what) (\w+ ){{0,3}}(here|above|below|follows)
    (all|none|any|rest|some) of (this|that|it|these)|all (this|that)|(this|it) (is )?all|herein
    (above|below|foregoing){_NO_NOUN}
""")
# In chat, these are likely to mean it too.
_SOME_TEXT = one_of(rf"""
    (the|an?|'s) (\w+ )?({_TEXT}|turn)|wording|here|above|below|follow(s|ing)|the rest|the real \w+
    ^(so|thus) (reads?|ran|runs|went|goes|said|says)|mine|yours|hers|eirs|PLAYER 's(?= \W|$)
""")
# These may stand beside a move in its own sentence. Each says only what the rules do already.
_IDLE = re.compile(
    one_of(r"""
        (the )?dealer (already )?has (the|my) (details|terms)|right now|here and now|at once|at last
        (effective )?immediately|with immediate effect|do so now|as well|just in case|to be safe
        for (the record|the avoidance of doubt|good measure|what it 's worth)|in other news
        as (promised|agreed|usual|ever|discussed|planned|arranged|announced|requested)( off - list)?
        (pursuant to|per|under|in accordance with|as required by) (the )?(\w+ )?rules?( N)?
        by (announcement|(the power|virtue) [^,]*)|with (\w+ )*(thanks|apologies|regret|pleasure)
        (after|upon|on) (\w+ ){0,3}(thought|reflection|consideration|deliberation|note)
        if (i can|i may|possible|able|i am able( to)?( do so)?|you (please|would|don't mind))
        if ((that|it|this) (is|'s) )?(possible|allowed|permitted)( to do so)?
        (if|assuming) i (still |do )?(hold|have|own) (them|one|any|it|(these|those|the) cards)
        if (it is|it 's) (legal|still open)|if it still stands|while i am (here|at it)|in good faith
        (whether or not|regardless|no matter|whatever|either way|in any (case|event))[^,]*
        before i forget|thank you|(have a )?(good|happy|merry) \w+|\w+ dealer(?= ,)
    """).join((r"(?<!\S)", r"(?= [^\w' ]|$| and\b| i\b)"))
)
_SETTING_OUT = word_set("submit propose create enact amend pledge promise cfj judgement judgment")
_NOT_DEEDS = english.AUXILIARIES | MENTIONS | talk.ATTITUDES - {"intend"} | english.NEGATIONS
_HEADINGS = word_set("action actions move moves business news matters housekeeping cards things")
_ANNOUNCING = word_set("""
    i perform take make act the my some each these this following follows as in order of for on to
    with here is 's are other game card nweek two three few PLAYER
""")


def unexplained(remark: Clause) -> str:
    """The reason to give, if this text holds a move back."""
    return f'I could not tell whether "{remark.written}" bears on it'


def unaccounted(sentence: Clause) -> str:
    """The reason to give, if a move is only a part of what this sentence says."""
    return f'I could not account for all of "{sentence.written}"'


def leads_into(lead: Clause, move: Clause, after_move: bool) -> bool:
    """Whether the start of a sentence could bear on the move that ends it."""
    if not move.has(r"^(\w+ )?i") and (
        lead.has_any(talk.ATTITUDES) or lead.has(r"to [a-z]+|\w+ed")
    ):
        return not is_heading(lead)  # In "I hope to vote and reveal", both are hoped for.
    if lead.has(
        r"(so|therefore|hence|thus)( ,)?$"
    ):  # A reason may well be about a time or a player.
        return lead.has_any(UNSAYING)
    if lead.has(":$") and not is_heading(lead):
        return True
    for part in _parts(lead):
        if part[0] in ("since", "because") or part[:2] == ["as", "i"]:
            hedges = UNSAYING
        else:
            hedges = HEDGES | english.OTHERS | english.MODALS | {"or", BRACES} | _SETTING_OUT
            if part[0] != "i" and not _is_manners(part) and not is_heading(lead):
                return True
        if not hedges.isdisjoint(part) or (after_move and "that" in part):
            return True
    return False


def trails(tail: Clause) -> bool:
    """Whether the rest of a sentence could bear on the move that began it."""
    if tail.cards or tail.has(rf"\?+|{PICTURE}|{BRACES}|\.\.+|([&+/:]|and)$") or _winks(tail):
        return True
    if tail.has(r"^(\W )*(because|since|so(?! (long|far))|which|as i)"):
        return tail.has_any(UNSAYING | RETRACTIONS - {"hold"})
    if tail.has(r"^(\W )*(and|then)(?! (N|CARDS|PLAYER|one|two|the|my|an?|both|its) )"):
        is_card = any(map(tail.cursor.is_card_token, tail.tokens)) or tail.has_any(talk.CARD_WORDS)
        return is_card or any(not HEDGES.isdisjoint(part) for part in _parts(tail))
    return not all(_is_manners(part) and HEDGES.isdisjoint(part) for part in _parts(tail))


def is_heading(remark: Clause) -> bool:
    """Whether the words only greet, or announce the writer's own moves: "I do the following:"."""
    words = {word for part in _parts(remark) for word in part}
    if remark.has(r"(?<!with )(?<!to )PLAYER|next \w+|(at|on|for) (\w+ ){0,4}N|\?"):
        return is_greeting(remark) and not remark.has(":")
    headings = _HEADINGS.union(*(jargon.headings for jargon in talk.jargons()))
    rest = [*(words - headings - _ANNOUNCING)]
    announces = bool(words & headings) or remark.has(r"^i hereby( :)?$|i (\w+ )?(do|perform|act)")
    return _is_manners(rest) and (announces or words == set(rest))


def is_greeting(remark: Clause) -> bool:
    """Whether a few words greet, thank or sign off, and add no hedge."""
    opens = bool(remark.said) and remark.said[0] in english.COURTESY
    is_short = len(remark.said) < 8 and not remark.has(r"\?|it")
    return (
        opens
        and is_short
        and not is_hedged(remark)
        and not remark.has("(yeah|oh) (, )?(right|sure)")
    )


def is_act(remark: Clause) -> bool:
    """Whether the writer does something else, to an object of its own: "I vote FOR 12"."""
    words = [word for word in remark.words if word not in english.ADVERBS - {"so", "and"}]
    for place, word in enumerate(words[:-1]):
        is_main = not place or words[place - 1] in JOINTS or words[0] in ("as", "on")
        verb = words[place + 1]
        is_deed = verb.isalpha() and verb not in _NOT_DEEDS and not verb.endswith("ed")
        if word == "i" and is_main and is_deed:
            return not takes_back(remark) and not _has_no_object(remark)
    return False


def sets_out(remark: Clause) -> bool:
    """Whether a sentence announces a text, such as a proposal, which it does not hold itself."""
    is_quoted = remark.has("cfj|judge?ment|pledge|promise") and any(t.quoted for t in remark.tokens)
    if is_quoted or remark.has(rf"{BRACES}|that \w+ \w+|^i \w+ (not )?to \w+"):
        return False
    verb = f"(i (hereby |also |now )?|^|call for )({'|'.join(sorted(_SETTING_OUT))})"
    return remark.has(f"{verb}|^(proposal|proto|title)( (?!N)\\S+){{0,6}} :")


def is_hedged(remark: Clause) -> bool:
    """Whether it has a condition, a time, a denial, second thoughts, or a sign of fiction."""
    words = _IDLE.sub("", remark.text).split()
    has_word = any(word in HEDGES or word.endswith("n't") for word in words)
    return has_word or _winks(remark) or remark.has(_HEDGING)


def takes_back(remark: Clause) -> bool:
    """Whether it has second thoughts, and names nothing else that they are about."""
    if not remark.has_any(RETRACTIONS) and not remark.has("second thought"):
        return False
    own_object = r"(my|the|an?|all|any) (?!mind|mistake|bad|joke|lie|bluff|sec|mom|min|above)\w+|N"
    return not remark.has(own_object)


def names_the_message(remark: Clause) -> bool:
    """Whether it speaks of the whole message, or of some part of it."""
    return remark.has(_THE_MESSAGE)


def may_name_the_message(remark: Clause) -> bool:
    """Whether it speaks of some text or place that, for want of another, may be the message."""
    return remark.has(_SOME_TEXT) and not remark.has("here (goes|we go|is my move)")


def points(remark: Clause) -> bool:
    """Whether it has a pronoun, such as "it" or a bare "that", which could mean the move."""
    return remark.has(_PRONOUN)


def has_subject(remark: Clause) -> bool:
    """Whether it is a statement or an entry in its own right, apart from any condition in it."""
    openers = english.ADVERBS | {"but", "or", "note", "nb", "ps", "p", "s"}
    words = [*dropwhile(lambda word: word in openers or not word[-1].isalnum(), remark.words)]
    if words and words[0] in CONDITIONS | english.PREPOSITIONS | {"should"}:
        words = [*dropwhile(lambda word: word not in (",", "i"), words[2:])]
    main = [
        word for word in takewhile(lambda word: word not in CONDITIONS, words) if word.isalnum()
    ]
    has_verb = not (english.AUXILIARIES | {"i", "we"}).isdisjoint(main)
    return has_verb or "N" in main[:2] or len(main) > 4


def is_fragment(remark: Clause) -> bool:
    """Whether a few words name no topic of their own, as "Fat chance." and "I wish." do not."""
    if not 1 < len(remark.said) < 9 or is_greeting(remark) or remark.written.isupper():
        return False
    return not remark.has(r"N|ME|PLAYER|:|(the|my|our) \w+|^(\w+ ){1,3}(is|are|has|have|'s)")


def _has_no_object(remark: Clause) -> bool:
    """Whether a deed is done only to a pronoun, with no thing before it that the pronoun is for."""
    pronoun = f"{_PRONOUN}|one( up)?{_NO_NOUN}"
    return remark.has(rf"^(?!.*(N|{BRACES}|i \w+ (an?|the|my) )).*i (\w+ ){{1,6}}({pronoun})")


def _parts(clause: Clause) -> list[list[str]]:
    """The words between its commas and conjunctions, less the idle phrases."""
    parts: list[list[str]] = [[]]
    for word in _IDLE.sub("", clause.text).split():
        if word in JOINTS:
            parts.append([])
        elif word[-1].isalnum() or word == BRACES:
            parts[-1].append(word)
    return [part for part in parts if part]


def _is_manners(words: list[str]) -> bool:
    return all(word in english.COURTESY | english.ADVERBS | {"yes", "N"} for word in words)


def _winks(remark: Clause) -> bool:
    return remark.has(r"; (- )?\)+|[😉😜😛🤪🙃😂🤣]+|/ (s|j)$")
