"""What a player's own text asks for: commands to run, a question to put to em, or nothing.

A move runs at once only if the whole text is accounted for. If anything in it could bear on a move,
none is run, and the player is asked.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from dealer.commands import assent
from dealer.commands.catalogue import all_commands
from dealer.commands.english import accounting, noticing
from dealer.commands.english.effort import TooMuch
from dealer.commands.english.sentences import Sentence, SentenceReader
from dealer.commands.english.vocabulary import BUSINESS_NOUNS, MENTIONS
from dealer.commands.general import Confirm, Decline
from dealer.commands.lifting import lift
from dealer.language.command import Command, Order, Question, Unreadable
from dealer.language.cursor import Cursor
from dealer.language.tokens import (
    BRACES,
    without_action_braces,
    without_asides,
    without_our_letters,
)
from dealer.office.duty import Duty
from dealer.office.form import MarkedCursor
from rules.errors import Refusal
from rules.model.state import State

MOST_COMMANDS = 100
_MOST_SKIPPED = 10
_LONGEST_GLANCE = 20_000  # characters, of text that is never run
_LONGEST_HINT = 10  # tokens

_REQUEST = (
    r"send|show|see|tell|what|which|how|remind|list|know|check|mail|resend|lost|request|please"
    r"|pls|\?"
)


class Skipped(NamedTuple):
    """A command that is not run, and the reason."""

    text: str
    why: str


class Doubt(NamedTuple):
    """A question for the writer: why the Dealer is not sure, and each thing that e may mean."""

    why: str
    readings: list[list[Command]]


@dataclass
class Parsed:
    """What a text asks for."""

    commands: list[Command] = field(default_factory=list)  # those that run at once
    skipped: list[Skipped] = field(default_factory=list)  # all others, the doubted included
    too_many: bool = False
    doubt: Doubt | None = None
    says_yes: bool = False  # there is a plain yes beside its moves, which may be only a word

    @property
    def moves(self) -> list[Command]:
        """What the writer most likely means to do, whether or not it is sure."""
        likely = self.doubt.readings[0] if self.doubt else []
        return [each for each in (*self.commands, *likely) if not isinstance(each, Question)]


def parse(text: str, state: State, sender: int | None = None, *, forum: bool = False) -> Parsed:
    """Read a writer's own text. The result never depends on a card that anyone holds."""
    text, lifted = lift(without_our_letters(text), state, sender, forum, moves_to_enter)
    text, asides = without_asides(without_action_braces(text))
    cursor = MarkedCursor(text, state, sender, forum)
    cursor.lifted = lifted
    try:
        parsed = _weigh(SentenceReader(cursor), asides)
    except Refusal:  # too much to read, or a list of more cards than there are
        return Parsed(too_many=True)
    if asides:
        parsed.skipped += lookalikes(asides, state, "it is in a comment or a proposal", forum)
    return parsed


def moves_to_enter(text: str, state: State, player: int) -> tuple[Command, ...]:
    """The commands that the Minister would enter for a player. Nobody can be asked about them."""
    parsed = parse(text, state, player)
    if unsure := parsed.doubt or next(iter(parsed.skipped), None):
        raise Refusal(f"Nothing was entered, because {unsure.why}. Give the command alone.")
    for command in parsed.commands:
        if isinstance(command, Unreadable):
            raise Refusal(command.fault)
        if isinstance(command, Duty | Confirm | Decline):
            raise Refusal("Only a player's moves and questions can be entered for em.")
    if not parsed.commands:
        raise Refusal("Nothing was entered, because I found no command in that.")
    return tuple(parsed.commands)


def lookalikes(text: str, state: State, why: str, forum: bool = False) -> list[Skipped]:
    """What would be a command, were it not where it is."""
    found = [each for each in mentioned(text, state, None, forum) if each.on_forum or not forum]
    return [Skipped(command.spell(state), why) for command in found[:_MOST_SKIPPED]]


def mentioned(text: str, state: State, sender: int | None, forum: bool) -> list[Command]:
    """Every readable command in a text, whether it is meant or only talked about."""
    cursor = Cursor(without_our_letters(text[:_LONGEST_GLANCE]), state, sender, forum)
    found: list[Command] = []
    with suppress(Refusal):
        for sentence in SentenceReader(cursor):
            found += (each for each in sentence.commands if not isinstance(each, Unreadable))
    return found


