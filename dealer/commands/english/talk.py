"""Telling clear talk about a move from the move itself, so that the Dealer can keep quiet.

Only what is plainly talk counts: another tense or person, a case, a proposal or an example. A move
that is neither plainly made nor plainly talk is asked about.
"""

import re

from dealer.commands.catalogue import jargons
from dealer.commands.english import vocabulary as words
from dealer.language.clause import Clause
from dealer.language.tokens import BRACES, one_of, word_set

# Between "I" and a verb, any of these shows that it is not done now.
_NOT_DOING = words.OTHER_TIME | words.HABITS | words.NEGATIONS | words.ATTITUDES
_NOT_DOING |= word_set("""
    can must planning going leaning considering tempted have used nearly almost tried wanted refuse
    decline about soon eventually probably normally sometimes rarely seldom
""")
_WISHING = re.compile(
    r"^i ((would|'d) like to|(wish|want|have (decided|chosen)) to|'ll( just)?|(will|shall) now) $"
)
_DOES_SO = r"(^|(,|and|so|then) )(i )?(hereby |now )?do( so| it)?( now)?( [.!]|$)"
_REPORTING = words.OTHER_TIME | words.MENTIONS - {"statement"} | word_set("? beats than")
_DISCUSSING = _REPORTING - {"'ll"} | words.HABITS
_DISCUSSING |= word_set("""
    if unless when whenever has holds worth want wanted need needs looking sale spare missing anyone
    anybody someone somebody whoever nobody nice congratulations congrats last ago can must where
    why who still pool pack deck
""")
_OPINING = words.OTHER_TIME | words.NEGATIONS | words.OPINIONS | words.CONDITIONS
_OPINING |= word_set("? last ago thanks thank want why cfj rule vote proposal comment about")
_OF_OTHERS = one_of(r"""
    PLAYER (\w+ly )?\w{2,}(ed|s)|(he|she|e|they|you) (?!have a deal|got a deal|are on)\w+
    (?<!^)(?<!a )(?<!is )(?<!'s )\w{3,}ed (?![,.!]|$)\S+
    CARDS (is|are|makes?|scores?|gives?|counts?)
    i (hold|have|own|got) CARDS|(\w+n't|not) (\w+ ){1,2}CARDS
""")
_SUBORDINATE = word_set("""
    if when whenever unless once until before after whether because where why how should do did can
    could shall may would will suppose say imagine time case wish hope
""")
_NO_SUBJECT = words.COURTESY - {"you"} | word_set("N b c d ii iii iv v vi")  # and list marks
_SAYING = word_set(
    "say says said saying write writes wrote type typed posted reads example instance"
)
_ABOUT_TO = re.compile(r"((it 's |it is )?time to|let me|let 's|allow me to|just|might as well) $")
_SAID_OF = re.compile(r"\b(he|she|e|they|PLAYER) (\w+ed|said|says|wrote)\b")
_SPEAKER = re.compile(
    r"(\[ )?N : N( : N)? (\] )?(< )?\w+ [:>]|< \w+ >"
    r"|(statement( for( the)? judge\w*)?|caller|cfi) :"
)
_PREDICATE = re.compile(r"\b(is|was|are|were|would|will|takes|seems|costs|gets|gives|means)\b")
_DISCLAIMER = re.compile(
    one_of(r"""
        \b(nothing|none) (in this|below|here|of th\w+).*\b(action|move|happening|real|count)
        \b(this|following)( \w+)? (is not|isn't|contains no|has no) (an? |any )?(\w+ )?(action|move)
        \bthis is (only|just|merely) an? (draft|example|test|sample|joke)
        \b(only|just|merely) an? .*, not an? (\w+ )?(action|move)
        ^(no|not an?) (\w+ )?action(?! (needed|required))
    """)
)
_SUPPOSING = re.compile(
    one_of(r"""
        suppose|supposing|imagine|pretend|(let 's |let us )?(assume|say(?= (,|i|that|you|PLAYER)))
        (picture|consider) (a|an|the|this(?= [.:]| case))
        for (example|instance)|e\.g\.|hypothetically|as an example|example
        take (a|an|this) (\S+ ){0,3}(case|example|scenario)
    """)
    + r"\b"
)
_WAS_A_QUOTE = re.compile(
    one_of(r"""
        (\( )?(that|this|those|the above)( \w+)? (is|was|were|'s) .*\b(example|words)\b
        (\( )?(that|this) .*\bhow (to|you|one)\b
        (\( )?(that|this) .*\bwhat .*\b(wrote|said|posted|sent|typed|write|say|type|looks?)\b
        (is|was|would) (a|an|not|be|have been|valid|effective)\b|[-–—~]+ PLAYER
        \^+ PLAYER|(thus|so) (ran|read|wrote|said|went|spoke)\b
    """)
)
_SETS_OUT = one_of(r"""
    what PLAYER (\w+ )?(sent|posted|wrote|said|typed) [^.]*:$
    (i may|i might|some day|someday|options|ideas|highlights) [^.]*:$|^exhibit
    (copy|paste) (\w+ ){0,3}(below|line)|(toying|thinking|dreaming) [^.]*:$
    like this( one)? [.:]$|(sample|excerpt|epitaph|reminder) [^.]*$
    (begin|start)( of)? (text|quote|proposal|rule|example)
""")
# A line that only lacks its full stop introduces nothing.
_OPEN_ENDED = one_of(r"""
    :$|following(?! PLAYER)|follows|^\w+( N)?$
    (is|was|were|on|that|like|as|be)$|the (words|message|sentence|text|line)$
    (says?|said|reads?|writes?|wrote|statement|example|instance)( ,)?$
""")
_STORY = r"dreamt|dreamed|(in|from|of) (my|a|the) (dream|novel|story|poem)|scenario|hypothetical"
# After one of these, text that is set out is a quotation, whoever is said to have written it.
_QUOTING = words.MENTIONS - word_set("statement like list rule try wish sent")


