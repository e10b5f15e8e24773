"""The closed lists of what may stand beside a move that runs at once.

Nothing that is made of these can set a condition or a time, take a move back or make it another's.
A gap in a list costs a player one "yes", and a wrong entry can cost em cards. So no list has a
place for free text.
"""

import re
from collections.abc import Collection
from functools import lru_cache

from dealer.language.clause import Clause
from dealer.language.faces import PLURAL_RANKS
from dealer.language.forms import Form, unpunctuated
from dealer.language.tokens import BRACES, Gap, one_of, word_set, words
from dealer.reading import talk

# In each list, a longer phrase comes before one that it begins with.
_GREETINGS = one_of("""
    (hi|hello|hey|dear|greetings|good? (morning|afternoon|evening)) (PLAYER|there|again)? (?!ME)
    many? (thanks|thank you) ((so|very) much|a lot|again|in advance|kindly)? PLAYER? (for FAVOUR)?
    (best|kind|kindest|warm|with)? (regards|wishes) | (all the)? best | yours (sincerely|truly)?
    (have a)? (good|happy|nice|great) new? (day|weekend|week|nweek|year|one|luck|game|trading)
    (sorry|apologies) (for the (delay|silence|wait)|PLAYER)?
    hope (you are|all is) well | take care | over to you
    much (obliged|appreciated) | well played | sincerely | cheers | thx | ta | bye
    the? (honourable|honorable)? (dealer|minister (of cards)?) | all | folks | everyone | ME
""")
_IDLE_PHRASES = one_of("""
    right now | here and now | at (once|last) | effective? immediately | as well | by announcement
    for the (record|avoidance of doubt) | just in case | while i am (here|at it) | in other news
    as (promised|agreed|usual|discussed|planned|arranged) | on reflection | after much thought
    (pursuant to|as? per|under|in accordance with) the? pooker? (rule N?|rules) | by my count
    if (possible | i (can|may|am able) | i still? (hold|have) (them|it|(these|those) cards))
    (that|this) ('s|is|makes|should be|puts me on) (a pair|N (point|points)|all (from me|for now)?)
    (sounds good|looks good|that? works|fine|suits) ((to|for|by)? me)? | it 's a deal | you are on
    (a pleasure|pleasure) doing business (with you)? | with pleasure | read ' em and weep
    here (goes|we go|you go) | might as well | time to (score|cash in) | let me know | go on then
    (i have sent)? the? (details|terms) ((have gone|sent)? privately? to the dealer|to follow)
    please | pls | ok | okay | alright | right | yes | deal | agreed | gladly | nice | great | p s
    and | also | now | then | so | too | hereby | finally | lastly | meanwhile | therefore | anyway
    additionally | unrelatedly | ps
""")
_HEADINGS = one_of("""
    i (hereby|now|also)* (do|perform|take|make) (the following|these) (actions|things)? (in order)?
    i (hereby|now|also)* (act|vote) as follows | i hereby
    my? (card|game|weekly|other)? (action|actions|move|moves|votes|business|cards|HEADING)
    for? this nweek
""")
_FROM_A_CLIENT = one_of("""
    sent (from|via|with|using) my? (APP|DEVICE)+ ((for|on) (APP|DEVICE))? (secure email)?
    get outlook for DEVICE | von meinem DEVICE gesendet | (envoyé de mon|enviado desde mi) DEVICE
""")
_FAVOURS = "the (offer|trade|swap|cards|report) | dealing | running the game"
_APPS = "outlook|gmail|yahoo|proton|protonmail|mail|thunderbird|fastmail|samsung|galaxy"
_DEVICES = "iphone|ipad|phone|smartphone|mobile|tablet|android|ios|windows|device"
_SMILES_AND_RULES = re.compile(r": (- )?\)|🙂|^([-=_~#])\2{2,}$")

_BALLOT = Form(
    "(ITEMS (SIDE|yes|no|aye|nay|shelve|endorse PLAYER))++ | ((SIDE on?|(yes|no) on) ITEMS)++",
    ITEMS="(proposal|proposals)? #? N (/ N)? (and? N)*+",
    SIDE="for|against|present|abstain",
)