def _weigh(reader: SentenceReader, asides: str) -> Parsed:
    """Sort what the sentences hold into commands to run, to ask about and to pass over."""
    cursor = reader.cursor
    sentences = list(_bounded(reader))
    yes = None if cursor.forum else _find_answer(sentences, cursor)
    if any(sentence.commands for sentence in sentences):
        accounting.mark_talk(sentences, reader.effort)
    elif asides and (braced := _in_bare_braces(sentences, asides, cursor)):
        return Parsed(doubt=Doubt("it is in brackets, as a proposal or comment would be", [braced]))
    elif not cursor.forum:
        return Parsed(_requested(sentences))
    elif hint := _hinted(sentences):
        return Parsed(doubt=Doubt(noticing.UNACCOUNTED, [[hint]]))
    meant = [sentence for sentence in sentences if sentence.commands and not sentence.talk]
    commands = _heard(cursor, [command for sentence in meant for command in sentence.commands])
    skipped = [
        Skipped(command.spell(cursor.state), sentence.talk)
        for sentence in sentences
        if sentence.talk
        for command in _heard(cursor, sentence.commands)
        if not isinstance(command, Unreadable)
    ][:_MOST_SKIPPED]
    if not any(isinstance(command, Order | Confirm) for command in commands):
        return Parsed(commands, skipped)
    weighed = [each for each in sentences if each is not yes or each.commands]
    if not (why := accounting.doubt(weighed, reader.effort, asides)):
        return Parsed(commands, skipped, says_yes=bool(yes))
    # Half a command is never offered, and a doubtful yes is no yes.
    orders = [command for command in commands if isinstance(command, Order)]
    harmless: list[Command] = [each for each in commands if isinstance(each, Question | Decline)]
    doubted = [each for each in commands if isinstance(each, Order | Confirm)]
    skipped += [Skipped(command.spell(cursor.state), why) for command in doubted]
    doubt = Doubt(why, _readings(sentences, orders)) if orders else None
    return Parsed(harmless, skipped, doubt=doubt)


def _bounded(reader: SentenceReader) -> Iterator[Sentence]:
    count = 0
    for sentence in reader:
        if not sentence.talk:
            count += len(sentence.commands)
        if count > MOST_COMMANDS:
            raise TooMuch
        yield sentence


def _heard(cursor: Cursor, commands: Sequence[Command]) -> list[Command]:
    """The commands that count where they were written. The forum is no place for a question."""
    return [command for command in commands if command.on_forum or not cursor.forum]


def _find_answer(sentences: Sequence[Sentence], cursor: Cursor) -> Sentence | None:
    """Turn the first plain yes or no into a command.

    Beside a move, a yes may be only a word. It is then left as it is, and its sentence returned.
    """
    commands = [command for sentence in sentences for command in sentence.commands]
    if any(isinstance(command, Confirm) for command in commands):
        return None
    moves = any(isinstance(command, Order | Unreadable) for command in commands)
    yes = None
    for sentence in sentences[:12]:
        said = sentence.tokens[:1] if sentence.commands else sentence.tokens
        answer = assent.answer(said, cursor.own_names)
        if moves and isinstance(answer, Confirm):
            yes = yes or (None if answer.choice else sentence)
        elif answer and not sentence.commands:
            sentence.commands = [answer]
            if moves:  # "Never mind" may be said of the move.
                sentence.doubt = sentence.unexplained
            return None
    return yes


def _in_bare_braces(sentences: Sequence[Sentence], asides: str, cursor: Cursor) -> list[Command]:
    """The moves in a {block} that nothing introduces as a proposal, a case or a quotation.

    A [[comment]] counts as such a block if it is the whole message.
    """
    first = sentences[:20]
    has_block = any(token.word == BRACES for each in first for token in each.tokens)
    if first and not has_block:
        return []
    if any(each.clause.has_any(MENTIONS | BUSINESS_NOUNS) for each in first):
        return []
    inner = parse(asides[:_LONGEST_GLANCE], cursor.state, cursor.sender, forum=cursor.forum)
    return [command for command in inner.commands if isinstance(command, Order)]


def _requested(sentences: Sequence[Sentence]) -> list[Command]:
    """The questions that a text with no command in it asks in words of its own."""
    clauses = [sentence.clause for sentence in sentences[:20]]
    if not any(clause.has(_REQUEST) for clause in clauses):
        return []
    kinds = (kind for kind in all_commands() if issubclass(kind, Question) and kind.asked_by)
    return [kind() for kind in kinds if any(clause.has(kind.asked_by) for clause in clauses)]


def _hinted(sentences: Sequence[Sentence]) -> Command | None:
    """The move that a post with no word of any game hints at, as it opens: "Bob: you're on."."""
    short = (each for each in sentences[:3] if len(each.tokens) <= _LONGEST_HINT)
    unquoted = (each for each in short if not any(token.quoted for token in each.tokens))
    return next(filter(None, (noticing.hinted(each.clause) for each in unquoted)), None)


def _readings(sentences: Sequence[Sentence], orders: list[Order]) -> list[list[Command]]:
    """What a doubtful message may mean: what it says, or that as a later sentence corrects it."""
    written: list[Command] = list(dict.fromkeys(orders))
    last = max(at for at, each in enumerate(sentences) if orders[-1] in each.commands)
    for sentence in sentences[last + 1 : last + 4]:
        explained = sentence.commands and not sentence.doubt
        revised = None if explained else orders[-1].revised(sentence.clause)
        if revised and revised != orders[-1]:
            corrected = [*written[:-1], revised]
            return [corrected] if orders[-1].is_open_ended() else [corrected, written]
    repeated = written[1:] and type(written[-1]) is type(written[-2])
    if repeated and accounting.corrects(sentences[max(last - 2, 0) : last + 1]):
        return [[*written[:-2], written[-1]], written]
    return [written]
