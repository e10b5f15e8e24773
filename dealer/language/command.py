"""What a command is, and what it is given to work with."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar, Literal, NamedTuple, Protocol, Self

from dealer.config import Config
from dealer.language.cursor import Cursor
from dealer.ledger.database import Session
from rules.engine import game
from rules.errors import Refusal
from rules.model.action import Action, Actor, Entry
from rules.model.cards import Card, listed
from rules.model.ruleset import Ruleset
from rules.model.state import Event, State, Value
from rules.office.amendment import Amended
from rules.office.stays import Matter
from rules.office.term import Appointed, Vacated

# How a command came. "cc_of_post" is the direct copy of a message that is on its way to the forum.
Channel = Literal["private", "cc_of_post", "public", "shell"]

_FLAG = re.compile(r" \[([A-Z_]+)\?( [a-z ]+)]")
_FIELD = re.compile(
    r"(?P<lead> \[[a-z :]*)?(?P<is_player>@)?(?P<name>[A-Z_]{2,})(\|(?P<or>\w+))?]?"
)


class Answer(NamedTuple):
    """A passage of the reply: a template's block, as in `general.hand`, and what fills it in."""

    label: str
    it: object = None
    occasion: str | None = None  # the id of the turn, if it calls on the reader to move
    code: str | None = None  # that which the reader's "yes" is to confirm, if it asks for one


class OpenTransaction(Protocol):
    """What a command may use of the transaction that it runs in, `dealer.play.transaction`."""

    config: Config
    session: Session
    now: datetime
    mail: int | None
    causes: list[int]

    @property
    def state(self) -> State: ...
    def decide(self, action: Action, actor: Actor) -> tuple[Entry, State]: ...
    def act(self, action: Action, actor: Actor = ..., note: str = ...) -> Entry | None: ...
    def secret(self, commitment: str) -> bytes: ...
    def commit_to_secret(self) -> str: ...
    def check_words(self, ruleset: Ruleset) -> None: ...
    def write(self, player: int, answer: Answer) -> None: ...
    def write_to_outsider(self, address: str, answer: Answer) -> bool: ...
    def hold(
        self,
        player: int,
        mail: int | None,
        choices: Sequence[Sequence["Command"]],
        *,
        doubted: bool,
    ) -> str: ...
    def as_stored(self, command: "Command") -> str: ...
    def from_stored(self, text: str) -> list["Command"]: ...
    def unmade_posts(self, writers: Iterable[int]) -> list["Post"]: ...
    def letter_to(self, player: int, *, is_sent: bool) -> str: ...


class Post(NamedTuple):
    """A post to the forum whose moves were not all made when it came."""

    player: int
    moves: Sequence["Command"]
    after: int  # the last entry before it
    digest: str  # as an entry records its messages
    is_waiting: bool  # for its writer's yes


class Thread(Protocol):
    """What the writer of a message had in front of em, from `dealer.play.codes`."""

    def quoted_cards(self) -> set[Card]: ...
    def replies_to(self, writer: int) -> set[str]: ...


@dataclass
class CommandContext:
    """What a command is run with: who sent it and how, and the game as it stood just before."""

    transaction: OpenTransaction
    player: int
    channel: Channel
    occasion: str | None = None  # the id of the turn whose notice the message answers
    ticket: str | None = None  # the same, if the message also bears that notice's live code
    entered_for: str | None = None  # the Minister's reason, if e enters it for the player
    thread: Thread | None = None  # None unless the command has just been read from a message
    origin: int | None = None  # the number of the message in which it was written
    beside: Sequence["Command"] = ()  # all the moves of its message

    def __post_init__(self) -> None:
        transaction = self.transaction
        self.state, self.now = transaction.state, transaction.now
        self.config, self.session = transaction.config, transaction.session
        self.secret = transaction.secret
        self.commit = transaction.commit_to_secret  # makes a new secret, and gives its commitment
        self.decide = transaction.decide  # tries an action, and keeps nothing


class ForForum(str):
    """A form in `usage` that counts only if it is posted, so its link is to the forum."""

    is_for_forum = True


class Ambiguous(Refusal):
    """An order that could mean any of a few things, among which the player is asked to choose."""

    def __init__(self, why: str, choices: Sequence["Order"]) -> None:
        super().__init__(why)
        self.choices = choices


