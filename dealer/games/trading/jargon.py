"""How players speak of a Trade with none of its verbs. This only ever leads to a question."""

from dealer.games.trading.accepting import Accept
from dealer.games.trading.commands import Cancel, Statement
from dealer.language.clause import Clause
from dealer.language.command import Command
from dealer.language.english import FUNCTION_WORDS, NEGATIONS, RETRACTIONS
from dealer.language.phrase import Jargon
from dealer.language.tokens import one_of, word_set
from rules.games.trading.events import Trades

# Before another noun, as in "trade fee" or "Trade Route", the word names no Trade.
_NO_NOUN = "|".join([*sorted(FUNCTION_WORDS), r"offers?|statement|between|\w+ing|\w{3,}[sd]"])
_ALONE = rf"(?! (?!(?:{_NO_NOUN})\b)[a-z]+)"
TRADE = f"(?:trades?|trading|swap|swapping){_ALONE}"
TRADE_OR_OFFER = f"{TRADE}|offers?|deal|exchange"
_CALLED_OFF = one_of(r"""
    (is|'s) (off|dead|over|void)|(trade|deal) (dead|off|over|void)|no deal|forget
    (withdrawn|cancell?ed|retracted|rescinded)( [.!]|$)|changed my mind|cancel( it)?( [.!]|$)
""")
_RECANTING = "(of|from) it|i am out|me out|no longer|any ?more|after all|not interested"
_NOUN = f"(trade|swap|offer|deal|exchange){_ALONE}"
_OWN_TRADE = rf"(my|our) (\w+ )?{_NOUN}|i (have |had )?offered"
_THAT_TRADE = rf"(that|the|this|no) (\w+ )?{_NOUN}|^{_NOUN} ('s|is|off)"
_OTHER_TOPIC = r"N|(my|the|an?|your) (?!mind|CARDS|word)\w+"
_SHORT = 14  # words; a longer paragraph has room for some other topic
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


def partner_in(clause: Clause) -> int | None:
    """The one other player who is named. The rules refuse the writer or the Dealer as a partner."""
    if clause.players:
        return clause.players[0] if len(set(clause.players)) == 1 else None
    pairs = zip(clause.words, clause.terms[1:], strict=False)
    marks = ("with", "give", "offer", "to") if clause.cards else ("with", "accept")
    return next((term.player for word, term in pairs if word in marks and term.player), None)


def hint(clause: Clause) -> Command | None:
    """A Trade that is called off, taken up or stated in passing, as in "No deal, Bob"."""
    partner = partner_in(clause)
    if partner and clause.has(f"{_SAID_TO_PARTNER}( [.!]+)?$"):
        return Accept(partner)
    if not partner or not clause.has(TRADE_OR_OFFER):
        return None
    if clause.has(_CALLED_OFF):
        return Cancel(partner)
    if clause.has(_TAKEN_UP):
        return Accept(partner, tuple(card for group in clause.cards for card in group))
    stated = clause.has("(trade|swap) between (myself|me|ME|PLAYER and (myself|me|ME|i))")
    return Statement(partner) if stated else None


def _second_thoughts(paragraph: Clause) -> Command | None:
    """The cancelling of the writer's open Trade, if e writes of that Trade or has regrets."""
    cursor, named = paragraph.cursor, paragraph.players
    partners = Trades.of(cursor.state).partners(cursor.sender or 0)
    if not partners or not {*named} <= {*partners}:
        return None
    tells_of_another = paragraph.has(r"^PLAYER \w+ed")
    only_asks = paragraph.has(r"\?$") and not _has_regrets(paragraph)
    if tells_of_another or only_asks:
        return None
    if named:
        return Cancel(named[0]) if _wavers_by_name(paragraph) else None
    only_partner = partners[0] if len(partners) == 1 else None
    return Cancel(only_partner) if _wavers(paragraph) else None


def _wavers_by_name(paragraph: Clause) -> bool:
    """Whether a paragraph that names a partner may be about the Trade with em."""
    if paragraph.has(_OWN_TRADE) or paragraph.has(_THAT_TRADE):
        return True
    if _has_regrets(paragraph) and paragraph.has(f"{_NOUN}|trading|CARDS"):
        return True
    is_shared = paragraph.has(r"our|let 's \w+ it") and not paragraph.has(r"\?|N")
    recants = paragraph.has_any(RETRACTIONS) or paragraph.has(_RECANTING)
    alludes = is_shared or (recants and not paragraph.has(_OTHER_TOPIC))
    return alludes and len(paragraph.said) < _SHORT


def _wavers(paragraph: Clause) -> bool:
    """Whether a paragraph that names nobody regrets a Trade."""
    keeps_cards = bool(paragraph.cards) and paragraph.has(f"{_RECANTING}|keep(ing)?")
    alludes = len(paragraph.said) < _SHORT and (keeps_cards or paragraph.has(_THAT_TRADE))
    return _has_regrets(paragraph) and (alludes or paragraph.has(_OWN_TRADE))


def _has_regrets(paragraph: Clause) -> bool:
    return paragraph.has_any(RETRACTIONS | NEGATIONS) or paragraph.has(r"\w+n't|keep\w*|off|out")


JARGON = Jargon(
    words=word_set("trade swap offer partner"),
    headings=word_set("trade trades trading"),
    objects=one_of(r"""
        (?<!^)(trade|swap|offer) (with|to) PLAYER|PLAYER 's (trade|swap|offer)
        (my|the|our|a) (trade|swap)( \W|$)
    """),
    terms=one_of(r"""
        my CARDS (for|and) (\S+ ){0,2}CARDS|CARDS (for|and) my CARDS
        (this|here) (is|'s) my .*((trade|offer) (with|to) PLAYER|trade statement)
        ^(my |public )*trade (statement|announcement|notice)( [.:!]|$)
        consider (that|the|my|our) (\w+ )?(trade|offer|swap|deal)|i am no longer (offering|trading)
        ^(so |then |well , )?i (hereby |now )?(cancel|call off) (it|that)( [.!]|$)
    """),
    topics=r"((a|the|my|our|this|that|'s) (\w+ )?(trade|swap)|(my|'s) (\w+ )?offer)"
    r"(?! (takes|is(?! being)|seems)\b)",
    requests="^i say yes|(please|kindly) cancel|[;,] cancel( it)?( [.!]|$)",
    unfinished=_second_thoughts,
)
