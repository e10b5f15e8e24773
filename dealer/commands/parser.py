"""Finding the commands in a player's own text. Half a command is never one."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from dealer.commands import prose
from dealer.commands.base import Command, Question
from dealer.commands.catalogue import OPENERS, read_command
from dealer.commands.cursor import Cursor
from dealer.commands.ending import Ending, ending
from dealer.commands.general import Confirm
from dealer.commands.tokens import (
    END,
    Gap,
    excerpt,
    without_asides,
    without_our_letters,
    words,
)
from rules import roster
from rules.errors import Refusal, suggestion
from rules.state import State

MOST_COMMANDS = 100
_MOST_SKIPPED = 10
_MOST_NEAR_MISSES = 2000  # Each costs a search for the likely fix.
_ASSENT = {"yes", "yep", "confirm", "confirmed"}
_MANNERS = {"please", "i", "you", "go", "ahead", "do", "it", ".", "!", "-"} | prose.GREETINGS

TALK = "the sentence only talks about it, or makes it depend on something"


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
    tokens = [token for ahead in range(12) if (token := cursor.peek(ahead)) is not END]
    said = {token.word for token in tokens}
    if said.isdisjoint(_ASSENT) or len(tokens) == 12 or any(token.quoted for token in tokens):
        return False
    own = (name for name, player in roster.names(cursor.state).items() if player == cursor.sender)
    return said <= _ASSENT | _MANNERS | {word for name in own for word in words(name)}


class _Reader:
    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.parsed = Parsed()
        names = (words(name)[0] for name in roster.names(cursor.state))
        self.lead = prose.Lead(frozenset(names) - {"i", "a", "the"})
        self.near_misses = 0

    def read(self) -> Parsed:
        cursor, lead = self.cursor, self.lead
        while (token := cursor.peek()) is not END:
            lead.meet(token)
            if (token.word in OPENERS and self._command()) or (not lead.words and self._typo()):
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
        start, quoted = cursor.at, cursor.peek().quoted
        try:
            command = read_command(cursor)
        except Refusal as fault:
            self.near_misses += 1
            return self._unreadable(start, str(fault), meant=lead.allows_doing() and not quoted)
        if command is None:
            return False
        asks = isinstance(command, Question)
        end = cursor.at
        ends = ending(cursor, asks)
        if asks and not (
            ends == Ending.CLEAN and lead.allows_asking(cursor.tokens[start]) and not quoted
        ):
            return self._pass_question(start, end, command, ends)
        if not asks and (quoted or not lead.allows_doing() or ends == Ending.HEDGED):
            self._skip(command, "it is in quotation marks" if quoted else TALK)
        elif ends == Ending.UNREADABLE:
            cursor.at += cursor.is_stop()
            hint = cursor.card_hint() if cursor.card_ahead(4) else " End it with a full stop."
            stuck = cursor.expected("the end of the command", hint)
            return self._unreadable(start, str(stuck), meant=True)
        else:
            if command.on_forum or not cursor.forum:
                self.parsed.commands.append(command)
            lead.words.clear()
            cursor.take(";")
        return True

    def _pass_question(self, start: int, end: int, command: Command, ends: Ending) -> bool:
        """Words like "hand" and "rules" are mostly just words. But a preview must not be run."""
        cursor = self.cursor
        first = cursor.tokens[start]
        if first.word == "preview" or (
            ends == Ending.CLEAN and (first.gap >= Gap.LINE or first.quoted)
        ):
            self._skip(command, "it is in quotation marks" if first.quoted else TALK)
            cursor.at = end
            return True
        cursor.at = start
        return False

    def _skip(self, command: Command, why: str) -> None:
        heard = command.on_forum or not self.cursor.forum
        if heard and len(self.parsed.skipped) < _MOST_SKIPPED:
            self.parsed.skipped.append(Skipped(command.spell(self.cursor.state), why))
        # Whatever else this sentence holds, or the list that it is in, is no more meant than this.
        self.lead.words.append("if")
        self.lead.carries = self.lead.governed

    def _unreadable(self, start: int, fault: str, *, meant: bool) -> bool:
        cursor = self.cursor
        stuck, cursor.at = cursor.at, start
        if not meant:
            return False
        cursor.at = max(stuck, start + 1)
        if not cursor.is_stop(-1):
            while cursor.peek().gap < Gap.LINE and not cursor.is_stop():
                cursor.at += 1
        text = excerpt(cursor.tokens[start : cursor.at])
        unheard = cursor.forum and cursor.tokens[start].word in ("preview", "confirm")
        if not unheard:
            self.parsed.commands.append(Unreadable(text, fault))
        # After a preview, what follows may have been meant as part of it.
        self.lead.words[:] = ["if"] if unheard else []
        return True

    def _typo(self) -> bool:
        """A sentence that would be a command, but for its first word."""
        cursor = self.cursor
        word, start = cursor.peek().word, cursor.at
        if not (near := _near_verb(word)) or not cursor.card_ahead(6) or self.lead.governed:
            return False
        return self._unreadable(start, str(cursor.expected("a command", near)), meant=True)


@lru_cache(maxsize=4096)
def _near_verb(word: str) -> str:
    if (
        word in OPENERS
        or word[0] not in "rtp"
        or word.endswith(("ed", "ing", "s"))
        or len(word) < 5
    ):
        return ""
    return suggestion(word, ("reveal", "trade", "preview"))
