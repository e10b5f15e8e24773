"""A move in plain English: the verbs that make it, and the other words that it can account for.

A clause is a sure move only if every word in it is accounted for. These words hold no negation,
condition or tense, so a clause that has any is never sure.
"""

import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from dealer.language.clause import Clause
from dealer.language.command import Command
from dealer.language.tokens import word_set

ADVERBS = (
    "hereby|herewith|now|also|too|do|does|therefore|then|thus|so|please|publicly|formally|proudly"
    "|officially|duly|finally|gladly|happily|reluctantly|solemnly|simply|first|next|and|likewise"
    "|immediately|privately|cheerfully|humbly|triumphantly|accordingly|further|additionally"
)
_STATING = "(state|declare|announce|affirm|proclaim|confirm|give notice)s? (, )?(that|:)"
_WRITER = r"(i( , (ME|the undersigned) ,)?|ME|the undersigned)"
_SUBJECT = re.compile(
    rf"((?!do|does)({ADVERBS}|dealer ,|,) )*"
    rf"((({_WRITER} (({ADVERBS}) )*)?({_STATING})|(be it known|let it be known"
    rf"|let the record show|this is my (public )?statement) that) )?"
    rf"((?P<who>{_WRITER}|e|PLAYER and i|i and PLAYER|we) (({ADVERBS}|am|is|are|wish to|,) )*)?"
)
_PASSIVE = rf"(is|are|stands?|be)( ({ADVERBS}))*"
_COMMON = word_set(ADVERBS.replace("|", " ")) | word_set("""
    i ME me my am is are be e eir the a an of to with for as by in on from that following these , :
    - – — ( ) state states declare declares announce affirm proclaim confirm notice it known let
    undersigned wish statement stand stands consider dealer this nweek 's own here public record you
    sent posted earlier list forum order pls thx
""")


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

    `cues` are words of which a sentence needs one, or else a card, to be worth reading.
    """

    def __init__(
        self, verbs: str, cues: str, words: str, read: Callable[[Clause, Verb], Guess | None]
    ) -> None:
        self.verbs = dict(verb.partition(":")[::2] for verb in verbs.split())
        self.cues, self.read = word_set(cues), read
        self._words = _COMMON | self.cues | word_set(words)

    def accounts_for(self, clause: Clause) -> bool:
        words = clause.text.removeprefix("let the record show ").split()
        return all(word in self._words or word in self._forms for word in words)

    def verbs_in(self, clause: Clause) -> list[Verb]:
        """Each of the phrase's verbs that the clause has in the present tense."""
        found = []
        for place, word in enumerate(clause.words):
            if word not in self._forms:
                continue
            base, form = self._forms[word]
            before = "".join(f"{each} " for each in clause.words[:place])
            after = " ".join(clause.words[place + 1 :])
            participle = form == "participle" or word == self.verbs[base]
            if participle and re.search(rf"\b{_PASSIVE} $|^(please )?consider ", before):
                mine = clause.has("hereby|herewith|(by|and) me|my|consider")
                found.append(Verb(base, before, after, mine, passive=True))
            elif form != "participle":
                found.append(Verb(base, before, after, _is_by_writer(before, form)))
        return found

    @cached_property
    def _forms(self) -> dict[str, tuple[str, str]]:
        forms: dict[str, tuple[str, str]] = {}
        for base, irregular in self.verbs.items():
            stems = (base.removesuffix("e"), base + base[-1])
            participles = [irregular] if irregular else [f"{stem}ed" for stem in stems]
            forms |= dict.fromkeys(participles, (base, "participle"))
            forms |= {f"{stem}ing": (base, "base") for stem in stems}
            forms |= {base: (base, "base"), f"{base}s": (base, "s"), f"{base}es": (base, "s")}
        return forms


def _is_by_writer(before: str, form: str) -> bool:
    found = _SUBJECT.fullmatch(before)
    if not found:
        return False
    who = found["who"]
    if who == "e":  # as in "Rob states that e is conducting"
        return "ME" in before
    if who in ("ME", "the undersigned"):  # "Rob, reveal…" is said to Rob, and "Rob reveals…" by em.
        return "," not in before
    return form == "base"
