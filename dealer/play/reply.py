"""The reply to one message, and its question about the commands that wait for a "yes"."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from dealer.language.command import Answer, Command, CommandContext, Order, Question
from dealer.ledger import memos
from dealer.ledger.codes import CODE_LIFE, unused_code_for
from dealer.ledger.schema import Code, InboxRow
from dealer.letters.letter import Draft
from dealer.oversight.health import next_advance
from dealer.play import codes
from dealer.play.dispatch import DAY
from dealer.play.transaction import Transaction
from rules.errors import Refusal
from rules.model.state import State
from rules.office.stays import Lift, Matter, Stay, Stays

LONGEST = 30_000  # characters; past this, no more questions are answered


@dataclass
class Reply:
    """Adds passages to the reply to a player."""

    transaction: Transaction
    player: int
    _answered: set[tuple[str, int, int]] = field(default_factory=set)
    _is_full: bool = False

    def draft(self) -> Draft:
        """The letter so far. Whatever the player is told from now on goes in it."""
        return self.transaction.letters.reply(self.player)

    def say(self, answer: Answer) -> None:
        """Add a passage."""
        self.draft()
        self.transaction.letters.answer(self.transaction.state, self.player, answer)

    def echo(self, command: Command) -> None:
        """Quote a command as it was understood."""
        self.say(Answer("general.echo", command.spell(self.transaction.state)))

    def drop_echo(self) -> None:
        """Take back the command that has just been quoted, since a question will spell it out."""
        self.draft().parts.pop()

    def answer(self, question: Question, context: CommandContext, orders_held: int) -> bool:
        """Answer a question, unless the reply is full or has that answer. True if answered.

        It is answered again after a move, or after one more order has been held for a code.
        """
        asking = question.spell(context.state), context.state.entry, orders_held
        if asking in self._answered or self._is_full:
            return False
        if self._answered and self.draft().size() > LONGEST:
            self._is_full = True
            self.say(Answer("general.long_enough"))
            return False
        self._answered.add(asking)
        self.echo(question)
        try:
            self.say(question.answer(context))
        except Refusal as refusal:
            self.say(Answer("general.refused", refusal))
        return True


class Asking(NamedTuple):
    """What fills in the question: a code, the moves that it stands for, and why it is sent."""

    code: str
    choices: list[list[str]]
    shall_i: str  # it completes "Shall I ...?"
    why: str  # it completes "I ask because ..."
    remarks: Sequence[Answer] = ()
    until: datetime | None = None  # when the code ends, if it is not new

    @classmethod
    def of(cls, state: State, code: str, choices: list[list[Command]], why: str) -> "Asking":
        moves = [[it for it in some if not isinstance(it, Question)] for some in choices]
        wordings = [each.shall_i for each in moves[0] if isinstance(each, Order)]
        shall_i = wordings[0] if len(wordings) == 1 else "make these moves"
        return cls(code, [[each.spell(state) for each in some] for some in moves], shall_i, why)


class Fork(NamedTuple):
    """A place among the held commands where the player must choose."""

    place: int
    branches: list[list[Command]]


@dataclass
class AwaitingCode:
    """The commands of one message that wait. Once one does, so do all that follow it."""

    commands: list[Command] = field(default_factory=list)
    doubt: str | None = None  # why the player is asked what e meant
    fork: Fork | None = None
    remarks: list[Answer] = field(default_factory=list)  # what e should know before e answers

    @property
    def has_any(self) -> bool:
        """Whether anything waits yet. There may be a doubt before anything does."""
        return bool(self.commands or self.fork)

    def count_orders(self) -> int:
        """How many of the commands would change the game."""
        return len([each for each in self.commands if not isinstance(each, Question)])

    def offer(self, branches: list[list[Command]], why: str) -> None:
        """Have the player choose which of these comes next."""
        self.fork, self.doubt = Fork(len(self.commands), branches), why

    def ask(self, reply: Reply, mail: int | None, context: CommandContext, proven: bool) -> None:
        """Issue the code for these commands, which came in this mail, and ask for it back."""
        place, branches = self.fork or Fork(0, [[]])
        choices = [[*self.commands[:place], *each, *self.commands[place:]] for each in branches]
        transaction = reply.transaction
        code = transaction.hold(reply.player, mail, choices, doubted=bool(self.doubt))
        unproven = "I cannot prove that you sent it. If not, do nothing"
        why = self.doubt or ("such a command always needs a code" if proven else unproven)
        remarks = [*self.remarks, *filter(None, [None if self.fork else self._follow_up(context)])]
        is_unproven_post = context.channel == "public" and not proven
        if is_unproven_post and memos.is_first_advice(transaction.session, reply.player, "Cc"):
            remarks.append(Answer("general.use_cc"))
        asking = Asking.of(transaction.state, code, choices, why)._replace(remarks=remarks)
        reply.say(Answer("general.question", asking, code=code))
        if proven:
            stay(transaction, reply.player, choices, transaction.now + CODE_LIFE)

    def _follow_up(self, context: CommandContext) -> Answer | None:
        """The further commands that the player may send in the reply that confirms these."""
        if any(follows_up(each, self.commands) for each in self.commands):
            return None
        advice = (each.follow_up(context) for each in self.commands if isinstance(each, Order))
        return next(filter(None, advice), None)


def follows_up(command: Command, asked_about: Sequence[Command]) -> bool:
    """Whether confirming the commands that were asked about also confirms this one."""
    return isinstance(command, Order) and any(map(command.follows_up, asked_about))


def ask_again(reply: Reply, code: Code, why: str) -> None:
    """Repeat the question for which a code was sent, unless the game has moved on."""
    transaction, choices = reply.transaction, codes.choices_of(reply.transaction, code)
    try:
        codes.check_current(transaction, code, [each for choice in choices for each in choice])
    except Refusal as refusal:
        reply.say(Answer("general.refused", refusal))
        return
    asking = Asking.of(transaction.state, code.code, choices, why)
    reply.say(Answer("general.question", asking._replace(until=code.expires), code=code.code))


def stay(
    transaction: Transaction, player: int, choices: list[list[Command]], until: datetime
) -> None:
    """Hold whatever any choice in a player's proven message would cancel."""
    for matter in _taken_back(transaction.state, player, choices):
        transaction.act(Stay(player, matter, until), "player")