_VERBS = word_set("""
    vote support object second abstain pay transfer give bid buy sell spend claim award nominate
    resign register deregister judge recuse bar assign appeal ratify resolve join come go stand
    become endorse deposit
""")
_TAKING_BACK = word_set("retract withdraw")  # These need a noun that cannot mean the move:
_TAKEN_BACK = word_set("proposal proposals vote votes bid cfj motion coins")
_COMPLETE = word_set("support object abstain")  # Any other verb needs something after it.
_NOUNS = word_set("""
    proposal proposals rule rules cfj cfjs case judgement judgment intent intents vote votes bid
    election office candidate auction motion salary fee rent tax taxes fine bank treasury coin coins
    point points credit credits token tokens stamp stamps player speaker judge herald treasurer
    clerk registrar ambassador president
""")
_ENDINGS = word_set("N PLAYER myself hold for against present abstain true false")
_SMALL_WORDS = word_set("a an the my all each open one two three of to from on off in and 's #")
_DEED = re.compile(r"(?:and |also |then )*(?:i )?(?:hereby |also |then )*(\w+) (.*?)(?:and )?")
_TEXT = Form(f"""
    also? i (hereby|also)? (
        (submit|create|propose) ((a|the following|this) proposal)? (titled|entitled|called)?
        | cfj | call (a cfj|for (judgement|judgment))
    ) (on (the following? statement)?)? {BRACES}
""")
_THE_MESSAGE = word_set("message post mail email above below move moves action actions line")

# These are harmless in any order. A word that could tell of a time or a person has its phrase.
_TITLES = word_set("""
    re aw sv ext external a an the my our some few several more two three four five of and with ' s
    quick small little note matter stuff things bits misc miscellaneous various routine housekeeping
    cleanup business official action actions move moves orders request update report ballot voting
    votes game hello hi hey thanks please finally again dealer minister ministry attack poker table
    score scoring points kind full house flush straight royal trips pairs red blue revealing swaps
    swapping offers deal done accept accepting acceptance accepted statement market
    : - – — [ ] ( ) / & + ! . # @
""").union(talk.CARD_WORDS, PLURAL_RANKS)
TITLE_PHRASES = re.compile(
    one_of(r"""
        (bus|off|dis):|no subject|for the record|at last|might as well|this n?week|weekly|busy day
        (for )?nweek (?P<nweek>\d{1,9})|my (turn|play)|your (hand|offer|trade)|one pair|and such
        (offer|trade) (to|for)|cash(ing)? (in|out)|tidying( up)?|i (reveal|accept|am conducting)
    """).join((r"\b", r"(?!\w)")),
    re.IGNORECASE,
)
_CANCELLING = word_set(
    "cancelling cancellation withdrawal withdrawing retraction off no never mind"
)

# A sentence that software added has a word of the first set, and no word outside the two.
_NOTICES = [
    (
        word_set("list unsubscribe subscribed group groups archive archives discussion"),
        word_set("""
            mailing to send an email e mail emails you received this message because are the google
            from it and stop receiving view on web visit or manage your subscription
        """),
    ),
    (
        word_set("""
            confidential privileged recipient recipients addressee addressed notify virus viruses
            prohibited attachments links external outside caution
        """),
        word_set("""
            this the it its a an any all and or of to for from by in on with is are be been has have
            may do not if unless you your they whom which that please email e mail message contents
            content information files transmitted contain contains intended solely only use named
            individual entity received error sender us immediately delete copies strictly legally
            disclosure copying distribution unauthorised unauthorized originated came organisation
            organization click open recognise recognize know safe warning notice scanned checked
        """),
    ),
]


def may_lead(remark: Clause) -> bool:
    """Whether these words may come before a move in its own sentence."""
    return is_manners(remark) or _is_deed(remark)


def may_trail(remark: Clause) -> bool:
    """Whether they may come after it. An "and" that leads to no deed leaves the move unfinished."""
    return _is_deed(remark) or (is_manners(remark) and not remark.has("and|&|=|:$"))