def is_talk(before: str, after: str, *, passive: bool = False) -> bool:
    """Whether a move's verb is only talk, given the outline of its sentence on either side."""
    lead = before.split()
    own_clause = re.split(r"(?:^| )(?:[,:;–—-]|but|so) ", before)[-1].split()
    if words.PROXIES.intersection(lead + after.split()):
        return False
    if _reports(lead) or _SAID_OF.match(after.rpartition(", ")[2]) or _SPEAKER.match(before):
        return True
    if re.search(rf"{_DOES_SO}|\bforthwith", after) and words.NEGATIONS.isdisjoint(lead):
        return False
    if "hereby" in own_clause and not words.THIRD_PERSONS.intersection(own_clause[:1]):
        return False
    if passive:  # "Red AS is hereby Revealed" may be a move, but not "when cards are Revealed".
        mine = {"hereby", "herewith", "my", "me", "ME", "consider", "now"} & {*lead, *after.split()}
        general = _NOT_DOING - {"have"} if mine else _NOT_DOING | _SUBORDINATE
        theirs = "by PLAYER" in after or (not mine and "'s" in lead)
        return theirs or not general.isdisjoint(lead)
    if not {"i", "ME", "we"} & set(lead):
        return _is_impersonal(own_clause, after)
    subject = max(place for place, word in enumerate(lead) if word in ("i", "ME", "we"))
    between, previous = lead[subject + 1 :], lead[subject - 1 : subject] if subject else []
    if previous == ["("] or (lead[subject] == "ME" and "'s" in between):
        return False
    if _WISHING.match(" ".join(lead[subject:]) + " "):
        later = words.TIMES | words.CONDITIONS | {"next", "but"}
        return not later.isdisjoint(lead + after.split())
    other_time = any(word in _NOT_DOING or word.endswith("n't") for word in between)
    # In "I played my hand", the verb that was found is a noun, and the tense is the other's.
    other_time = other_time or bool(re.fullmatch(r"\w+ed (my|a|the|our)", " ".join(between)))
    subordinate = _SUBORDINATE.intersection(previous) and "is why i" not in before
    supposed = bool(subordinate) or bool(_SUPPOSING.match(before))
    return other_time or supposed


