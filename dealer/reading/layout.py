"""The structure of a message: its paragraphs, and which sentences introduce which."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from dealer.language import english
from dealer.language.clause import Clause
from dealer.language.english import CONDITIONS, MENTIONS, PROXIES
from dealer.language.tokens import BRACES, Gap, one_of
from dealer.reading import bearing, talk
from dealer.reading.sentences import ONLY_TALK, Sentence

_SET_OUT = "it is set out as a quotation, a proposal or an example"
_DISCLAIMED = "the message says that it makes no move"
_RULE = re.compile(r"([-=_~#+])\1{2,}.*")
_OPEN = r":$|following(?! PLAYER)|follows|goes like|(like so|(like|is|are) (this|these))( \.)?$"
_DISCLAIMER = one_of(r"""
    nothing (\w+ ){1,4}is an? (\w+ )?action|this (\w+ )?(is not|isn't) an? (\w+ )?(action|move)
    none of (this|these|which) (i am|is|are) \w+ing|not \w+ing any of (it|this|these)
    (runs|continues|extends) to the end of this \w+
""")


class Layout:
    """The sentences of a message, each with its paragraph and its first token."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.clauses = [sentence.clause for sentence in sentences]
        self.firsts = [each.cursor.tokens[each.start] for each in self.clauses]
        self.paragraph_of = [*accumulate(int(each.gap == Gap.PARAGRAPH) for each in self.firsts)]
        self.paragraphs: dict[int, list[Clause]] = {}
        for number, clause in zip(self.paragraph_of, self.clauses, strict=True):
            self.paragraphs.setdefault(number, []).append(clause)

    @cached_property
    def introductions(self) -> list[list[int]]:
        """For each sentence, those that introduce the text that it is part of."""
        return [*self._introductions()]

    def mark_talk(self) -> None:
        """Mark as talk each command that the sentences around it set out, suppose or disclaim."""
        remarks = (each.clause for each in self.sentences if not each.commands)
        disclaimed = any(it.has(_DISCLAIMER) and not it.has_any(CONDITIONS) for it in remarks)
        for place, sentence in enumerate(self.sentences):
            following = self.clauses[place + 1] if place + 1 < len(self.clauses) else None
            if sentence.talk == ONLY_TALK and following and talk.carries_out(following):
                sentence.talk, sentence.doubt = None, bearing.unexplained(following)
            if sentence.is_meant and disclaimed:
                sentence.talk = _DISCLAIMED
            elif sentence.is_meant and self._is_quotation(place, following):
                sentence.talk = _SET_OUT

    def _introductions(self) -> Iterator[list[int]]:
        """An introduction covers the paragraph, list or indented block after it.

        One that hedges, or announces a text, covers all the rest, unless that text is fenced off.
        """
        block: int | None = None
        endless: int | None = None
        for place, remark in enumerate(self.clauses):
            if block is not None and self._ends_block(block, place):
                block = None
            if endless is not None and self._ends_text(endless, place):
                endless = None
            yield [each for each in (endless, block) if each is not None]
            if not self.sentences[place].is_meant and self._introduces(place):
                block = place
                endless = place if endless is None and _is_open_ended(remark) else endless

    def _introduces(self, place: int) -> bool:
        """Whether a sentence leaves something to come, other than the writer's own moves."""
        remark = self.clauses[place]
        if not remark.said or remark.has(BRACES) or place + 1 == len(self.clauses):
            return False
        first, below = self.firsts[place : place + 2]
        if remark.has(_OPEN):
            holds_text = remark.has(r": \w+ \w+ .*[.?!]$") or self.clauses[place].tokens[-1].quoted
            return (remark.has(":$") or not holds_text) and not bearing.is_heading(remark)
        if bearing.sets_out(remark):
            return (
                not remark.has(r"^(?!title).*: \S+ .*[.?!]|cfj .*: \S+ \S+") or below.gap < Gap.LINE
            )
        is_unfinished = remark.words[-1][-1].isalnum() or remark.has(r"\.\.+$")
        if not is_unfinished or bearing.is_heading(remark) or bearing.is_greeting(remark):
            return False
        if below.comma or remark.has(r"^(if|unless|when|once|should|provided|assuming) [^,]*$"):
            return not bearing.is_act(remark)
        stands_alone = len(self.paragraphs[self.paragraph_of[place]]) == 1
        is_title = first.gap == Gap.PARAGRAPH and (stands_alone or below.gap == Gap.LINE)
        is_entry = bearing.has_subject(remark) or remark.tokens[0].text.isupper()
        return is_title and (remark.has("^PLAYER") or not is_entry)

    def _ends_block(self, introduction: int, place: int) -> bool:
        first, opening = self.firsts[place], self.firsts[introduction + 1]
        if place == introduction + 1 or first.gap < Gap.LINE:
            return False
        if opening.indent > self.firsts[introduction].indent:
            return first.indent <= self.firsts[introduction].indent and not first.wrapped
        is_ruled = place == introduction + 2 and not self.clauses[place - 1].said
        return first.gap == Gap.PARAGRAPH and not (first.bullet and opening.bullet) and not is_ruled

    def _ends_text(self, introduction: int, place: int) -> bool:
        opening, above = self.firsts[introduction + 1], self.clauses[place - 1]
        if place == introduction + 1:
            return False
        if opening.indent > self.firsts[introduction].indent or opening.bullet:
            return self._ends_block(introduction, place)
        is_fenced = _RULE.fullmatch(opening.word) and above.words[-1][:3] == opening.word[:3]
        is_closed = above.has(rf"{BRACES}|^\W*end( of)? \w+\W*$") or opening.quoted
        return is_closed or (bool(is_fenced) and above.end > self.clauses[introduction].end + 1)

    def _is_quotation(self, place: int, following: Clause | None) -> bool:
        """Whether the sentences around a move plainly make it an example or someone's words."""
        cites = r"^(\( )?(that|this|so) .*(example|PLAYER (wrote|said|posted|typed|'s post))"
        if following and following.has(cites) and not following.has_any(PROXIES | {"i"}):
            return True
        for at in self.introductions[place]:
            remark = self.clauses[at]
            is_first = self.paragraph_of[place] <= self.paragraph_of[at + 1]
            quotes = remark.has_any(MENTIONS | {"might", "post"}) or bearing.sets_out(remark)
            is_open = remark.has(_OPEN) and not remark.has("^as|if|unless|asked")
            if is_first and quotes and is_open and not remark.has_any(PROXIES):
                return True
        paragraph = self.paragraphs[self.paragraph_of[place]][:8]
        scene = (each for each in paragraph if each.start < self.clauses[place].start)
        return any(it.has("^(let 's )?(suppose|imagine|pretend|say|for example)") for it in scene)


def _is_open_ended(introduction: Clause) -> bool:
    """Whether what it introduces may run to many paragraphs. A ballot or a case's does not."""
    if introduction.has("votes?|cfjs?|judge?ment|^on (the )?proposals?") and not introduction.has(
        "^(if|should)|evidence"
    ):
        return False
    frames = introduction.words[0] in english.PREPOSITIONS - {"as"} or introduction.has("PLAYER")
    is_framed = (
        frames or bearing.is_hedged(introduction) or introduction.has(r"^should|(this|these) \.")
    )
    return bearing.sets_out(introduction) or (is_framed and introduction.has(f"{_OPEN}|^if"))
