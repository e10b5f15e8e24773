"""What a player's own text asks for: commands to run, a question to put to em, or nothing.

Unless every word is accounted for, no move is run, and the player is asked.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import NamedTuple

from dealer.commands import wrapping
from dealer.commands.catalogue import all_commands
from dealer.commands.general import Confirm, Decline
from dealer.duties.duty import Duty
from dealer.games.registry import GAMES
from dealer.language import tokens
from dealer.language.clause import Clause, paragraphs
from dealer.language.command import Command, Order, Question, Unreadable
from dealer.language.english import MENTIONS
from dealer.reading import assent, talk
from dealer.reading.accounting import Account, Surroundings
from dealer.reading.free_text import FreeText, Thread
from dealer.reading.grammar import Grammar, TooMuch
from dealer.reading.sentences import VAGUE, Sentence, also_wrote, hinted, not_all_read, sentences
from rules.errors import Refusal
from rules.model.state import State

MOST_COMMANDS = 100
_MOST_TOKENS = 480_000  # where the end of a sentence costs as much as seven
_MOST_PARAGRAPHS = 50  # that are searched for second thoughts
_MOST_SKIPPED = 10
_LONGEST_GLANCE = 20_000  # characters, of text that is never run
_ALONE = Surroundings()
_SET_OUT = "it is set out as a quotation, a proposal or an example"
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
    choices: list[list[Command]]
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
    signatures: Sequence[str] = ()  # the hashes of the stationery that a yes would make known

    @property
    def moves(self) -> list[Command]:
        """What the writer most likely means to do, whether or not it is sure."""
        likely = self.doubt.choices[0] if self.doubt else []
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
    around: Surroundings = _ALONE,
    thread: Thread = "new",
) -> Parsed:
    """Read a writer's own text. The result never depends on a card that anyone holds.

    The `thread` of a post tells whom a claim of error in it is for.
    """
    try:
        free = FreeText(state, sender, moves_to_enter, thread if forum else "ours", around.sent)
        prose = tokens.with_texts_in_braces(free.marked(tokens.without_our_letters(text)))
        prose, asides = tokens.without_asides(tokens.without_action_braces(prose))
        grammar = Grammar(prose, state, sender, forum)
        grammar.lifted, grammar.deeds = free.commands, around.deeds or grammar.deeds
        parsed = _weigh(grammar, asides, around)
    except (TooMuch, Refusal):  # The refusal is of a list of more cards than there are.
        return Parsed(too_many=True)
    if asides:
        aside = tokens.without_brackets("".join(asides)[:_LONGEST_GLANCE])
        parsed.skipped += lookalikes(aside, state, "it is in a comment or a proposal", forum)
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
    grammar = Grammar(tokens.without_our_letters(text[:_LONGEST_GLANCE]), state, sender, forum)
    found: list[Command] = []
    with suppress(TooMuch, Refusal):
        for sentence in sentences(grammar):
            found += (each for each in sentence.commands if not isinstance(each, Unreadable))
    return found


def _weigh(grammar: Grammar, asides: list[str], around: Surroundings) -> Parsed:
    """Sort what the sentences hold into commands to run, to ask about and to pass over."""
    read, state = [*_bounded(grammar)], grammar.state
    says_yes = not grammar.forum and assent.mark_yes_or_no(read)
    _mark_examples(read)
    _mark_second_thoughts(read)
    if not any(sentence.commands for sentence in read):
        return _without_commands(grammar, read, asides)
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
    if not doubted:
        return Parsed(commands, skipped)
    account = Account(read, asides, around)
    if not (unaccounted := account.unaccounted()):
        return Parsed(commands, skipped, says_yes=says_yes, signatures=account.signatures)
    conditions = [each for each in unaccounted if talk.sets_a_condition(each.words)]
    why = (conditions or unaccounted)[0].why
    # Half a command is never offered, and a doubtful yes is no yes.
    orders: list[Command] = [*dict.fromkeys(it for it in commands if isinstance(it, Order))]
    harmless: list[Command] = [each for each in commands if isinstance(each, Question | Decline)]
    skipped += [Skipped(command.spell(state), why) for command in doubted]
    if not orders:
        return Parsed(harmless, skipped)
    moves = [each for each in read if each.is_meant]
    doubt = Doubt(why, [orders], not any(each.doubt for each in moves), bool(conditions))
    clauses = [*(each.clause for each in read), *(each.words for each in unaccounted)]
    doubt = _wrapped(doubt, clauses, is_sure_of=[each.clause for each in moves])
    return Parsed(harmless, skipped, doubt=doubt, signatures=account.signatures)


def _mark_examples(read: Sequence[Sentence]) -> None:
    """Mark as talk the commands that a message plainly disowns, so that it gets no letter."""
    if not any(sentence.commands for sentence in read):
        return
    is_disclaimed = any(talk.disclaims(each.clause) for each in read if not each.commands)
    for before, sentence in pairwise(read):
        if before.talk and talk.carries_out(sentence.clause):
            before.talk, before.doubt = None, also_wrote(sentence.clause)
        elif sentence.is_meant and not before.commands and talk.cites(before.clause):
            sentence.talk = _SET_OUT
    for sentence in read if is_disclaimed else ():
        sentence.talk = sentence.talk or _SET_OUT


def _mark_second_thoughts(read: Sequence[Sentence]) -> None:
    """Ask about a paragraph that speaks of the writer's open business, and makes no move in it."""
    meant = [
        command
        for sentence in read
        for command in sentence.commands
        if sentence.is_meant and not (isinstance(command, Unreadable) and command.fault == VAGUE)
    ]
    kinds = {*map(type, meant)}
    if not kinds.isdisjoint((Confirm, Unreadable)):
        return
    jargons = [it.jargon for it in GAMES.values() if it.jargon and kinds.isdisjoint(it.commands)]
    sentence_of = {each.clause: each for each in read}
    for clauses in islice(paragraphs([*sentence_of]), _MOST_PARAGRAPHS):
        commands = (it for each in clauses for it in sentence_of[each].commands if it in meant)
        if not all(isinstance(each, Decline) for each in commands):
            continue
        first, paragraph = sentence_of[clauses[0]], sum(clauses[1:8], clauses[0])
        if any(token.quoted for token in paragraph.tokens):
            continue
        if move := next(filter(None, (each.unfinished(paragraph) for each in jargons)), None):
            first.commands, first.talk = [move], None
            first.doubt = f'I could not tell what you want by "{paragraph.written}"'
            return


