"""Trading in plain English: stating, offering, accepting and calling off a Trade."""

import re

from dealer.games.trading.accepting import Accept
from dealer.games.trading.commands import Cancel, Offer, Statement
from dealer.language.clause import Clause
from dealer.language.command import Command
from dealer.language.jargon import Jargon
from dealer.language.phrase import Guess, Phrase, Verb
from dealer.language.tokens import one_of, word_set
from rules.model.cards import Card

_TRADE = "trades?|trading|swap|swapping"
_TRADE_OR_OFFER = f"{_TRADE}|offers?|deal|exchange"
_CUES = "trade trades trading swap swapping offer offers deal exchange"
_FEE = """N one pay pays paying paid point points fee required requisite usual undertake agree owe
    transfer tender"""
_CALLED_OFF = one_of(r"""
    (is|'s) (off|dead|over|void)|(trade|deal) (dead|off|over|void)|no deal|forget
    (withdrawn|cancell?ed|retracted|rescinded)( [.!]|$)|changed my mind|cancel( it)?( [.!]|$)
""")
_TAKEN_UP = one_of(r"""
    (have|got|'s|is) a deal|^deal|count me in|i am in|works for me|suits me|fine by me
    (sounds|looks) (good|fine|fair)|is (fine|good|acceptable)
    (is|hereby) accepted|accepted( [.!]|$)|yes|you are on
""")
# Whole sentences that take up an offer without naming it. "Yes, Bob" could answer anything.
_CLINCHING = "(yes , |ok , |okay , )?(you are on|sold|i accept|i 'll take it)"
_SAID_TO_PARTNER = one_of(f"""
    ^PLAYER [,:–—-] {_CLINCHING}|^{_CLINCHING} (, )?PLAYER|^(i say )?(yes|sold) to PLAYER
""")
_THEY = "(?:PLAYER|she|he|e|they|you)"

# The words before a list of cards say whose it is. Those nearest the cards decide.
_SIDES = {
    rf"{_THEY} (?:gets?|receives?|takes?|can have)|my|out": "give",
    rf"{_THEY} (?:gives?|sends?)|PLAYER 's|her|his|eir|their|your": "get",
    r"^to PLAYER :|(?<!PLAYER )(?:giv|send|offer|hand|part)(?:e|ing)?": "give",
    r"from PLAYER :|(?<!PLAYER )(?:get|getting|receiv|tak|want|ask)(?:e|ing)?": "get",
    r"trad(?:e|es|ing)|swap(?:s|ping)?|exchang(?:e|es|ing)|gives|offers": "give",
}
_BETWEEN = re.compile(r"\b(?:for|against)\b|< (?:- |= )?>|- >|↔|→")


def _partner(clause: Clause) -> int | None:
    return clause.players[0] if len(set(clause.players)) == 1 else None


def _statement(clause: Clause, verb: Verb) -> Guess | None:
    if clause.cards or not clause.has(_TRADE) or len(set(clause.players)) > 1:
        return None
    if not verb.passive and not re.search(rf"\b({_TRADE})\b", f"{verb.base} {verb.after}"):
        return None
    partner, itself = _partner(clause), verb.base in ("trade", "swap")
    if not partner and not clause.has("a (card |new )?(trade|swap)(?! (of|in|between|with))"):
        return None
    if itself and (not partner or re.search(r"\b(a|an|the|my|our|that|this|'s|of) $", verb.before)):
        return None
    in_order_to = "(to|and) (conduct|trade|make|open|begin)|for a trade"
    if verb.base == "pay" and not clause.has(in_order_to):
        return None
    if verb.base == "in" and not verb.before.endswith(("am ", "are ")):
        return None
    tentative = verb.base in ("offer", "propose", "confirm") or clause.has("PLAYER 's|that trade")
    with_whom_unclear = clause.has("we") and not partner
    return Guess(Statement(partner), verb.performed and not tentative and not with_whom_unclear)


def _offer(clause: Clause, verb: Verb) -> Guess | None:
    partner = _partner(clause) if clause.players else clause.partner
    if len(clause.cards) != 2 or not partner:
        return None
    first, second = ([card for card in each if isinstance(card, Card)] for each in clause.cards)
    if [len(first), len(second)] != [len(each) for each in clause.cards]:
        return None
    before, between, _ = clause.text.split("CARDS")
    side, other = _side(before) or "give", _side(between)
    opposed = other != side if other else bool(_BETWEEN.search(between))
    give, get = (first, second) if side == "give" else (second, first)
    as_terms = clause.has(
        rf"^((dealer|here|is|are|,) )*(my|offer|terms|to|partner :|(for|in) (my|our|the) trade"
        rf"|{_THEY} (gets|gives|receives))"
    )
    meant = verb.performed or (as_terms and clause.has("i|me|my|^offer|^partner|^to PLAYER"))
    return Guess(Offer(partner, tuple(give), tuple(get)), meant and opposed)


def _side(words: str) -> str | None:
    """Whether the cards after these words are given or got, if the words say."""
    found = [
        (match.end(), -rank, side)
        for rank, (pattern, side) in enumerate(_SIDES.items())
        for match in re.finditer(rf"(?<!\S)(?:{pattern})(?!\S)", words)
    ]
    return max(found)[-1] if found else None


