"""Reading a writer's text sentence by sentence, and finding the move in each one that has one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from dealer.commands.catalogue import openers, phrases, read_command
from dealer.commands.english import noticing, remarks, typos
from dealer.commands.english.boundaries import DANGLING, SentenceEnds
from dealer.commands.english.effort import Effort, check_length
from dealer.commands.english.vocabulary import LEAD_INS, QUALIFYING
from dealer.language.clause import Clause, outline
from dealer.language.command import Command, Question
from dealer.language.cursor import Cursor
from dealer.language.tokens import END, Gap, Token, excerpt, word_set
from rules.errors import Refusal
from rules.model.cards import Face

_ASKING = word_set("""
    please kindly also then now and so ok just can could may would will d like to want need i you me
    us let see know view check get show send tell give list mail what which ' s is are in my the a
    an all do have hold got how many current currently latest last open of some about again
""")
_JOINTS = word_set(": ; - – — and then so but")
_BEFORE_TAIL = word_set("because since as if please now too (")
_CONTINUING = (DANGLING | _BEFORE_TAIL) - {"i"}  # a line that begins so goes on from the last
_UNFINISHED = word_set("and with the of for to as my a from plus : then following")


@dataclass
class Sentence:
    """A sentence, a line or a list item. With commands, but no doubt and no talk, it is a move."""

    cursor: Cursor
    start: int
    end: int
    commands: list[Command] = field(default_factory=list)
    doubt: str | None = None  # why its commands are not sure
    talk: str | None = None  # why its commands are plainly not meant
    paragraph: int = 0

    @property
    def tokens(self) -> list[Token]:
        return self.cursor.tokens[self.start : self.end]

    @cached_property
    def clause(self) -> Clause:
        return outline(self.cursor, self.start, self.end)

    @property
    def unexplained(self) -> str:
        """The reason to give, if this sentence casts doubt on a move."""
        return f'I could not tell whether "{excerpt(self.tokens, 60)}" bears on it'


class _Found(NamedTuple):
    command: Command
    end: int  # of the command
    stop: int  # the end of its sentence


class SentenceReader:
    """Yields the sentences of a cursor's text, in order."""

    def __init__(self, cursor: Cursor) -> None:
        self.cursor, self.effort = cursor, Effort()
        self._openers, self._phrases = openers(cursor.state), phrases()
        self._cues = frozenset().union(*(phrase.cues for phrase in self._phrases))
        self._ends = SentenceEnds(cursor, self._openers)
        self._has_moved = False
        self._last: Sentence | None = None

    def __iter__(self) -> Iterator[Sentence]:
        cursor, paragraph, count = self.cursor, 0, 0
        while (first := cursor.peek()) is not END:
            if first.gap == Gap.PARAGRAPH:
                paragraph += 1
            self._last = sentence = self._read(cursor.at)
            sentence.paragraph, cursor.at = paragraph, sentence.end
            self._has_moved = self._has_moved or bool(sentence.commands)
            check_length(cursor.at, breaks=count + self._ends.lines_weighed)
            count += 1
            yield sentence

    def _read(self, start: int) -> Sentence:
        cursor, end = self.cursor, self._ends.after(start)
        tokens = cursor.tokens[start:end]
        # In a very long text, such as a ruleset, only a card or a command is worth a close look.
        widely = self.effort.is_to_spare
        cues = self._cues if widely else ()
        is_cued = any(token.word in cues or cursor.is_card_token(token) for token in set(tokens))
        if sure := self._sure(start, end, is_cued):
            return sure
        if not is_cued and not noticing.may_hold_command(cursor, start, end, widely=widely):
            return Sentence(cursor, start, end)
        self.effort.spend(3 * len(tokens) + 10)
        respelled, found = typos.respell(cursor, start, end), None
        if respelled:
            end = self._ends.after(start)
            found = self._sure(start, end, is_cued)
        if not found:
            noticed = noticing.notice(cursor, start, end, self._last_cards())
            found = Sentence(cursor, start, *noticed)
        if respelled and not found.talk:
            found.doubt = f"I read {respelled}"
        return found

    def _sure(self, start: int, end: int, is_cued: bool) -> Sentence | None:
        """The sentence, if it is a command and nothing else in it could bear on that."""
        cursor = self.cursor
        for place in self._clause_starts(start, end):
            found = self._documented(place)
            if not found and is_cued:
                found = self._paraphrased(start, place, end)
            if not found:
                continue
            command, command_end, stop = found
            sentence = Sentence(cursor, start, stop, [command])
            if cursor.tokens[place].quoted:
                return None
            if isinstance(command, Question):
                # It is answered whatever is around it, but that may bear on a move elsewhere.
                around = (*cursor.tokens[start:place], *cursor.tokens[command_end:stop])
                if any(token.word in QUALIFYING for token in around):
                    sentence.doubt = sentence.unexplained
                return sentence
            lead = outline(cursor, start, place)
            return sentence if remarks.is_harmless_lead(lead, after_move=self._has_moved) else None
        return None

    def _clause_starts(self, start: int, end: int) -> Iterator[int]:
        yield start
        tokens = self.cursor.tokens
        for place in range(start + 1, end):
            joint = tokens[place].word in _JOINTS  # It belongs to what leads up to the move.
            if not joint and (tokens[place].comma or tokens[place - 1].word in _JOINTS):
                yield place

    def _documented(self, place: int) -> _Found | None:
        """A command in the form that the help gives, and where its sentence ends."""
        cursor = self.cursor
        found = self._command_at(place)
        if not found:
            return None
        end = cursor.at
        if isinstance(found, Question):
            while cursor.peek().word in _ASKING - _JOINTS and _is_same_line(cursor):
                cursor.at += 1
        stop = self._after(cursor.at, asks=isinstance(found, Question))
        return _Found(found, end, stop) if stop else None

    def _command_at(self, place: int) -> Command | None:
        """The command that begins here, after any "I hereby" or "could you show me my"."""
        cursor, ordering = self.cursor, True
        for verb in range(place, place + 12):
            cursor.at = verb
            word = cursor.peek().word
            if word in self._openers and noticing.sees_opener(cursor):
                self.effort.spend(5)
                try:
                    command = read_command(cursor)
                except Refusal:
                    self.effort.spend(20)
                    return None
                if command and (ordering or isinstance(command, Question)):
                    return command
                cursor.at = verb
            inverted = word in ("do", "does") and cursor.peek(1).word == "i"
            ordering = ordering and word in LEAD_INS and not inverted
            if not ordering and word not in _ASKING:
                break
        return None

    def _paraphrased(self, start: int, place: int, end: int) -> _Found | None:
        """A move in plain English, every word of which is accounted for."""
        cursor = self.cursor
        last = end - 1 if cursor.tokens[end - 1].word[0] in ".!" else end
        _, *cuts = self._clause_starts(place, last)
        joints = [cut - 1 if cursor.tokens[cut - 1].word in _JOINTS else cut for cut in cuts]
        reasons = [at for at in range(place, last) if cursor.tokens[at].word in _BEFORE_TAIL]
        lead = outline(cursor, start, place)
        last_cards = lead.cards[0] if len(lead.cards) == 1 else self._last_cards()
        for cut in [*sorted({last, *joints, *reasons} - {place}, reverse=True), *self._sequel(end)]:
            self.effort.spend(cut - place)
            clause = outline(cursor, place, cut)
            clause.last_cards = last_cards
            if clause.words[-1] in _UNFINISHED:
                continue
            guesses = (
                phrase.read(clause, verb)
                for phrase in self._phrases
                if phrase.accounts_for(clause)
                for verb in phrase.verbs_in(clause)
            )
            command = next((guess.command for guess in guesses if guess and guess.sure), None)
            if command and (stop := self._after(max(cut, clause.end), asks=False)):
                cursor.partner = clause.players[0] if clause.players else cursor.partner
                return _Found(command, clause.end, stop)
        return None

    def _sequel(self, end: int) -> list[int]:
        """The end of the next sentence, if it names cards: an offer may take one for each side."""
        cursor, further = self.cursor, self._ends.after(end)
        tokens = cursor.tokens[end:further]
        if not any(map(cursor.is_card_token, tokens)) or tokens[0].gap == Gap.PARAGRAPH:
            return []
        return [further - 1 if tokens[-1].word == "." else further]

    def _after(self, place: int, *, asks: bool) -> int | None:
        """Where the sentence of a command that ends here ends, if the rest of it is harmless."""
        cursor = self.cursor
        cursor.at = place
        token = cursor.peek()
        if token is END or token.gap == Gap.PARAGRAPH or token.bullet or cursor.is_stop(-1):
            return place
        continues = token.word in _CONTINUING and token.text.islower()
        if token.gap == Gap.LINE and not continues and not cursor.is_stop():
            return place
        joined = cursor.take("and then", "and", "then", ";") or token.comma
        if joined and self._begins_move(cursor.at):
            return place + 1 if token.word == ";" else place
        end = self._ends.after(place)
        tail = outline(cursor, place, end)
        set_off = joined or not token.word[0].isalnum()
        may_be_a_move = tail.cards or (tail.players and tail.has_any(self._cues))
        if asks and set_off and not may_be_a_move:
            return end
        return end if remarks.is_harmless_tail(tail) else None

    def _begins_move(self, place: int) -> bool:
        cursor = self.cursor
        if self._command_at(place):
            return True
        end = self._ends.after(place)
        self.effort.spend(end - place)
        clause = outline(cursor, place, end)
        verbs = ((phrase, verb) for phrase in self._phrases for verb in phrase.verbs_in(clause))
        return any(verb.performed and phrase.read(clause, verb) for phrase, verb in verbs)

    def _last_cards(self) -> tuple[Face, ...]:
        """The cards that the last sentence named, if it was no move. "Them" may mean those."""
        last = self._last
        if not last or last.commands or len(last.clause.cards) != 1:
            return ()
        return last.clause.cards[0]


def _is_same_line(cursor: Cursor) -> bool:
    """Whether the next word goes on with a question, as in "How many points do I have?"."""
    wrapped = cursor.peek().gap == Gap.LINE and cursor.peek().word in ("do", "have", "please")
    return cursor.peek().gap < Gap.LINE or wrapped or cursor.peek(-1).word in ("do", "i")