def _wrapped(doubt: Doubt, clauses: Sequence[Clause], is_sure_of: Sequence[Clause]) -> Doubt:
    """The question about some moves, if the text says that something is for later or for another.

    Said in a sentence that it `is_sure_of`, that is said of the moves. Otherwise it only may be.
    """
    found = {heading.order for clause in clauses for heading in wrapping.headings(clause)}
    [moves, *others] = doubt.choices
    if len(found) != 1 or others or not (order := found.pop().around(moves)):
        return doubt
    is_sure = moves == [order] or all(any(wrapping.headings(clause)) for clause in is_sure_of)
    choices: list[list[Command]] = [[order]] if is_sure else [[order], moves]
    return doubt._replace(choices=choices, has_condition=False)


def _bounded(grammar: Grammar) -> Iterator[Sentence]:
    commands = 0
    for count, sentence in enumerate(sentences(grammar)):
        commands += len(sentence.commands) if sentence.is_meant else 0
        if commands > MOST_COMMANDS or sentence.clause.end + 7 * count > _MOST_TOKENS:
            raise TooMuch
        yield sentence


def _without_commands(grammar: Grammar, read: Sequence[Sentence], asides: list[str]) -> Parsed:
    """What a text with no command may still mean: a move in brackets, a request, or a hint."""
    clauses = [sentence.clause for sentence in read[:20]]
    if asides and not any(each.has_any(MENTIONS | talk.TEXTS) for each in clauses):
        aside = tokens.without_brackets("".join(asides)[:_LONGEST_GLANCE])
        inner = parse(aside, grammar.state, grammar.sender, forum=grammar.forum)
        if orders := [each for each in inner.moves if isinstance(each, Order)]:
            return Parsed(doubt=Doubt("it is in brackets, as a proposal would be", [[*orders]]))
    if not grammar.forum and any(clause.has(_REQUEST) for clause in clauses):
        kinds = (kind for kind in all_commands() if issubclass(kind, Question) and kind.asked_by)
        if asked := [kind for kind in kinds if any(each.has(kind.asked_by) for each in clauses)]:
            return Parsed([kind() for kind in asked])
    for clause in clauses[:4]:
        if hint := hinted(grammar, clause):
            return Parsed(doubt=Doubt(not_all_read(clause), [[hint]]))
    return Parsed()
