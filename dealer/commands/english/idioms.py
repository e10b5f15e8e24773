"""Set phrases that are known to leave a move as it is, as patterns over a clause's outline."""

import re

from dealer.language.tokens import BRACES, PICTURE, one_of

_HOLDING = "(still )?(hold|have|own|possess) (them|one|any|it|(these|those|the) cards|(my )?CARDS)"

# These may stand before a move or after it, in the same sentence.
_MANNER = one_of(rf"""
    (the )?dealer (already )?has (the|my) (details|terms)|take the fee (out of|from) my points
    please|pls|plz|thx|thanks|thank you|cheers|with (thanks|apologies|regret|pleasure)|ME
    now|right now|here and now|at once|(effective )?immediately|with immediate effect|and do so now
    too|as well|publicly|hereby|herewith|at last|finally|unconditionally|no strings attached
    (for the record and )?for the avoidance of doubt|for the record
    (in|for) (good faith|good measure|what it 's worth)|just in case|to be safe
    as (promised|agreed|usual|ever|discussed|planned|arranged|announced|required|requested)
    as the rules? (requires?|allows?|permits?|demands?)
    (pursuant to|per|under|in accordance with) (the )?(\w+ )?rules?( N)?
    if (i can|i may|possible|able|i am able( to)?( do so)?|any(one|body) (cares|is interested))
    if ((that|it|this) (is|'s) )?(legal|possible|allowed|permitted)( to do so)?
    if you (please|would|don't mind)
    if (i have not|i haven't|not) (already done( so)?|done so already|already|done so)
    if i {_HOLDING}|assuming i {_HOLDING}|if (it is|it 's) still open|if it still stands
    (to the extent|insofar as|so far as) (that )?(i can|i am able|(it is )?possible)
""")
MANNERS = re.compile(rf"(?:(?:{_MANNER}|[^\w\s?{PICTURE}{BRACES}]++|(?<=! )N)(?: |$))*+")

# What follows one of these is said not to matter.
NO_MATTER = re.compile(
    one_of(r"""
        whether or not|regardless|irrespective|no matter|whatever|either way|in any (case|event)
        however( \w+){1,3} (comes? out|goes|turns out)
        come what may|win or lose|even (if|though)|without further|(just )?in case|like it or not
        (after|upon|on) (\w+ ){0,3}(thoughts?|reflection|consideration|deliberation|negotiations?)
    """)
    + r"\b"
)

PLEASANTRY = re.compile(
    one_of(r"""
        thank you( (very|so) much)?|see you( all)?( soon| later| around)?|(over|back) to you
        (have a )?(good|nice|great|lovely|happy|merry|fine) (?!example)[a-z]+|have fun|take care
        well (played|done)|quite right|fair (enough|point)|your (turn|move)
        good for you|to whom it may concern
        no hard feelings( , i hope)?|(sounds|looks|seems) (fair|good|fine|right)( to me)?
        wish me luck
        in advance|at last|as (ever|always)|here (goes( nothing)?|we go)|all the best|oyez|hear ye
        read ' em and weep|beat that|watch and learn|every point counts|p \. s \.|by the way
    """).join((r"\b", r"(?!\w)"))
)

# Whole sentences that may come after a move, even in its paragraph.
ASIDE = re.compile(
    one_of(r"""
        (who|anyone|anybody|(does|has|is|would) any(one|body)) [^?]*\?+
        (sorry|apologies) (for|about) [^.]*(delay|silence|late|absence|quiet|wait|noise)\w* [.!]
        (comments|feedback|questions|offers)( on (the|my) \w+)? (are |is )?(always )?welcome [.!]
        (thanks|thank you|congratulations|congrats|welcome|good luck|see you) [^?]* [.!]+
        (one|two|three|five|N) points? (, )?please [.!]|off to \w+( \w+){0,2} [.!]
        time to \w+( \w+){0,4} [.!]
        ((the|my) )?(details|terms|offer) (to follow|to (the )?dealer|follows?)[^.]* [.!]
        ((the|my) )?(details|terms|offer) (sent|coming) \w+[^.]* [.!]
        (the )?dealer (already )?(has|will get) (the|my) (details|terms|offer) \.
        (that|this|which) (should|ought to|makes|puts|brings|gives|leaves) (?!be )\w+ \w+ [^?]*
        this (\w+ )?(is|constitutes|serves as) (my|the|a) (\w+ )?(statement|notice|offer)\b[^?]*
        (those|these) are my terms[^?]*|please (put (that|this) on file|record|process|note)\b[^?]*
    """)
)

BOILERPLATE = re.compile(
    one_of(r"""
        confidential|intended (solely|only|recipient)|privileged|disclaimer|unsubscribe|virus
        originated (from )?outside|external (sender|e-?mail)|before printing|sent (from|with)\b
        registered (in|office)|don't often get|do not click|opinions (expressed|are my own)
    """)
)

# These use a pointing word, and point at nothing in the message.
NOT_POINTING = re.compile(
    one_of(r"""
        (this|next|last) (n?week(end)?|month|year|morning|evening|term|game)|while i am (here|at it)
        (so )?here (it is|they are|goes)( again)?|long (and|time|enough)
        here (is|'s|are) my (moves?|actions?|reveal|showdown|statement|offer)
    """).join((r"\b", r"\b"))
)
