"""Commands that wait for the player's "yes", and the part of the reply that asks for it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dealer.language.command import Answer, Command, CommandContext, Order, Question
from dealer.play.reply import Reply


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
        code = reply.transaction.hold(reply.player, mail, readings, doubted=bool(self.doubt))
        if self.fork:
            ask_to_choose(reply, code, readings, self.doubt)
            return
        reply.draft().code = code
        facts = {"code": code, "proven": proven, "doubted": self.doubt, "channel": context.channel}
        reply.say(Answer("general.confirm", facts))
        if advice := self._follow_up(context):
            reply.say(advice)

    def _follow_up(self, context: CommandContext) -> Answer | None:
        """The further commands that the player may send in the reply that confirms these."""
        if any(follows_up(each, self.commands) for each in self.commands):
            return None
        advice = (each.follow_up(context) for each in self.commands if isinstance(each, Order))
        return next(filter(None, advice), None)


def follows_up(command: Command, asked_about: Sequence[Command]) -> bool:
    """Whether confirming the commands that were asked about also confirms this one."""
    return isinstance(command, Order) and any(map(command.follows_up, asked_about))


def ask_to_choose(
    reply: Reply, code: str, readings: list[list[Command]], why: str | None = None
) -> None:
    """List a code's readings in the reply, each under its number."""
    spelled = [[each.spell(reply.transaction.state) for each in reading] for reading in readings]
    reply.draft().code = code
    reply.say(Answer("general.choose", {"code": code, "readings": spelled, "why": why}))
