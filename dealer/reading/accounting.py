"""The one policy: a move runs at once only if every word of its message is accounted for.

A word is, if it belongs to a command or is `harmless`. Whatever else there is, the writer is asked.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from dealer.commands.catalogue import Preview
from dealer.commands.general import Confirm
from dealer.commands.wrapping import Wrapping
from dealer.config import Deeds
from dealer.duties.claims import ClaimError
from dealer.duties.duty import Duty
from dealer.language.clause import Clause, outlines
from dealer.language.command import Order, Unreadable
from dealer.language.cursor import Cursor
from dealer.language.tokens import Gap, Token, excerpt, mid_line, without_brackets
from dealer.reading import assent, harmless, stationery
from dealer.reading.sentences import VAGUE, Sentence, also_wrote
from dealer.reading.toml_block import AsSent

_ADDRESS = re.compile(r"(?<!\S)<?(?:https?://\S*|[^\s@]++@\S*)")
_TAG = re.compile(r"\[[^\[\]]*\]")


class Surroundings(NamedTuple):
    """All of a message but the writer's own text. It makes no move, but may hold one back."""

    subject: str = ""
    quote: str = ""
    passages: Sequence[str] = ()  # that may or may not be the writer's
    stationery: Sequence[str] = ()  # a signature, footers and banners
    names: str = ""  # of the game and its list, and the subject of our letter if it answers one
    deeds: Deeds | None = None
    is_confirmed: Callable[[str], bool] = lambda signature: False
    sent: AsSent = AsSent()


class Unaccounted(NamedTuple):
    """Some words that hold a message's moves back."""

    why: str  # completes "I ask because ..."
    words: Clause