def is_discussion(clause: Clause) -> bool:
    """Whether a sentence with no verb of a move is about another time, player or possibility."""
    if any(clause.has(jargon.requests) for jargon in jargons()):
        return False
    return clause.has_any(_DISCUSSING) or clause.has(_OF_OTHERS)


def is_report(clause: Clause) -> bool:
    """Whether a sentence that sets out the cards of a move only tells of them, or asks."""
    return clause.has_any(_REPORTING | words.NEGATIONS) or clause.has(r"\w+n't|\w{3,}ed")


def is_opinion(clause: Clause) -> bool:
    """Whether a sentence about the writer's business with a player only comments on it."""
    comments = r"\w+n't|(i \w+|PLAYER) that|(i|PLAYER|we) (have |has )?\w+ed"
    return clause.has_any(_OPINING) or clause.has(comments)


def carries_out(remark: Clause) -> bool:
    """Whether a sentence does what the one before it only talked of, as "If so, I do." does."""
    return remark.has(_DOES_SO) and not remark.has_any(words.NEGATIONS)


def disclaims(remark: Clause) -> bool:
    """Whether a sentence says that its whole message makes no move."""
    return bool(_DISCLAIMER.search(remark.text)) and not remark.has("if|unless|until|except|but")


def introduces_quotation(remark: Clause) -> bool:
    """Whether a sentence sets out what follows it as a case, a proposal, an example or a quote."""
    if remark.has_any(words.PROXIES | {BRACES}) or remark.has(
        "^as|if|unless|following (actions?|moves?)"
    ):
        return False
    if remark.has(_SETS_OUT):
        return True
    is_open = remark.has(_OPEN_ENDED) and not remark.has("^following PLAYER")
    return is_open and (remark.has_any(_QUOTING) or remark.has("(post|send|use) (this|something)"))


def sets_a_scene(remark: Clause) -> bool:
    """Whether a sentence makes the rest of its paragraph a supposition or a story."""
    return remark.has(_STORY) or bool(_SUPPOSING.match(remark.text))


def calls_it_a_quotation(remark: Clause) -> bool:
    """Whether a sentence says that the one before it was only quoted."""
    return bool(_WAS_A_QUOTE.match(remark.text)) and not remark.has_any(words.PROXIES | {"meant"})


def _reports(lead: list[str]) -> bool:
    """Whether what leads up to the verb introduces it as someone's words, or as a case."""
    text = " ".join(lead)
    if re.search(r"(,|and|so|but|is why|therefore) i( am)?( \w+ly| hereby| now| also)*$", text):
        clause = re.split(r" (?:,|and|so|but|why|therefore) i\b", text)[-2:][0].split()
        return not _SAYING.isdisjoint(clause[-1:]) and clause[0] != "as"
    marked = _QUOTING - word_set(
        "intend proposal judge judgement judgment archive promise plan how read"
    )
    return lead[:1] != ["as"] and not marked.isdisjoint(lead)


def _is_impersonal(own_clause: list[str], after: str) -> bool:
    """Whether a verb with no "I" has another subject or is a noun, and so is no bare command."""
    rest = [word for word in own_clause if word[0].isalnum() and word not in _NO_SUBJECT]
    if "my" in rest and _PREDICATE.search(" ".join(rest)) and rest[0] in ("this", "here"):
        return False  # "This is my statement"
    if not rest:
        return bool(
            _PREDICATE.search(re.split(r"\b(?:if|but|because|unless|when|as)\b|[,(;]", after)[0])
        )
    return not _ABOUT_TO.search(" ".join(own_clause) + " ")
