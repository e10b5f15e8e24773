"""Finding the commands in a player's own text. Half a command is never one."""

from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from dealer.commands import prose
from dealer.commands.catalogue import openers, read_command
from dealer.commands.ending import Ending, ending
from dealer.commands.general import Confirm
from dealer.language.command import Command, Question
from dealer.language.cursor import Cursor
from dealer.language.tokens import (
    END,
    Gap,
    Token,
    excerpt,
    without_asides,
    without_our_letters,
    words,
)
from rules.errors import Refusal
from rules.model.state import State

MOST_COMMANDS = 100
_MOST_SKIPPED = 10
_MOST_NEAR_MISSES = 2000  # Each costs a search for the likely fix.
_ASSENT = {"yes", "yep", "confirm", "confirmed"}
_AROUND_ASSENT = {"please", "i", "you", "go", "ahead", "do", "it", ".", "!", "-"} | prose.GREETINGS

_ONLY_TALK = "the sentence only talks about it, or makes it depend on something"


class Unreadable(Command, frozen=True):
    """What was plainly meant as a command, and why it is not one."""

    on_forum = True

    text: str
    fault: str

    def spell(self, state: State) -> str:
        return self.text


class Skipped(NamedTuple):
    text: str
    why: str


@dataclass
class Parsed:
    commands: list[Command] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    too_many: bool = False


def parse(text: str, state: State, sender: int | None = None, *, forum: bool = False) -> Parsed:
    text, asides = without_asides(without_our_letters(text))
    cursor = Cursor(text, state, sender, forum)
    if not forum and _is_assent(cursor):
        return Parsed([Confirm()])
    parsed = _Reader(cursor).read()
    if asides:
        parsed.skipped += lookalikes(asides, state, "it is in a comment or a proposal", forum)
    return parsed


def lookalikes(text: str, state: State, why: str, forum: bool = False) -> list[Skipped]:
    """What would be a command, were it not where it is."""
    found = _Reader(Cursor(without_our_letters(text[:20_000]), state, None, forum)).read().commands
    real = [command for command in found if not isinstance(command, Unreadable)]
    return [Skipped(command.spell(state), why) for command in real[:_MOST_SKIPPED]]


def _is_assent(cursor: Cursor) -> bool:
    """A plain "yes", give or take good manners and the writer's name."""
    if cursor.peek(11) is not END:
        return False
    said = {token.word for token in cursor.tokens}
    if said.isdisjoint(_ASSENT) or any(token.quoted for token in cursor.tokens):
        return False
    own = (name for name, player in cursor.names.items() if player == cursor.sender)
    return said <= _ASSENT | _AROUND_ASSENT | {word for name in own for word in words(name)}


class _Reader:
    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.parsed = Parsed()
        players = cursor.names.items()
        names = (words(name)[0] for name, player in players if player != cursor.state.dealer)
        self.lead = prose.Lead(frozenset(names) - {"i", "a", "the"})
        self.near_misses = 0

    def read(self) -> Parsed:
        cursor, lead = self.cursor, self.lead
        first_words = openers()
        while (token := cursor.peek()) is not END:
            lead.meet(token)
            if (token.word in first_words and self._command()) or (not lead.words and self._typo()):
                if len(self.parsed.commands) > MOST_COMMANDS:
                    return Parsed(too_many=True)
                continue
            if self.near_misses > _MOST_NEAR_MISSES:
                return Parsed(too_many=True)
            if token.word[0] in ".!?" and cursor.is_stop():
                lead.stop()
            else:
                lead.add(token, cursor.peek(1))
            cursor.at += 1
        return self.parsed

    def _command(self) -> bool:
        """Deal with a command that begins here, if one does, and move past it."""
        cursor, lead = self.cursor, self.lead
        start, first = cursor.at, cursor.peek()
        try:
            command = read_command(cursor)
        except Refusal as fault:
            self.near_misses += 1
            if lead.allows_doing() and not first.quoted:
                return self._unreadable(start, fault)
            command, cursor.at = None, start
        if command is None:
            return False
        if isinstance(command, Question):
            return self._question(command, start)
        ends = ending(cursor, asks=False)
        if first.quoted or not lead.allows_doing() or ends == Ending.HEDGED:
            return self._skip(command, first)
        if ends == Ending.UNREADABLE:
            cursor.at += cursor.is_stop()
            hint = cursor.card_hint() if cursor.card_ahead(4) else " End it with a full stop."
            return self._unreadable(start, cursor.expected("the end of the command", hint))
        return self._accept(command)

    def _question(self, question: Question, start: int) -> bool:
        cursor, first = self.cursor, self.cursor.tokens[start]
        whole = ending(cursor, asks=True) == Ending.CLEAN
        if whole and self.lead.allows_asking(first) and not first.quoted:
            return self._accept(question)
        # "Hand" and "rules" are mostly just words. But what a preview names must not be run.
        if first.word == "preview" or (whole and (first.gap >= Gap.LINE or first.quoted)):
            return self._skip(question, first)
        cursor.at = start
        return False

    def _accept(self, command: Command) -> bool:
        if command.on_forum or not self.cursor.forum:
            self.parsed.commands.append(command)
        self.lead.words.clear()
        self.cursor.take(";")
        return True

    def _skip(self, command: Command, first: Token) -> bool:
        heard = command.on_forum or not self.cursor.forum
        if heard and len(self.parsed.skipped) < _MOST_SKIPPED:
            why = "it is in quotation marks" if first.quoted else _ONLY_TALK
            self.parsed.skipped.append(Skipped(command.spell(self.cursor.state), why))
        self.lead.taint()
        return True

    def _unreadable(self, start: int, fault: Refusal) -> bool:
        cursor = self.cursor
        cursor.at = max(cursor.at, start + 1)
        if not cursor.is_stop(-1):
            while cursor.peek().gap < Gap.LINE and not cursor.is_stop():
                cursor.at += 1
        self.lead.words.clear()
        text = excerpt(cursor.tokens[start : cursor.at])
        self.parsed.commands.append(Unreadable(text, str(fault)))
        return True

    def _typo(self) -> bool:
        """A sentence that would be a command, but for its first word."""
        cursor = self.cursor
        verb = _near_verb(cursor.peek().word)
        if not verb or self.lead.governed or not (verb == "preview" or cursor.card_ahead(6)):
            return False
        return self._unreadable(cursor.at, cursor.expected("a command", f" Did you mean {verb}?"))


@lru_cache(maxsize=4096)
def _near_verb(word: str) -> str | None:
    meant = (
        word in openers() or word in ("repeal", "review") or word.endswith(("ed", "ing", "s", "r"))
    )
    if meant or word[0] not in "rtp":
        return None
    return next(iter(get_close_matches(word, ("reveal", "trade", "preview"), cutoff=0.8)), None)