class Account:
    """Goes through a message that has a move or a yes in it."""

    def __init__(self, read: Sequence[Sentence], asides: list[str], around: Surroundings) -> None:
        self.asides, self.around, self.cursor = asides, around, read[0].clause.cursor
        self.commands = [each for it in read if it.is_meant for each in it.commands]
        self.is_yes = not any(isinstance(each, Order) for each in self.commands)
        self.names = harmless.words_in(around.names)
        under = 1 + max(place for place, each in enumerate(read) if each.commands)
        signed_at = under + stationery.begins_at([each.clause for each in read[under:]])
        self.body, self.signed = read[:signed_at], [each.clause for each in read[signed_at:]]
        self.remarks = [each.clause for each in self.body if not each.is_meant]
        self.signatures: list[str] = []  # the hashes of the stationery that a yes would make known

    def unaccounted(self) -> list[Unaccounted]:
        """All that holds the moves back. Of a text around them, only the first is given."""
        own = [Unaccounted(why, it.clause) for it in self.body if (why := _fault_of(it))]
        beside = [*self._remarks(), *self._asides(), *self._stationery(), *self._overreaching()]
        found = [*own, *(Unaccounted(also_wrote(each), each) for each in beside)]
        return found if self.is_yes else [*found, *self._thread()]

    def _remarks(self) -> Iterator[Clause]:
        asking = (each for sentence in self.body for each in sentence.around_questions)
        yield from (it for it in asking if it.has(":") or not harmless.may_lead(it))
        may_agree = not self.cursor.forum
        for remark in self.remarks:
            agrees = may_agree and assent.yes_or_no(remark) == Confirm()
            if not (_is_harmless(remark) or agrees or (self.is_yes and self._is_notice(remark))):
                yield remark

    def _asides(self) -> Iterator[Clause]:
        """A comment is like any other remark. Braces are judged with the sentence that has them."""
        for aside in self.asides:
            is_plain = harmless.is_about_other_things if aside[0] == "{" else _is_harmless
            yield from self._first(without_brackets(aside), is_plain)

    def _overreaching(self) -> Iterator[Clause]:
        """A heading or a preview may cover a move after it, unless its line has ended with it."""
        heading = None
        for sentence in filter(lambda each: each.is_meant, self.body):
            clause = sentence.clause
            if heading and _begins_a_line(clause.first) and _is_one_line(heading):
                heading = None
            for command in sentence.commands:
                if heading and _is_bare(command):
                    yield heading
                heading = clause if isinstance(command, Wrapping | Preview) else heading

    def _stationery(self) -> Iterator[Clause]:
        """A signature and the like pass once their player has confirmed a move above them."""
        tags = [] if self.is_yes else _TAG.findall(self.around.subject)
        texts = [*self.around.stationery, *(tag for tag in tags if not self._is_title(tag))]
        for piece in (self.signed, *([*self._outlines(_ADDRESS.sub("", it))] for it in texts)):
            unknown = [each for each in piece if not (_is_harmless(each) or self._is_notice(each))]
            if not unknown or self.around.is_confirmed(hashed := stationery.fingerprint(unknown)):
                continue
            postscripts = {*stationery.second_thoughts(piece)}
            hedged = [each for each in unknown if each in postscripts]
            self.signatures += [] if hedged else [hashed]
            yield from hedged if self.is_yes else unknown

    def _thread(self) -> Iterator[Unaccounted]:
        """A move may be only the answer to its subject, or to what it stands under."""
        if not self._is_title(subject := _TAG.sub("", self.around.subject)):
            why = f'its subject is "{excerpt(mid_line(self.around.subject))}"'
            yield from (Unaccounted(why, each) for each in self._outlines(subject))
        for passage in self.around.passages:
            for each in self._first(passage, _is_harmless):
                yield Unaccounted(f'your message also has "{each.written}"', each)
        for each in self._first(self.around.quote, _is_harmless):
            yield Unaccounted(f'it may be only an answer to "{each.written}"', each[:0])
        claims = [each for each in self.commands if isinstance(each, ClaimError)]
        if claims and any(map(_is_bare, self.commands)):
            yield Unaccounted("it may be a part of your claim of error", self.body[0].clause[:0])

    def _is_title(self, subject: str) -> bool:
        """Whether it has only everyday words and the moves' own, and names no nweek to come."""
        cursor = self.cursor
        has_business = any(map(harmless.is_business, self.remarks))
        spelled = harmless.words_in(*(each.spell(cursor.state) for each in self.commands))
        known = harmless.titles(spelled, has_business=has_business).union(
            self.names, harmless.words_in(*cursor.own_names), cursor.deeds.nouns
        )
        said = [token.word for token in mid_line(harmless.TITLE_PHRASES.sub("", subject))]
        nweeks = (int(it["nweek"] or 0) for it in harmless.TITLE_PHRASES.finditer(subject))
        is_timely = has_business or max(nweeks, default=0) <= cursor.state.nweek
        return is_timely and all(word in known or word.isdecimal() for word in said)

    def _is_notice(self, remark: Clause) -> bool:
        return harmless.is_notice(remark, self.names)

    def _outlines(self, text: str) -> Iterator[Clause]:
        cursor = Cursor(text, self.cursor.state, self.cursor.sender, self.cursor.forum)
        cursor.deeds, cursor.partner = self.cursor.deeds, self.cursor.partner
        return outlines(cursor)

    def _first(self, text: str, is_plain: Callable[[Clause], bool]) -> Iterator[Clause]:
        """The first sentence of a text that is not plain, if there is one."""
        for each in self._outlines(text) if text else ():
            if not is_plain(each):
                yield each
                return


def _fault_of(sentence: Sentence) -> str | None:
    """What keeps a sentence that is meant as a command from being read in full."""
    for command in sentence.commands if sentence.is_meant else ():
        if isinstance(command, Unreadable):
            unread = f'I could not read "{command.text}". {command.fault}'
            return also_wrote(sentence.clause) if command.fault == VAGUE else unread
    return sentence.doubt if sentence.is_meant else None


def _is_harmless(remark: Clause) -> bool:
    return harmless.is_manners(remark) or harmless.is_business(remark)


def _is_bare(command: object) -> bool:
    """Whether it is a move that would be made now, as the writer's own."""
    return isinstance(command, Order) and not isinstance(command, Wrapping | Duty | ClaimError)


def _is_one_line(clause: Clause) -> bool:
    return not any(map(_begins_a_line, clause.tokens[1:]))


def _begins_a_line(token: Token) -> bool:
    """Whether the writer put it on a new line, and not eir mail client."""
    return token.gap >= Gap.LINE and (token.bullet or not token.wrapped)