def _cancel(clause: Clause, verb: Verb) -> Guess | None:
    partner = _partner(clause)
    if not clause.has(f"{_TRADE_OR_OFFER}|statement|steps") or len(set(clause.players)) > 1:
        return None
    if not partner and not clause.has(f"(my|our) (open )?({_TRADE}|offers?)(?! (of|to))"):
        return None
    if verb.base == "off" and not verb.passive:
        return None
    particle = {"call": "off", "pull": "out|my", "back": "out", "take": "back", "walk": "away"}
    particle |= {"break": "off", "longer": "no"}
    if verb.base in particle and not clause.has(particle[verb.base]):
        return None
    if verb.base == "longer":
        return Guess(Cancel(partner), clause.has("^i am no longer"))
    theirs = clause.has("PLAYER 's") and not clause.has("my|from|out")
    several = clause.has("all|offers|trades")
    return Guess(Cancel(partner), verb.performed and not theirs and not several)


def _accept(clause: Clause, verb: Verb) -> Guess | None:
    partner = _partner(clause)
    if not clause.has(f"{_TRADE_OR_OFFER}|terms") or len(set(clause.players)) > 1:
        return None
    if verb.base == "make" and not clause.has("that|this|same|mirror|matching|corresponding"):
        return None
    own_terms = re.match(r"(, |and |please )*(i )?(trade with|offer|give)\b", verb.after)
    if verb.base == "yes" and own_terms and clause.cards:  # a yes to something else, and an offer
        return None
    named_soon = re.search(rf"\b({_TRADE_OR_OFFER}|terms)\b", " ".join(verb.after.split()[:6]))
    is_opinion = re.match("with|that (?!trade|offer|deal|swap)", verb.after)  # "I agree that…"
    if not verb.passive and (is_opinion or not named_soon):
        return None
    if verb.base == "take" and clause.has("back|part|a (trade|swap)"):
        return None
    cards = tuple(card for group in clause.cards for card in group)
    plain = bool(partner) or clause.has(_TRADE)
    return Guess(Accept(partner, cards), verb.performed and plain) if plain or cards else None


def _hint(clause: Clause) -> Command | None:
    """A Trade that is called off, taken up or stated in passing, as in "No deal, Bob"."""
    partner = _partner(clause)
    if partner and clause.has(f"{_SAID_TO_PARTNER}( [.!]+)?$"):
        return Accept(partner)
    if not partner or not clause.has(_TRADE_OR_OFFER):
        return None
    if clause.has(_CALLED_OFF):
        return Cancel(partner)
    if clause.has(_TAKEN_UP):
        return Accept(partner, tuple(card for group in clause.cards for card in group))
    stated = clause.has("(trade|swap) between (myself|me|ME|PLAYER and (myself|me|ME|i))")
    return Statement(partner) if stated else None


PHRASES = (
    Phrase(
        verbs="""cancel withdraw:withdrawn retract rescind revoke call pull back cease stop abandon
            abort end terminate take:taken scrap drop void annul walk break:broken longer close kill
            off:off""",
        cues=f"{_CUES} statement",
        words="""PLAYER CARDS our out back away no open pending outstanding standing current earlier
            previous steps side half part made have between conducting table""",
        read=_cancel,
        hint=_hint,
    ),
    Phrase(
        verbs="""accept agree take:taken mirror match make:made yes assent consent""",
        cues=f"{_CUES} terms",
        words="""PLAYER CARDS up her his their your she he they you can have posted proposed kind
            generous same matching corresponding terms above made offered give giving get getting
            has tendered me say receive receiving stated full""",
        read=_accept,
    ),
    Phrase(
        verbs="""to give:given offer trade swap exchange send:sent get:got receive hand take:taken
            change replace amend update make:made conduct""",
        cues="",
        words=f"""PLAYER CARDS {_FEE} her his their your she he they you him em we want ask asking
            return < > = ↔ → ; . side half terms partner our new follows against out card cards can
            have over be""",
        read=_offer,
    ),
    Phrase(
        verbs="""conduct trade swap open begin:begun start initiate announce declare enter make:made
            commence engage state do:done undertake:undertaken execute give:given perform pay:paid
            carry in offer propose confirm proclaim take:taken participate""",
        cues=_CUES,
        words=f"""PLAYER {_FEE} we our into card cards some new part party partner between myself
            out statement rule rules requires per under pursuant terms details follow private off
            list up fellow player currently engaged required announcement attest""",
        read=_statement,
    ),
)

JARGON = Jargon(
    words=word_set("trade offer statement partner"),
    headings=word_set("trade trades offer statement half side"),
    objects=one_of(r"""
        (?<!^)(trade|swap|offer) (with|to) PLAYER|PLAYER 's (trade|swap|offer)
        (my|the|our|a) (trade|swap)
    """),
    terms=one_of(r"""
        my CARDS (for|and) (\S+ ){0,2}CARDS|CARDS (for|and) my CARDS
        (this|here) (is|'s) my .*((trade|offer) (with|to) PLAYER|trade statement)
    """),
    topics=r"((a|the|my|our|this|that|'s) (\w+ )?(trade|swap)|(my|'s) (\w+ )?offer)"
    r"(?! (takes|is(?! being)|seems)\b)",
    formulas=one_of(r"""
        ^(my |public )*trade (statement|announcement|notice)( [.:!]|$)
        consider (that|the|my|our) (\w+ )?(trade|offer|swap|deal)|i am no longer (offering|trading)
        ^(so |then |well , )?i (hereby |now )?(cancel|call off) (it|that)( [.!]|$)
    """),
    requests="^i say yes|(please|kindly) cancel|[;,] cancel( it)?( [.!]|$)",
)
