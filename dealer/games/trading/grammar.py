"""The grammar of stating, offering, accepting and calling off a Trade, in short or in prose."""

import re

from dealer.games.trading.accepting import Accept
from dealer.games.trading.commands import Cancel, Offer, Statement
from dealer.games.trading.jargon import TRADE, TRADE_OR_OFFER, hint, partner_in
from dealer.language.clause import Clause
from dealer.language.command import Barred, Unreadable
from dealer.language.cursor import with_backs
from dealer.language.english import RETRACTIONS
from dealer.language.phrase import Guess, Phrase, Verb
from rules.errors import Refusal

_CUES = "trade trades trading swap swapping offer offers deal exchange"
_NO_GIFTS = (
    'The rules allow no gift or sale of a card, unless "help" lists a move for it. In a Trade you '
    'get as many cards as you give: "trade with NAME: give CARDS for CARDS".'
)
_OFFERS_ANEW = "(and|then|,) (i )?offer"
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


def _unknown_partner(clause: Clause) -> Guess | None:
    """The fault in "trade with Zed", if Zed is no player."""
    opening = r"(i (am |hereby )?)?(\w+ (an?|my|the) |cancel )?trad(e|ing) with"
    found = re.match(opening, clause.text)
    rest = clause[found[0].count(" ") + 1 :] if found else None
    if not rest or rest.has("^(PLAYER|ME|dealer|me|us|you(?! -)|anyone|someone)"):
        return None
    try:
        rest.cursor_at(0).player()
    except Refusal as fault:
        return Guess(Unreadable(clause.written, str(fault)))
    return None


def _statement(clause: Clause, verb: Verb) -> Guess | None:
    if clause.cards or not clause.has(TRADE) or len(set(clause.players)) > 1:
        return None
    if unknown := _unknown_partner(clause):
        return unknown
    if not verb.passive and not re.search(rf"\b({TRADE})\b", f"{verb.base} {verb.after}"):
        return None
    partner, itself = partner_in(clause), verb.base in ("trade", "swap")
    if not partner and not clause.has("a (card |new )?(trade|swap)(?! (of|in|between|with))"):
        return None
    if itself and (
        not clause.has("with")
        or not partner
        or re.search(r"\b(a|an|the|my|our|that|this|'s|of) $", verb.before)
    ):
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
    try:
        return _terms(clause, verb)
    except Refusal as fault:
        is_plain = verb.base in ("give", "offer", "trade") and verb.performed
        return Guess(Unreadable(clause.written, str(fault))) if is_plain else None


def _terms(clause: Clause, verb: Verb) -> Guess | None:
    """The offer that a clause makes. It raises a Refusal if that is only half there."""
    if len(clause.cards) != 2:
        return _one_sided(clause, verb)
    if unknown := _unknown_partner(clause):
        return unknown
    partner = partner_in(clause) or (None if clause.players else clause.cursor.partner)
    if not partner:
        raise Refusal('Name one partner: "trade with NAME: give CARDS for CARDS".')
    first, second = map(with_backs, clause.cards)
    before, between, after = clause.text.replace("in exchange", "").split("CARDS")
    side, other = _side(before) or ("get" if verb.base == "buy" else "give"), _side(between)
    opposed = other != side if other else bool(_BETWEEN.search(between))
    give, get = (first, second) if side == "give" else (second, first)
    as_terms = clause.has(
        rf"^((dealer|here|is|are|,) )*(my|offer|terms|to|partner :|(for|in) (my|our|the) trade"
        rf"|{_THEY} (gets|gives|receives))"
    )
    meant = verb.performed or (as_terms and clause.has("i|me|my|^offer|^partner|^to PLAYER"))
    shows = "and show it" in after
    sure = meant and opposed and shows == clause.has("show")
    return Guess(Offer(partner, give, get, shows), sure)