def lift_stays(transaction: Transaction, code: Code) -> None:
    """Let what a code would have cancelled go ahead, now that it has been answered."""
    choices = codes.choices_of(transaction, code)
    for matter in _taken_back(transaction.state, code.player, choices):
        if Stays.of(transaction.state).holds(matter):
            transaction.act(Lift(matter), "player")


def _taken_back(state: State, player: int, choices: list[list[Command]]) -> Iterable[Matter]:
    orders = (each for some in choices for each in some if isinstance(each, Order))
    return dict.fromkeys(matter for order in orders for matter in order.takes_back(state, player))


def arrange_reminder(transaction: Transaction, post: InboxRow) -> None:
    """Have a post chased a day before its nweek or its code ends, if a code was sent for it."""
    if post.public and (code := unused_code_for(transaction.session, post.id)):
        ends = filter(None, (next_advance(transaction.config, transaction.state), code.expires))
        post.chase_at = min(
            (end - DAY for end in ends if end - DAY > transaction.now), default=None
        )


def remind(transaction: Transaction, post: InboxRow) -> None:
    """Ask again, in a letter of its own, if the post's writer can still make its moves."""
    code = unused_code_for(transaction.session, post.id)
    if code and code.player == post.player and codes.is_open(transaction, code):
        transaction.turn_to(post.id)
        why = 'you posted it, and it counts only from your "yes". This is the only reminder'
        ask_again(Reply(transaction, code.player), code, why)
