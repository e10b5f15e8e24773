"""The grammar of a move, short form and prose alike: its verbs, and what may follow them.

A clause is a sure move only if the whole of it fits the move's form: a subject, a verb, an object
and some listed tails, in that order. No form has a place for a negation, a condition or a time.
"""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from dealer.language.clause import Clause
from dealer.language.command import Command
from dealer.language.english import ADVERBS
from dealer.language.forms import Form
from dealer.language.tokens import one_of, word_set, words
from rules.model.state import State

_ADVERB = "|".join(sorted(ADVERBS))
_WRITER = r"(i( , (ME|the undersigned) ,)?|ME|the undersigned)"
_AUDIENCE = "(everyone|the (dealer|minister|list|forum|players))"
# Words that put the move itself in a clause of its own, and change nothing.
_DECLARING = one_of(rf"""
    ({_WRITER} (({_ADVERB}) )*)?(state|declare|announce|affirm|proclaim|confirm|attest)s?
    ({_WRITER} (({_ADVERB}) )*)?gives? notice
    {_WRITER} (({_ADVERB}) )*(inform|notify|tell)s? ({_AUDIENCE}|dealer|you|all)
    be it known|let (it be known|the record show|{_AUDIENCE} know)|notice is hereby given
    know (all|ye)|take (notice|note)|please note|this is my (public )?statement
""")
_CHOOSING = one_of(r"""
    (wish|choose|elect|opt|proceed|decide|am pleased|am happy|take th(e|is) opportunity) to
    cause myself to|exercise my (right|power)( under the rules)? to
    (would|'d) like to(?= .*\b(now|hereby|please)\b)
""")
_PREAMBLE = re.compile(rf"^((?:(?:{_ADVERB}|dealer|,) )*){_DECLARING} (, )?(that|:) ")
_MEANS = re.compile(rf"(?<=\bi )((?:(?:{_ADVERB}) )*){_CHOOSING} ")
_SUBJECT = re.compile(
    rf"((?!do|does)({_ADVERB}|dealer ,|,) )*"
    rf"((?P<who>{_WRITER}|PLAYER and i|i and PLAYER|we) (({_ADVERB}|am|is|are|,) )*)?"
)
_PASSIVE = rf"(is|are|stands?|be)( ({_ADVERB}))*"
_SLOTS = {
    "ADVERB": _ADVERB,
    "WHO": "i (ME|the undersigned)? | ME | the undersigned | PLAYER and i | i and PLAYER | we",
    "I": "(ADVERB|dealer)*+ (WHO (ADVERB|am|is|are|currently)*+)?",
    "IS": "(is|are|stand|stands) ADVERB*+",
}
_USUAL_FORM = """
    I VERB ((of|to|for|with|from|on|in|and)? (a|an|the|my)? (WORD|NAME))*+ (for N (point|points))?
"""
_NEVER = "(?!)"


class Guess(NamedTuple):
    """What a clause seems to ask for. It is only asked about, unless it is `sure`."""

    command: Command
    sure: bool = True


class Verb(NamedTuple):
    """Where a phrase's verb stands in a clause."""

    base: str
    before: str
    after: str
    performed: bool  # the writer does it, here and now
    passive: bool = False