def _one_sided(clause: Clause, verb: Verb) -> Guess | None:
    """A gift, a sale or half an offer, which has cards on only one side."""
    if clause.cards[1:] or not (clause.cards or clause.has("^trade with PLAYER : (give|$)")):
        return None
    for_points = clause.has(r"(for|at) \w+ (points?|coins?)|points? for")
    is_gift = verb.base in ("give", "gift", "donate", "transfer", "send", "hand") and clause.players
    if (for_points and verb.base in ("sell", "buy", "give", "offer", "trade")) or (
        is_gift and not clause.has(f"for|{TRADE_OR_OFFER}|gets?|receive")
    ):
        return Guess(Barred(clause.written, _NO_GIFTS))
    place = next((at + 1 for at, word in enumerate(clause.words) if word == "CARDS"), 0)
    if not place or "for" in clause.words[place:]:
        cursor = clause.cursor_at(clause.words.index("for" if place else ":", place) + 1)
        raise cursor.expected("a card", cursor.card_hint())
    cursor = clause.cursor_at(place)
    raise cursor.expected('a card, or "for" and the cards that you get', cursor.card_hint())


def _side(words: str) -> str | None:
    """Whether the cards after these words are given or got, if the words say."""
    found = [
        (match.end(), -rank, side)
        for rank, (pattern, side) in enumerate(_SIDES.items())
        for match in re.finditer(rf"(?<!\S)(?:{pattern})(?!\S)", words)
    ]
    return max(found)[-1] if found else None


def _cancel(clause: Clause, verb: Verb) -> Guess | None:
    partner = partner_in(clause)
    if clause.has(r"all (of )?(my )?(\w+ ){0,2}(trades|offers)") and not clause.players:
        return Guess(Cancel(None, every=True), verb.performed and verb.base in RETRACTIONS)
    if not clause.has(f"{TRADE_OR_OFFER}|statement|steps") or len(set(clause.players)) > 1:
        return None
    is_own = clause.has(f"(my|our|^(i )?{verb.base}( the)?) (open )?({TRADE}|offers?)(?! (of|to))")
    if not partner and (not is_own or clause.has("with")):
        return _unknown_partner(clause)
    if verb.base == "off" and not verb.passive:
        return None
    particle = {"call": "off", "pull": "out|my", "back": "out", "take": "back", "walk": "away"}
    particle |= {"break": "off", "longer": "no"}
    if verb.base in particle and not clause.has(particle[verb.base]):
        return None
    if verb.base == "longer":
        return Guess(Cancel(partner), clause.has("^i am no longer"))
    theirs = clause.has("PLAYER 's") and not clause.has("my|from|out")
    several = not partner and clause.has("all|offers|trades")
    sure = verb.performed and not (theirs or several or clause.has(_OFFERS_ANEW))
    return Guess(Cancel(partner), sure)


def _accept(clause: Clause, verb: Verb) -> Guess | None:
    partner = partner_in(clause)
    # In a nomic, "I accept" may be said of an office, a judgement or an apology.
    if clause.has(r"^(please )?accept( PLAYER( 's)?)?( please)?( [.!])?$"):
        return Guess(Accept(partner))
    if not clause.has(f"{TRADE_OR_OFFER}|terms") or len(set(clause.players)) > 1:
        return None
    if verb.base == "make" and not clause.has("that|this|same|mirror|matching|corresponding"):
        return None
    own_terms = re.match(r"(, |and |please )*(i )?(trade with|offer|give)\b", verb.after)
    if verb.base == "yes" and own_terms:  # a yes to something else, and a step of one's own
        return None
    named_soon = re.search(rf"\b({TRADE_OR_OFFER}|terms)\b", " ".join(verb.after.split()[:6]))
    is_opinion = re.match("with|that (?!trade|offer|deal|swap)", verb.after)  # "I agree that…"
    if not verb.passive and (is_opinion or not named_soon):
        return None
    if verb.base == "take" and clause.has("back|part|a (trade|swap)"):
        return None
    cards = tuple(card for group in clause.cards for card in group)
    numbers = [clause.cursor_at(at).number() for at, word in enumerate(clause.words) if word == "N"]
    number = numbers[0] if len(numbers) == 1 and clause.has("(offer|trade) (# )?N") else None
    plain = bool(partner or number) or clause.has(TRADE)
    sure = verb.performed and plain and bool(number or not numbers) and not clause.has(_OFFERS_ANEW)
    return Guess(Accept(partner, cards, number), sure) if plain or cards else None


