"""What a reply asks about the commands that wait for a "yes", and what is stayed meanwhile."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from dealer.language.command import Answer, Command, CommandContext, Order, Question
from dealer.ledger.schema import Code
from dealer.play import codes
from dealer.play.transaction import Transaction
from rules.model.state import State
from rules.office.stays import Lift, Matter, Stay, Stays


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


@dataclass
class AwaitingCode:
    """The commands of one message that wait. Once one does, so do all that follow it."""

    commands: list[Command] = field(default_factory=list)
    doubt: str | None = None  # why the player is asked what e meant
    branches: list[list[Command]] = field(default_factory=list)  # among which e must choose
    fork: int = 0  # how many of the commands come before the branches
    remarks: list[Answer] = field(default_factory=list)  # what e should know before e answers

    @property
    def has_any(self) -> bool:
        """Whether anything waits yet. There may be a doubt before anything does."""
        return bool(self.commands or self.branches)

    def count_orders(self) -> int:
        """How many of the commands would change the game."""
        return len([each for each in self.commands if not isinstance(each, Question)])

    def offer(self, branches: list[list[Command]], why: str) -> None:
        """Have the player choose which of these comes next."""
        self.branches, self.fork, self.doubt = branches, len(self.commands), why

    def choices(self) -> list[list[Command]]:
        """The commands with each branch in its place, or else alone."""
        before, after = self.commands[: self.fork], self.commands[self.fork :]
        return [[*before, *branch, *after] for branch in self.branches or [[]]]

    def follow_up(self, context: CommandContext) -> Answer | None:
        """The further commands that the player may send in the reply that confirms these."""
        if self.branches or any(follows_up(each, self.commands) for each in self.commands):
            return None
        advice = (each.follow_up(context) for each in self.commands if isinstance(each, Order))
        return next(filter(None, advice), None)


def follows_up(command: Command, asked_about: Sequence[Command]) -> bool:
    """Whether confirming the commands that were asked about also confirms this one."""
    return isinstance(command, Order) and any(map(command.follows_up, asked_about))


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