class Phrase:
    """One move. Among its `verbs`, "lay:laid" gives a participle that is not in -ed.

    `cues` are words of which a sentence needs one, or else a card, to be worth reading. In its
    `form`, I is the writer, VERB one of the verbs, WORD one of the `words` or cues, and NAME one of
    the names, such as those of hands, that amendments have `coined`. `hint` guesses at the move in
    a clause that has none of its verbs. That is only ever asked about.
    """

    def __init__(
        self,
        verbs: str,
        cues: str,
        words: str = "",
        *,
        read: Callable[[Clause, Verb], Guess | None],
        hint: Callable[[Clause], Command | None] = lambda clause: None,
        coined: Callable[[State], Iterable[str]] = lambda state: (),
        form: str = _USUAL_FORM,
    ) -> None:
        self.verbs = dict(verb.partition(":")[::2] for verb in verbs.split())
        self.cues, self.read, self.hint, self._coined = word_set(cues), read, hint, coined
        own = "|".join(word for word in sorted(word_set(words) | self.cues) if word[-1].isalnum())
        self._form = Form(form, VERB="|".join(self._inflections), WORD=own or "(?!)", **_SLOTS)

    def accounts_for(self, clause: Clause) -> bool:
        """Whether the whole clause fits the form. A word in quotation marks is not used as one."""
        tokens = clause.cursor.tokens
        if any(tokens[term.at].quoted and term.word.islower() for term in clause.terms):
            return False
        text = f" {' '.join(_plain(clause))} "
        if self._form.fits(text):
            return True
        for name in sorted(self._coined(clause.cursor.state), key=len, reverse=True):
            outline = " ".join("N" if word.isdecimal() else word for word in words(name))
            text = text.replace(f" {outline} ", " NAME ")
        return self._form.fits(text)

    def knows(self, word: str) -> bool:
        """Whether the form has a place for this word."""
        return f"(?:{re.escape(word)} )" in self._form.pattern.pattern

    def verbs_in(self, clause: Clause) -> list[Verb]:
        """Each of the phrase's verbs that the clause has in the present tense."""
        if self._inflections.keys().isdisjoint(clause.words):
            return []
        found, words = [], _plain(clause)
        for place, word in enumerate(words):
            if word not in self._inflections:
                continue
            base, form = self._inflections[word]
            before = "".join(f"{each} " for each in words[:place])
            after = " ".join(words[place + 1 :])
            participle = form == "participle" or word == self.verbs[base]
            if participle and re.search(rf"\b{_PASSIVE} $|^(please )?consider ", before):
                mine = clause.has("hereby|herewith|(by|and) me|my|consider")
                found.append(Verb(base, before, after, mine, passive=True))
            elif form != "participle":
                found.append(Verb(base, before, after, _is_by_writer(before, form)))
        return found

    @cached_property
    def _inflections(self) -> dict[str, tuple[str, str]]:
        """Each form of each verb, with its base and which form it is."""
        found: dict[str, tuple[str, str]] = {}
        for base, irregular in self.verbs.items():
            stems = (base.removesuffix("e"), base + base[-1])
            participles = [irregular] if irregular else [f"{stem}ed" for stem in stems]
            found |= dict.fromkeys(participles, (base, "participle"))
            found |= {f"{stem}ing": (base, "base") for stem in stems}
            found |= {base: (base, "base"), f"{base}s": (base, "s"), f"{base}es": (base, "s")}
        return found


def _plain(clause: Clause) -> list[str]:
    """The clause's words, less any "I hereby declare that" or "choose to"."""
    text = clause.text
    if (preamble := _PREAMBLE.match(text)) and clause.has("^ME"):
        text = re.sub(r"^e\b", "ME", text[preamble.end() :])
    elif preamble:
        text = text[preamble.end() :]
    return _MEANS.sub(r"\1", text).split()


def _is_by_writer(before: str, form: str) -> bool:
    """Whether the words before a verb, in this form, make the writer its subject."""
    found = _SUBJECT.fullmatch(before)
    if not found:
        return False
    who = found["who"]
    if who in ("ME", "the undersigned"):  # "Rob, reveal…" is said to Rob, and "Rob reveals…" by em.
        return "," not in before
    return form == "base"


class Jargon(NamedTuple):
    """A game's own words. They can make the Dealer ask what was meant, but never make a move.

    Each `str` is a pattern for `Clause.has`.
    """

    words: frozenset[str] = frozenset()  # a proposal that has one may bear on a move
    headings: frozenset[str] = frozenset()  # they may head a list of moves, as in "Swaps:"
    objects: str = _NEVER  # a move, after "I" and any verb: "I unleash my flush"
    terms: str = _NEVER  # a move with none of its verbs: "My Red 2C for your Blue QD"
    topics: str = _NEVER  # a move, if the writer and a player are named: "Bob and I have a swap on"
    requests: str = _NEVER  # a sentence that has one is never only talk: "please cancel"
    # The move that a paragraph may mean, if it speaks of business that its writer has open.
    unfinished: Callable[[Clause], Command | None] = lambda paragraph: None
