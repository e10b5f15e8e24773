"""What a command is, and what it is given to work with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar, Literal, NamedTuple, Self

from sqlmodel import Session

from dealer.config import Config
from dealer.language.clause import Clause
from dealer.language.cursor import Cursor
from rules.errors import Refusal
from rules.model.action import Action, Actor, Entry
from rules.model.state import Event, SecretLookup, State, Value
from rules.office.amendment import Amended
from rules.office.term import Appointed, Vacated

# How a message came. "bound" is the direct copy of one that is on its way to the forum too.
Channel = Literal["private", "bound", "public"]


@dataclass(frozen=True)
class CommandContext:
    """What a command is run with: who sent it and how, and the game as it stands."""

    player: int
    state: State
    channel: Channel
    occasion: str | None  # the id of the turn whose notice the message answers
    ticket: str | None  # the same, if the message also bears that notice's live code
    now: datetime
    config: Config
    session: Session
    secret: SecretLookup
    commit: Callable[[], str]  # makes a new secret, and gives its commitment
    decide: Callable[[Action, Actor], tuple[Entry, State]]  # tries an action, and keeps nothing


class Answer(NamedTuple):
    """A passage of the reply: a template's block, as in `general.hand`, and what fills it in."""

    label: str
    it: object = None
    occasion: str | None = None  # the id of the turn, if it calls on the reader to move


class Ambiguous(Refusal):
    """An order that could mean any of a few things, among which the player is asked to choose."""

    def __init__(self, why: str, readings: Sequence["Order"]) -> None:
        super().__init__(why)
        self.readings = readings


class Command(Value, frozen=True):
    """What a player has asked for, as it was understood. Each kind reads its own words."""

    openers: ClassVar[tuple[str, ...]] = ()  # what it can begin with
    usage: ClassVar[dict[str, str]] = {}  # for `help`: how it is written, and what it does
    on_forum: ClassVar[bool] = False

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> "Command | None":
        """Read the rest of the command. None if it is only prose; a Refusal if it is garbled."""
        return cls()

    @classmethod
    def answering(cls, turn_id: str, agrees: bool) -> "Command | None":
        """What a plain yes or no means in reply to the notice of this turn, if anything."""
        return None

    @classmethod
    def agreeing_to(cls, quoted: "Command", writer: int | None) -> "Command | None":
        """What "I accept" means over a quote of another player's command, if anything."""
        return None

    def spell(self, state: State) -> str:
        """The short form, which reads back as the same command."""
        return self.openers[0]


class Question(Command, frozen=True):
    """A command that changes nothing. It needs no proof, since only the player gets the answer."""

    asked_by: ClassVar[str] = ""  # a pattern that a request for it in any other words would match

    def answer(self, context: CommandContext) -> Answer:
        """What the player is told."""
        raise NotImplementedError


class Order(Command, frozen=True):
    """A command that changes the game."""

    on_forum = True
    actor: ClassVar[Actor] = "player"
    code_only: ClassVar[bool] = False  # no other proof will do

    def actions(self, context: CommandContext) -> list[Action]:
        """What it asks of the rules, in order."""
        raise NotImplementedError

    def rehearse(self, context: CommandContext) -> None:
        """Raise the Refusal that it would meet. The outcome is thrown away: it could be secret."""
        context.decide(self.actions(context)[0], self.actor)

    def preview(self, context: CommandContext) -> Answer:
        """What an order that is not refused would do, as far as the player may know."""
        return Answer("general.allowed")

    def in_full(self, context: CommandContext) -> Self:
        """The order with what the player left out, such as a Back or a table, filled in."""
        return self

    def revised(self, afterthought: Clause) -> "Order | None":
        """What the order would be, if a later sentence were meant as a part of it."""
        return None

    def is_open_ended(self) -> bool:
        """Whether it leaves out something that a later sentence may supply."""
        return False

    def instead(self, context: CommandContext) -> Answer | None:
        """The reply when this order would change nothing; otherwise None."""
        return None

    def advice(self, context: CommandContext) -> Answer | None:
        """What to add to a refusal."""
        return None

    def needs_proof(self, context: CommandContext) -> bool:
        """Whether it must be held for a code, unless its message is proven."""
        return True

    def follows_up(self, asked_about: Command) -> bool:
        """Whether the code that was sent for that command proves this one too."""
        return False

    def follow_up(self, context: CommandContext) -> Answer | None:
        """What to add when its code is asked for, if the reply may bring another order too."""
        return None

    def statement(self) -> "Order | None":
        """The part of it that counts only once the forum has seen it."""
        return None

    def closed_by(self, event: Event, player: int) -> bool:
        """Whether this event ends the business that it belongs to."""
        return False

    def outdated_by(self, event: Event, player: int) -> bool:
        """Whether a code that was sent for it is stale after this event."""
        return isinstance(event, Appointed | Vacated | Amended)


class Unreadable(Command, frozen=True):
    """What was plainly meant as a command, and why it is not one."""

    on_forum = True

    text: str
    fault: str

    def spell(self, state: State) -> str:
        return self.text