def is_manners(remark: Clause) -> bool:
    """Whether it is made wholly of greetings, headings, idle phrases and the writer's name."""
    cursor = remark.cursor
    for term in remark.terms:
        token = cursor.tokens[term.at]
        # Only a partner is greeted or thanked, since any other name may be a signature.
        is_thanked = term.player == cursor.partner and token.gap < Gap.LINE
        if token.quoted or (term.word == "PLAYER" and not is_thanked):
            return False
    if remark.has("ME :"):  # A script gives its speakers so.
        return False
    text = unpunctuated(_SMILES_AND_RULES.sub("", remark.text))
    return are_manners(text) or any(text == f"{name[0].casefold()} " for name in cursor.own_names)


def are_manners(text: str) -> bool:
    """Whether some `unpunctuated` words are all in those phrases."""
    headings = frozenset().union(*(jargon.headings for jargon in talk.jargons()))
    return not _manners(headings).pattern.sub("", text)


def is_business(remark: Clause) -> bool:
    """Whether it is a bare vote, another deed, or the making of a proposal or a case."""
    numbered = re.sub(r"(?<!\S)p\d+(?!\S)", "N", remark.text)
    return _BALLOT.fits(numbered) or _is_deed(remark) or sets_out_a_text(remark)


def sets_out_a_text(remark: Clause) -> bool:
    """Whether it makes a proposal or a case, whose text is in braces. Neither binds anyone."""
    tokens = remark.cursor.tokens
    untitled = " ".join(term.word for term in remark.terms if not tokens[term.at].quoted)
    return _TEXT.fits(untitled) and is_about_other_things(remark)


def is_about_other_things(text: Clause) -> bool:
    """Whether a sentence of a proposal or a case speaks neither of cards nor of the message."""
    return not (text.cards or talk.is_in_jargon(text) or text.has_any(_THE_MESSAGE))


def is_notice(remark: Clause, names: Collection[str]) -> bool:
    """Whether it is a sentence of a list's footer, or of a gateway's notice."""
    said = {token.word for token in remark.tokens if token.word[-1].isalnum()}
    return any(said & marks and not said.difference(marks, rest, names) for marks, rest in _NOTICES)


def titles(spelled: Collection[str], *, has_business: bool) -> frozenset[str]:
    """The words of an everyday subject over moves that are `spelled` with these words.

    With no other business, "Proposal" or "Retraction" may be what the move is.
    """
    return _TITLES.union(
        spelled,
        *(jargon.words | jargon.headings for jargon in talk.jargons()),
        _CANCELLING if "cancel" in spelled else (),
        _NOUNS | _VERBS | {"for", "on", "new"} if has_business else (),
    )


def words_in(*texts: str) -> set[str]:
    """Every word and mark that any of the texts has."""
    return {word for text in texts for word in words(text)}


def _is_deed(remark: Clause) -> bool:
    """Whether it is "I", a listed verb, and then only listed words: "I pay Bob 3 coins"."""
    deed = _DEED.fullmatch(unpunctuated(remark.text))
    if not deed or remark.has(r":( \W+)*$"):  # A colon may make the move its object.
        return False
    verb, own = deed[1], remark.cursor.deeds
    nouns = _NOUNS.union(own.nouns)
    rest = re.sub(r"\bas (?=\w+)(?!PLAYER|N )", "", deed[2]).split()
    if verb in _TAKING_BACK:
        is_listed = not _TAKEN_BACK.isdisjoint(rest)
    else:
        is_listed = verb in _VERBS or verb in own.verbs
    is_whole = rest[-1] in nouns | _ENDINGS if rest else verb in _COMPLETE
    return is_listed and is_whole and (nouns | _ENDINGS | _SMALL_WORDS | _VERBS).issuperset(rest)


@lru_cache
def _manners(headings: frozenset[str]) -> Form:
    form = f"{_FROM_A_CLIENT} | {_HEADINGS} | {_IDLE_PHRASES} | {_GREETINGS}"
    slots = {"FAVOUR": _FAVOURS, "APP": _APPS, "DEVICE": _DEVICES}
    return Form(form, HEADING="|".join(sorted(headings)), **slots)
