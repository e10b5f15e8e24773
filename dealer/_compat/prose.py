"""The first release's way of telling a move from talk, kept for code that imports it.

The product uses `dealer.commands.english` instead.
"""

import re
from dataclasses import dataclass, field

from dealer.language.tokens import Gap, Token, word_set

CONDITIONS = word_set("""
    if iff unless when whenever once until till before after provided providing assuming assume
    suppose supposing imagine pretend whether should otherwise else case event condition
    conditional conditionally contingent subject pending depending only except upon soon long later
    tomorrow tonight yesterday eventually someday sometimes usually normally maybe perhaps
    possibly probably hypothetically theory agrees accepts passes permitting willing nweek week
    monday tuesday wednesday thursday friday saturday sunday midnight noon kidding joking joke
""")
REPORTS = word_set("""
    say says said saying write writes wrote written type typed quote quoting reads according claim
    claims claimed think thinks thought guess believes dream dreamt dreamed told asked suggests
    example examples instance e.g. eg syntax format draft proposal propose ignore disregard
    try use command preview
""")
DOUBTS = word_set("""
    not no never nor neither cannot dont wont cant will ll shall would d could might may can must
    intend intends intention intent plan plans planning going want wanted wish hope like either or
    but were had did why how what
""")
QUALIFIERS = word_set("is was would or not but as at on in next")  # when they follow a command
GREETINGS = word_set("""
    hi hello hey howdy dear greetings good morning afternoon evening thanks thank cheers dealer
    minister ok okay right sorry oops folks everyone here sure sounds great nice cool fine
    best regards
""")
# A line that ends in one of these was wrapped, not finished.
_DANGLING = DOUBTS | word_set("""
    i you e he she we they who that which to and then the a an my your eir of for with in on as so
    just always often do does is are am me us em please hereby
""")
_LEAD_IN = (
    r"((please|also|then|now|and|so|ok|okay|well|yes|first|firstly|second|secondly|third|next"
    r"|finally|lastly|anyway|meanwhile|therefore|hereby) )*"
)
_SUBJECT = r"i ((hereby|now|also|do|therefore|then|thus|publicly|formally|proudly|state that i) )*"
_DOING = re.compile(rf"{_LEAD_IN}({_SUBJECT})?")
_DOING_AFTER_CLAUSE = re.compile(rf"(.+?) (, )?(,|and|so|but|;|-+|–|—) {_LEAD_IN}{_SUBJECT}")
# Clauses that give a reason or a mood. Any other could set a time: "At noon, I reveal...".
_COMMENT = re.compile(
    r"(i|since|because|having|being|seeing|feeling|to|for|with|without|by|per|pursuant|under"
    r"|sorry|alas|as (promised|agreed|usual|ever)|in (light|view|accordance)|\w+ly$)\b"
)
_HINDSIGHT = re.compile(
    r"(after|upon|on) (\w+ ){0,2}(thoughts?|reflection|consideration|deliberation) (, )?"
)
ASKING = word_set("""
    please kindly also then now and so ok just can could may would will d like to want need i you
    me us let see know view check get show send tell give list mail what which ' s is are in my the
    a an all do have hold got how many current currently latest last open of some about again
""")
_BEFORE_NOUN = word_set("a an the my your eir his her their our this that")
_LONGEST_LEAD = 60


def hedges(word: str) -> bool:
    return word in CONDITIONS or word in REPORTS or word in DOUBTS or word.endswith("n't")


@dataclass
class Lead:
    """The sentence so far, and whether it leaves room for a command to begin here."""

    names: frozenset[str]  # the first word of each player's name, but for the Dealer's
    words: list[str] = field(default_factory=list)
    listed: bool = False  # it is an item in a list
    supposed: bool = False  # the sentence before it set a condition
    governed: bool = False  # it is under "If Bob agrees:" or the like
    carries: bool = False  # and so will the next paragraph be

    def meet(self, token: Token) -> None:
        """Take account of the comma, bullet or line break before a token."""
        if token.comma and self.words:
            self.words.append(",")
        if token.gap == Gap.PARAGRAPH or token.bullet:
            self._break(token)
        # "Hey Bob, trade with Carol" is advice to Bob.
        elif (token.gap == Gap.LINE or (token.comma and not self._named())) and self._is_greeting():
            self.restart()

    def add(self, token: Token, after: Token) -> None:
        if token.word == ":" and after.gap:
            if self._hedged() or (self._named() and not self._is_greeting()):
                self.governed, self.carries = True, after.gap >= Gap.LINE
            self.restart()
        elif len(self.words) < _LONGEST_LEAD:
            self.words.append(token.word)

    def taint(self) -> None:
        """A command was skipped. The rest of its sentence, or of its list, is no more meant."""
        self.words.append("if")
        self.carries = self.governed

    def stop(self) -> None:
        self.governed &= bool(self.words)  # If nothing followed the colon, it introduced an aside.
        self.restart()

    def restart(self) -> None:
        self.supposed = not CONDITIONS.isdisjoint(self.words)
        self.words = []

    def allows_doing(self) -> bool:
        if self.governed or (self.supposed and "then" in self.words):
            return False
        text = "".join(f"{word} " for word in self.words)
        if hindsight := _HINDSIGHT.match(text):
            text = text[hindsight.end() :]
        if _DOING.fullmatch(text.replace(", ", "")):
            return True
        joined = len(self.words) < _LONGEST_LEAD and _DOING_AFTER_CLAUSE.fullmatch(text)
        if not joined:
            return False
        clause = joined[1].split()
        if joined[3] == "so":  # What came before is a reason, and may well be a negative one.
            return (CONDITIONS | REPORTS).isdisjoint(text.split())
        if joined[3] == "but" and clause[0] == "sorry":
            return not self._hedged()
        return bool(_COMMENT.match(joined[1])) and not self._hedged() and not self._named()

    def allows_asking(self, token: Token) -> bool:
        """A question does no harm, so a line of its own is enough, unless it is a noun there."""
        own_line = token.gap == Gap.LINE and _BEFORE_NOUN.isdisjoint(self.words[-3:])
        polite = (ASKING | {","}).issuperset(self.words)
        if (polite or (own_line and not self._dangles())) and not self.governed:
            return True
        return self.allows_doing()

    def _break(self, token: Token) -> None:
        unfinished = self.words and self._hedged() and self._dangles()
        if unfinished and not token.bullet:
            return
        if unfinished or (token.bullet and not self.listed and token.gap < Gap.PARAGRAPH):
            self.governed |= self._hedged()
        elif token.gap == Gap.PARAGRAPH:
            self.governed &= self.carries or token.bullet
            self.carries = False
        self.listed = token.bullet
        self.restart()

    def _is_greeting(self) -> bool:
        if not any(word[0].isalnum() for word in self.words[:3]):
            return len(self.words) == 1 and len(self.words[0]) > 2  # a rule of dashes
        said = [word for word in self.words if word != ","]
        dangles = said[-1] in _DANGLING and said[-2:] != ["thank", "you"]
        return said[0] in GREETINGS and len(said) < 7 and not dangles and not self._hedged()

    def _dangles(self) -> bool:
        last = self.words[-1]
        return last in _DANGLING or last in (",", "...") or hedges(last)

    def _hedged(self) -> bool:
        return any(map(hedges, self.words))

    def _named(self) -> bool:
        return not self.names.isdisjoint(self.words)