# The pieces of the forms.
_PARTNER = "(PLAYER|ME|the? dealer)"
_SOMEONE = f"({_PARTNER}|you|him|her|em|me)"
_WHOSE = "(a|an|the|this|that|my|our|your|her|his|eir|their|PLAYER 's)"
_CARDS = f"({_WHOSE}? following? (card|cards)? CARDS)"
_TERMS = f"((of {_CARDS})? ((in (exchange|return))? for {_CARDS})?)"
_TRADE = """(card? (trade|trades|swap|deal|exchange|offer|offers|terms)
    (offer|offers|statement|of cards)?)"""
_WITH = f"""((with|to) {_PARTNER}
    | between ((me|myself|ME) and PLAYER | PLAYER and (me|myself|ME)))"""
_FEE = """(I ((undertake|agree) to)? (pay|pays|paying) (the? (dealer|minister))?
    (the|my|a)? (required|usual)? ((N|one)? (point|points) fee? | fee (of (N|one) point)?)
    (to the? (dealer|minister))?)"""
_SIDE = f"""((I|PLAYER|she|he|e|they|you) can? (VERB|want|have|ask for|from)? {_SOMEONE}? {_CARDS}
    ((to|from|with) {_SOMEONE})? (in (return|exchange))?)"""

PHRASES = (
    Phrase(
        verbs="""cancel withdraw:withdrawn retract rescind revoke call pull back cease stop abandon
            abort end terminate take:taken scrap drop void annul walk break:broken longer close kill
            off:off""",
        cues=f"{_CUES} statement",
        read=_cancel,
        hint=hint,
        form=f"""
            I no? VERB (off|back|out of|away from|from)? (all of?)? (my (side|half) of)? {_WHOSE}?
                (open|pending|outstanding|standing|current)? PLAYER? ({_TRADE}|trading)
                {_TERMS} {_WITH}? off?
            | i am no VERB conducting a trade {_WITH}
            | {_WHOSE} {_TRADE} {_WITH}? IS VERB off?
        """,
    ),
    Phrase(
        verbs="""accept agree take:taken mirror match make:made yes assent consent""",
        cues=f"{_CUES} terms accept",
        read=_accept,
        form=f"""
            I say? VERB (to | PLAYER up on)? {_WHOSE}? (kind|generous|proposed|same|matching)?
                {_TRADE} (#? N)? ((from|with|by) PLAYER)?
                (that? PLAYER has? (offered|proposed|made) (to? me)?)? {_TERMS} {_FEE}?
            | I VERB ({_PARTNER} 's? (trade | offer N)?)?
            | {_WHOSE} {_TRADE} IS VERB
        """,
    ),
    Phrase(
        verbs="""to give:given offer trade swap exchange send:sent get:got receive hand take:taken
            change replace amend update make:made conduct propose sell:sold buy:bought gift donate
            transfer""",
        cues="",
        read=_offer,
        form=f"""
            (
                I (VERB PLAYER? {_WHOSE}? (following|new)?)? ({_TRADE}|trading) {_WITH}?
                | I (here is)? my (side|half|terms|offer) ((of|for|in) {_WHOSE} trade)? {_WITH}
                | partner PLAYER
            )? (as follows)?
            {_SIDE} (and? {_SIDE} | (for|against|< >|>|↔|→) {_CARDS} ((with|to|from) PLAYER)?)
            {_FEE}? (and show it)?
        """,
    ),
    Phrase(
        verbs="""conduct trade swap open begin:begun start initiate announce declare enter make:made
            commence engage state do:done undertake:undertaken execute give:given perform pay:paid
            carry in offer propose confirm proclaim take:taken participate""",
        cues=_CUES,
        read=_statement,
        form=f"""
            (I | {_FEE} to) VERB
                ((in|into|up|out|part in|notice of)? (a|the|my|our) new? {_TRADE} | some? cards)?
                {_WITH}? {_FEE}?
            | {_WHOSE} {_TRADE} {_WITH}? IS VERB {_WITH}?
        """,
    ),
)
