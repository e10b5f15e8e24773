"""What a player's own text asks for: commands to run, a question to put to em, or nothing.

If anything in the text could bear on a move, none is run, and the player is asked.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from dealer.games.registry import GAMES
from dealer.language.clause import Clause, sentence_at
from dealer.language.command import Command, Order, Question, Unreadable
from dealer.language.cursor import Cursor
from dealer.language.english import MENTIONS, RETRACTIONS
from dealer.language.tokens import (
    BRACES,
    without_action_braces,
    without_asides,
    without_brackets,
    without_our_letters,
)
from dealer.office.duty import Duty
from dealer.reading import assent, bearing, policy, wrapping
from dealer.reading.catalogue import all_commands
from dealer.reading.free_text import FreeText, Thread
from dealer.reading.general import Confirm, Decline
from dealer.reading.grammar import Grammar, TooMuch
from dealer.reading.layout import Layout
from dealer.reading.sentences import VAGUE, Sentence, hinted, sentences
from rules.errors import Refusal
from rules.model.state import State

MOST_COMMANDS = 100
_MOST_TOKENS = 480_000  # where the end of a sentence costs as much as seven
_MOST_PARAGRAPHS = 50  # that are searched for second thoughts
_MOST_SKIPPED = 10
_LONGEST_GLANCE = 20_000  # characters, of text that is never run
_REQUEST = (
    r"send|show|see|tell|what|which|how|remind|list|know|check|(re)?mail|resend|lost|please|pls|\?"
)


class Skipped(NamedTuple):
    """A command that is not run, and the reason."""

    text: str
    why: str


class Doubt(NamedTuple):
    """A question for the writer: why the Dealer is not sure, and each thing that e may mean."""

    why: str  # completes "I ask because ..."
    readings: list[list[Command]]
    is_public: bool = False  # each move's own sentence is sure, so a report may list it
    has_condition: bool = False  # the writer may have set one, which a yes would waive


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

    def in_doubt(self, why: str, state: State) -> "Parsed":
        """The same, with its moves asked about and not run."""
        orders: list[Command] = [each for each in self.commands if isinstance(each, Order)]
        if self.doubt or not orders:
            return self
        questions: list[Command] = [each for each in self.commands if isinstance(each, Question)]
        skipped = [Skipped(each.spell(state), why) for each in orders]
        return Parsed(questions, skipped, doubt=Doubt(why, [orders], is_public=True))


def parse(
    text: str,
    state: State,
    sender: int | None = None,
    *,
    forum: bool = False,
    subject: str = "",
    signature: str = "",
    thread: Thread = "new",
) -> Parsed:
    """Read a writer's own text. The result never depends on a card that anyone holds.

    The `subject` and the `signature` make no move, but may hold one back. The `thread` of a
    post tells whom a claim of error in it is for.
    """
    try:
        free = FreeText(state, sender, moves_to_enter, thread if forum else "ours")
        text, asides = without_asides(without_action_braces(free.marked(without_our_letters(text))))
        grammar = Grammar(text, state, sender, forum)
        grammar.lifted = free.commands
        comments = [aside for aside in asides if aside.startswith("[[") and len(aside) < 50]
        late = without_brackets("".join([signature, *comments])[:_LONGEST_GLANCE])
        postscripts = [*_outlines(Cursor(late, state, sender, forum))]
        aside = without_brackets("".join(asides)[:_LONGEST_GLANCE])
        parsed = _weigh(grammar, aside, postscripts)
    except (TooMuch, Refusal):  # The refusal is of a list of more cards than there are.
        return Parsed(too_many=True)
    if aside:
        parsed.skipped += lookalikes(aside, state, "it is in a comment or a proposal", forum)
    for clause in _outlines(Cursor(subject, state, sender, forum)) if parsed.commands else ():
        if policy.frames(clause):
            parsed = parsed.in_doubt(f"of its subject: {bearing.unexplained(clause)}", state)
            parsed.doubt = parsed.doubt and _wrapped(parsed.doubt, [clause], is_sure_of=[clause])
            return parsed
    return parsed.in_doubt(free.doubt, state) if free.doubt else parsed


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
    grammar = Grammar(without_our_letters(text[:_LONGEST_GLANCE]), state, sender, forum)
    found: list[Command] = []
    with suppress(TooMuch, Refusal):
        for sentence in sentences(grammar):
            found += (each for each in sentence.commands if not isinstance(each, Unreadable))
    return found


def _weigh(grammar: Grammar, aside: str, postscripts: list[Clause]) -> Parsed:
    """Sort what the sentences hold into commands to run, to ask about and to pass over."""
    read, state = [*_bounded(grammar)], grammar.state
    yes = None if grammar.forum else assent.mark_answer(read)
    layout = Layout(read)
    if any(sentence.commands for sentence in read):
        layout.mark_talk()
    is_secret = _mark_second_thoughts(layout)
    if not any(sentence.commands for sentence in read):
        return _without_commands(grammar, read, aside)
    heard = [
        (command, sentence)
        for sentence in read
        for command in sentence.commands
        if command.on_forum or not grammar.forum  # The forum is no place for a question.
    ]
    commands = [command for command, sentence in heard if sentence.is_meant]
    skipped = [
        Skipped(command.spell(state), sentence.talk)
        for command, sentence in heard
        if sentence.talk and not isinstance(command, Unreadable)
    ][:_MOST_SKIPPED]
    doubted = [each for each in commands if isinstance(each, Order | Confirm)]
    if not doubted or not (why := policy.doubt(layout, postscripts, yes)):
        return Parsed(commands, skipped, says_yes=bool(yes and doubted))
    # Half a command is never offered, and a doubtful yes is no yes.
    orders = [command for command in commands if isinstance(command, Order)]
    harmless: list[Command] = [each for each in commands if isinstance(each, Question | Decline)]
    skipped += [Skipped(command.spell(state), why) for command in doubted]
    doubt = Doubt(why, _readings(read, orders), not is_secret) if orders else None
    if doubt:
        moves = [each.clause for each in read if each.is_meant]
        doubt = _wrapped(doubt, [each.clause for each in read], is_sure_of=moves)
    return Parsed(harmless, skipped, doubt=doubt)


def _mark_second_thoughts(layout: Layout) -> bool:
    """Ask about a paragraph that speaks of the writer's open business, and makes no move in it."""
    meant = [
        (number, command)
        for number, sentence in zip(layout.paragraph_of, layout.sentences, strict=True)
        for command in sentence.commands
        if sentence.is_meant and not (isinstance(command, Unreadable) and command.fault == VAGUE)
    ]
    kinds = {type(command) for _, command in meant}
    if not kinds.isdisjoint((Confirm, Unreadable)):
        return False
    busy = {number for number, command in meant if not isinstance(command, Decline)}
    jargons = [it.jargon for it in GAMES.values() if it.jargon and kinds.isdisjoint(it.commands)]
    for number, clauses in islice(layout.paragraphs.items(), _MOST_PARAGRAPHS):
        paragraph = sum(clauses[1:8], clauses[0])
        if number in busy or any(token.quoted for token in paragraph.tokens):
            continue
        if move := next(filter(None, (each.unfinished(paragraph) for each in jargons)), None):
            sentence = layout.sentences[layout.paragraph_of.index(number)]
            sentence.commands, sentence.talk = [move], None
            sentence.doubt = f'I could not tell what you want by "{paragraph.written}"'
            return True
    return False