class Command(Value, frozen=True):
    """What a player has asked for, as it was understood. Each kind reads its own words.

    Its `short_form` has its fields in capitals, as in "deal @PLAYERS|all [because REASON]". The @
    marks players, and "all" stands for an empty field. A part in brackets is left out if its field
    is empty, or as in "[ALONE? alone]" false. To say more, or to be quicker, override `spell`.
    """

    openers: ClassVar[tuple[str, ...]] = ()  # what it can begin with
    usage: ClassVar[dict[str, str]] = {}  # for `help`: how it is written, and what it does
    short_form: ClassVar[str] = ""  # by default, its first opener
    on_forum: ClassVar[bool] = False

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> "Command | None":
        """Read the rest of the command. None if it is only prose; a Refusal if it is garbled."""
        return cls()

    @classmethod
    def by_yes_or_no(cls, turn_id: str, agrees: bool) -> "Command | None":
        """What a plain yes or no means in reply to the notice of this turn, if anything."""
        return None

    @classmethod
    def agreeing_to(cls, quoted: "Command", writer: int | None) -> "Command | None":
        """What "I accept" means over a quote of another player's command, if anything."""
        return None

    def spell(self, state: State) -> str:
        """The short form, which reads back as the same command."""
        form = self.short_form or self.openers[0]
        form = _FLAG.sub(lambda flag: flag[2] if getattr(self, flag[1].lower()) else "", form)
        return _FIELD.sub(lambda field: self._spell_field(field, state), form)

    def _spell_field(self, field: re.Match[str], state: State) -> str:
        if (value := getattr(self, field["name"].lower())) in (None, "", ()):
            return field["or"] or ""
        lead = (field["lead"] or "").replace("[", "")
        items = value if isinstance(value, tuple) else (value,)
        if isinstance(items[0], Command):
            return lead + "; ".join(each.spell(state) for each in items)
        return lead + listed(map(state.name if field["is_player"] else str, items))


class Question(Command, frozen=True):
    """A command that changes nothing. It needs no proof, since only the player gets the answer."""

    asked_by: ClassVar[str] = ""  # a pattern that a request for it in any other words would match
    answer_block: ClassVar[str]  # the label of its answer, if a template says it all

    def answer(self, context: CommandContext) -> Answer:
        """What the player is told."""
        return Answer(self.answer_block)


class Order(Command, frozen=True):
    """A command that changes the game."""

    on_forum = True
    actor: ClassVar[Actor] = "player"
    can_be_wrapped: ClassVar[bool] = True  # it may be kept for later, or put to another player
    shall_i: ClassVar[str] = "make your move"  # it completes the question "Shall I ...?"

    @property
    def code_only(self) -> bool:
        """Whether it is always held for a code, whatever other proof it has."""
        return False

    def needs_a_code(self, context: CommandContext) -> bool:
        """Whether it is so held as the game stands."""
        return self.code_only

    def actions(self, context: CommandContext) -> Sequence[Action]:
        """What it asks of the rules, in order."""
        return []

    def is_queued(self, context: CommandContext) -> bool:
        """Whether it would wait on the agenda. It is then judged in its turn, and not now."""
        return any(game.is_queued(context.state, each) for each in self.actions(context))

    def is_foreseeable(self, context: CommandContext) -> bool:
        """Whether its sender may learn if it would be refused, and yet not make it."""
        return not self.is_queued(context)

    def rehearse(self, context: CommandContext) -> None:
        """Raise the Refusal that it would meet. The outcome is thrown away: it could be secret."""
        if self.is_foreseeable(context):
            context.decide(self.actions(context)[0], self.actor)

    def warnings(self, context: CommandContext, *, is_next: bool) -> list[Answer]:
        """What to tell a sender who must confirm it. It raises the Refusal that it would meet.

        Only one that `is_next` to run is rehearsed: how a later one fared could give away a secret.
        """
        if is_next:
            self.rehearse(context)
        return []

    def carry_out(self, context: CommandContext) -> Answer | None:
        """Do it. Returns what to tell its sender, unless its events will say it all."""
        actor = self.actor if context.entered_for is None else "minister"
        for action in self.actions(context):
            context.transaction.act(action, actor, context.entered_for or "")
        return None

    def preview(self, context: CommandContext) -> Answer:
        """What an order that is not refused would do, as far as the player may know."""
        return Answer("general.allowed")

    def in_full(self, context: CommandContext) -> Self:
        """The order with what the player left out, such as a Back or a table, filled in."""
        return self

    def pinned(self, context: CommandContext) -> "Order":
        """The order as it is kept for later, with whatever must not change meanwhile filled in."""
        return self

    def takes_back(self, state: State, player: int) -> list[Matter]:
        """What it would cancel. That is stayed while its writer is asked whether e meant it."""
        return []

    def declined(self, context: CommandContext) -> None:
        """Tell whoever asked for it that the player who was asked has said no."""

    def matched(self, state: State, writer: int | None, authors: Collection[int]) -> "Order | None":
        """What "So am I" means over a quote of this order, which one of `authors` may have made."""
        return None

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
    short_form = "TEXT"

    text: str
    fault: str


class Barred(Unreadable, frozen=True):
    """A move that was understood, but of a kind that the rules do not allow."""


class CommandCursor(Cursor):
    """A cursor that can read any command. The reader gives one to `Command.read`."""

    lifted: list[Command]  # those that were read already, for which marks stand in the text

    def command(self) -> Command | None:
        """Pass over the command that comes next, in its short form or in prose."""
        raise NotImplementedError


def inner_command(cursor: Cursor) -> Command | None:
    """The command that comes next, for one that wraps another, as `preview` does."""
    return cursor.command() if isinstance(cursor, CommandCursor) else None


def usage_of(commands: Iterable[type[Command]]) -> dict[str, str]:
    """Each form in which the help shows these commands, with what it does."""
    return {form: does for command in commands for form, does in command.usage.items()}
