"""Leaving the game: the player confirms it, and then the Minister does."""

from dealer.language.command import Answer, Command, CommandContext, Order
from dealer.language.cursor import Cursor
from dealer.language.exact import ends_alone
from dealer.office.players import RemovePlayer
from dealer.reading import pestering
from rules.errors import Refusal
from rules.model.state import Event


class LeaveGame(Order, frozen=True):
    """Asks the Minister to take the player off the roster."""

    openers = ("leave the game", "quit the game", "deregister")
    usage = {"leave the game": "for good; you and the Minister are both asked first"}

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        if opener == "deregister":
            cursor.take_near("myself", "me")
            if cursor.take_near("from") and not _take_the_game(cursor):
                return None
        return cls() if ends_alone(cursor) else None

    @property
    def code_only(self) -> bool:
        return True

    def rehearse(self, context: CommandContext) -> None:
        pestering.check_may_ask(context, _minister(context))

    def warnings(self, context: CommandContext, *, is_next: bool) -> list[Answer]:
        return [*super().warnings(context, is_next=is_next), self.preview(context)]

    def preview(self, context: CommandContext) -> Answer:
        return Answer("roster.will_leave")

    def carry_out(self, context: CommandContext) -> Answer:
        self.rehearse(context)
        transaction, minister = context.transaction, _minister(context)
        release = Release(context.player, "e asked to leave")
        # The code is tied to the player's private yes, since a duty from a post would be refused.
        code = transaction.hold(minister, transaction.mail, [[release]], doubted=True)
        pestering.count_request(context, minister)
        facts = {"player": context.player, "code": code}
        transaction.write(minister, Answer("roster.asks_to_leave", facts, code=code))
        return Answer("roster.leaving_put")

    def outdated_by(self, event: Event, player: int) -> bool:
        return False


class Release(RemovePlayer, frozen=True):
    """What the Minister's "yes" to a request to leave does. Nobody types it."""

    verbs = ()
    usage = {}

    def outdated_by(self, event: Event, player: int) -> bool:
        return False  # Whether its sender is still the Minister is checked when it runs.

    def declined(self, context: CommandContext) -> None:
        if self.player in context.state.roster:
            context.transaction.write(self.player, Answer("roster.not_released"))


def _take_the_game(cursor: Cursor) -> bool:
    """Pass over "the game", or a name such as "B Nomic". One can register for much else."""
    for length in (1, 2):
        if cursor.peek(length - 1).word in ("game", "nomic"):
            cursor.at += length
            return True
    return False


def _minister(context: CommandContext) -> int:
    """The Minister who can let the player go."""
    state = context.state
    if not state.dealer:
        raise Refusal("There is no Minister of Cards at present. Ask again once there is one.")
    if state.dealer == context.player:
        raise Refusal("You are the Minister. Appoint another first, and then ask em.")
    return state.dealer


COMMANDS = (LeaveGame, Release)