def _wrapped(doubt: Doubt, clauses: Sequence[Clause], is_sure_of: Sequence[Clause]) -> Doubt:
    """The question about some moves, if the text says that something is for later or for another.

    Said in a sentence that it `is_sure_of`, that is said of the moves. Otherwise it only may be.
    """
    found = {heading.order for clause in clauses for heading in wrapping.headings(clause)}
    [moves, *others] = doubt.readings
    if len(found) != 1 or others or not (order := found.pop().around(moves)):
        return doubt
    is_sure = moves == [order] or all(any(wrapping.headings(clause)) for clause in is_sure_of)
    readings: list[list[Command]] = [[order]] if is_sure else [[order], moves]
    return doubt._replace(readings=readings)


def _bounded(grammar: Grammar) -> Iterator[Sentence]:
    commands = 0
    for count, sentence in enumerate(sentences(grammar)):
        commands += len(sentence.commands) if sentence.is_meant else 0
        if commands > MOST_COMMANDS or sentence.clause.end + 7 * count > _MOST_TOKENS:
            raise TooMuch
        yield sentence


def _outlines(cursor: Cursor) -> Iterator[Clause]:
    with suppress(Refusal):
        while (clause := sentence_at(cursor, cursor.at)).words:
            yield clause


def _without_commands(grammar: Grammar, read: Sequence[Sentence], aside: str) -> Parsed:
    """What a text with no command may still mean: a move in brackets, a request, or a hint."""
    clauses = [sentence.clause for sentence in read[:20]]
    is_bare = not clauses or any(clause.has(BRACES) for clause in clauses)
    named = any(each.has_any(MENTIONS) or each.has(bearing.TEXTS) for each in clauses)
    if aside and is_bare and not named:
        inner = parse(aside, grammar.state, grammar.sender, forum=grammar.forum)
        if orders := inner.in_doubt(
            "it is in brackets, as a proposal would be", grammar.state
        ).doubt:
            return Parsed(doubt=orders)
    if not grammar.forum and any(clause.has(_REQUEST) for clause in clauses):
        kinds = (kind for kind in all_commands() if issubclass(kind, Question) and kind.asked_by)
        if asked := [kind for kind in kinds if any(each.has(kind.asked_by) for each in clauses)]:
            return Parsed([kind() for kind in asked])
    for clause in clauses[:4]:
        if hint := hinted(grammar, clause):
            return Parsed(doubt=Doubt(bearing.unaccounted(clause), [[hint]]))
    return Parsed()


def _readings(read: Sequence[Sentence], orders: list[Order]) -> list[list[Command]]:
    """What a doubtful message may mean: what it says, or that as a later sentence corrects it."""
    written: list[Command] = list(dict.fromkeys(orders))
    last = max(at for at, each in enumerate(read) if orders[-1] in each.commands)
    for sentence in read[last + 1 : last + 4]:
        explained = sentence.commands and not sentence.doubt
        revised = None if explained else orders[-1].revised(sentence.clause)
        if revised and revised != orders[-1]:
            corrected = [*written[:-1], revised]
            return [corrected] if orders[-1].is_open_ended() else [corrected, written]
    repeated = written[1:] and type(written[-1]) is type(written[-2])
    around = (each.clause for each in read[max(last - 2, 0) : last + 1])
    if repeated and any(each.has_any(RETRACTIONS | {"sorry", "no"}) for each in around):
        return [[*written[:-2], written[-1]], written]
    return [written]
