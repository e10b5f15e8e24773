"""Commands that wait for the player's "yes", and the part of the reply that asks for it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from dealer.language.command import Answer, Command, CommandContext, Order, Question
from dealer.ledger import codes, memos
from dealer.ledger.schema import Code
from dealer.play import confirm
from dealer.play.reply import Reply
from dealer.play.transaction import Transaction
from rules.model.state import State
from rules.office.stays import Lift, Matter, Stay, Stays


class Asking(NamedTuple):
    """What fills in the question: a code, the moves that it stands for, and why it is sent."""

    code: str
    readings: list[list[str]]
    deed: str  # it completes "Shall I ...?"
    why: str  # it completes "I ask because ..."
    remarks: Sequence[Answer] = ()
    until: datetime | None = None  # when the code ends, if it is not new

    @classmethod
    def of(cls, state: State, code: str, readings: list[list[Command]], why: str) -> "Asking":
        moves = [[it for it in some if not isinstance(it, Question)] for some in readings]
        deeds = [each.deed for each in moves[0] if isinstance(each, Order)]
        deed = deeds[0] if len(deeds) == 1 else "make these moves"
        return cls(code, [[each.spell(state) for each in some] for some in moves], deed, why)


class Fork(NamedTuple):
    """A place among the held commands where the player must choose."""

    place: int
    branches: list[list[Command]]


@dataclass
class Held:
    """The commands of one message that wait. Once one does, so do all that follow it."""

    commands: list[Command] = field(default_factory=list)
    doubt: str | None = None  # why the player is asked what e meant
    fork: Fork | None = None
    remarks: list[Answer] = field(default_factory=list)  # what e should know before e answers

    def __bool__(self) -> bool:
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
        readings = [[*self.commands[:place], *each, *self.commands[place:]] for each in branches]
        transaction = reply.transaction
        code = transaction.hold(reply.player, mail, readings, doubted=bool(self.doubt))
        unproven = "I cannot prove that you sent it. If you did not, do nothing"
        why = self.doubt or ("such a command always needs a code" if proven else unproven)
        remarks = [*self.remarks, *filter(None, [None if self.fork else self._follow_up(context)])]
        is_unproven_post = context.channel == "public" and not proven
        if is_unproven_post and memos.is_first_advice(transaction.session, reply.player, "Cc"):
            remarks.append(Answer("general.use_cc"))
        asking = Asking.of(transaction.state, code, readings, why)._replace(remarks=remarks)
        reply.lead_with(Answer("general.question", asking, code=code))
        if proven:
            stay(transaction, reply.player, readings, transaction.now + codes.LIFE)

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
    """Repeat the question for which a code was sent."""
    transaction = reply.transaction
    asking = Asking.of(transaction.state, code.code, confirm.readings(transaction, code), why)
    reply.lead_with(Answer("general.question", asking._replace(until=code.expires), code=code.code))


def stay(
    transaction: Transaction, player: int, readings: list[list[Command]], until: datetime
) -> None:
    """Hold whatever any reading of a player's proven message would cancel."""
    for matter in _taken_back(transaction.state, player, readings):
        transaction.act(Stay(player, matter, until), "player")


def lift_stays(transaction: Transaction, code: Code) -> None:
    """Let what a code would have cancelled go ahead, now that it has been answered."""
    readings = confirm.readings(transaction, code)
    for matter in _taken_back(transaction.state, code.player, readings):
        if Stays.of(transaction.state).holds(matter):
            transaction.act(Lift(matter), "player")


def _taken_back(state: State, player: int, readings: list[list[Command]]) -> Iterable[Matter]:
    orders = (each for some in readings for each in some if isinstance(each, Order))
    return dict.fromkeys(matter for order in orders for matter in order.takes_back(state, player))
