"""Moves for later: `at next nweek: …`, and listing and cancelling them."""

from typing import Self

from dealer.commands.wrapping import Wrapping
from dealer.language.command import Ambiguous, Answer, Command, CommandContext, Order, Question
from dealer.language.cursor import Cursor
from dealer.language.tokens import Gap
from rules.model.action import Action
from rules.model.state import Event, State
from rules.office import kept_moves
from rules.office.kept_moves import Later
from rules.office.stays import Matter

_SHORT = ("at next nweek", "at nweek")
_NWEEK = ("the next nweek", "next nweek", "nweek")
_PROSE = (
    *(f"{at} the {start} of" for at in ("at", "upon", "on") for start in ("start", "beginning")),
    "at the next nweek",
    "next nweek",
    "when",
)


class AtNweek(Wrapping, frozen=True):
    """Keeps moves, to be made as an nweek begins."""

    openers = (*_SHORT, *_PROSE)
    cue = "nweek"
    usage = {"at next nweek: reveal Red AS, Blue AS": 'made after the deal; or "at nweek 33: …"'}
    short_form = "at WHEN: COMMANDS"

    nweek: int | None = None  # None is the next
    in_prose: bool = False  # it may be only an intention, so its writer is asked

    @classmethod
    def heading(cls, cursor: Cursor, opener: str) -> Self | None:
        named = opener if opener.endswith("nweek") else cursor.take(*_NWEEK)
        nweek = cursor.number() if named and "next" not in named else None
        if not named or ("next" not in named and nweek is None):
            return None
        if not cursor.take("begins", "starts") and opener == "when":
            return None
        return cls((), nweek, in_prose=opener not in _SHORT or cursor.peek().comma)

    @property
    def code_only(self) -> bool:
        return self.in_prose or any(order.code_only for order in self.orders)

    @property
    def when(self) -> str:
        return "next nweek" if self.nweek is None else f"nweek {self.nweek}"

    def in_full(self, context: CommandContext) -> Self:
        nweek = context.state.nweek + 1 if self.nweek is None else self.nweek
        return self.but(nweek=nweek, commands=tuple(it.pinned(context) for it in self.orders))

    def actions(self, context: CommandContext) -> list[Action]:
        state, posted = context.state, context.channel == "public"
        kept_moves.check_room(state, context.player, len(self.commands))
        return [
            kept_moves.Keep(
                context.player,
                self.nweek or 0,
                each.spell(state),
                context.transaction.as_stored(each),
                posted,
            )
            for each in self.commands
        ]

    def warnings(self, context: CommandContext, *, is_next: bool) -> list[Answer]:
        return [*super().warnings(context, is_next=is_next), self.preview(context)]

    def preview(self, context: CommandContext) -> Answer:
        return Answer("later.would_keep", self.nweek)

    def outdated_by(self, event: Event, player: int) -> bool:
        inside = any(order.outdated_by(event, player) for order in self.orders)
        return inside or super().outdated_by(event, player)

    def statement(self) -> Order | None:
        stating = tuple(order for order in self.orders if order.statement())
        return PostLater(stating, self.nweek or 0) if stating else None


class PostLater(Order, frozen=True):
    """What the list's copy of a message does, if the direct copy kept a statement for later."""

    short_form = "at nweek NWEEK: COMMANDS"

    commands: tuple[Command, ...]
    nweek: int

    def actions(self, context: CommandContext) -> list[Action]:
        stored = [context.transaction.as_stored(each) for each in self.commands]
        return [
            kept_moves.Post(context.player, move.number)
            for move in Later.of(context.state).kept_by(context.player)
            if move.nweek == self.nweek and move.command in stored and not move.posted
        ]

    def instead(self, context: CommandContext) -> Answer | None:
        return None if self.actions(context) else Answer("later.not_kept")


class LaterMoves(Question, frozen=True):
    """Asks for the moves that the player has kept."""

    openers = ("later moves", "moves for later", "kept moves")
    usage = {"later moves": "those that you have kept"}

    def answer(self, context: CommandContext) -> Answer:
        return Answer("later.listed", Later.of(context.state).kept_by(context.player))


class CancelLater(Order, frozen=True):
    """Takes back one kept move, or all of them."""

    openers = ("cancel", "withdraw")
    usage = {"cancel later move 13": 'take one back; "cancel later moves" takes back all'}
    can_be_wrapped = False
    shall_i = "cancel what you kept"

    number: int | None

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        cursor.take("all")
        cursor.take("my")
        if cursor.take(*LaterMoves.openers):
            return cls(cursor.number() if cursor.peek().gap == Gap.SPACE else None)
        if not cursor.take("later move", "kept move"):
            return None
        if (number := cursor.number()) is None:
            raise cursor.expected("the move's number", ' Send "later moves" to see yours.')
        return cls(number)

    def spell(self, state: State) -> str:
        return "cancel later moves" if self.number is None else f"cancel later move {self.number}"

    def in_full(self, context: CommandContext) -> Self:
        kept = Later.of(context.state).kept_by(context.player)
        if kept and self.number not in (None, *(move.number for move in kept)):
            yours = "; ".join(f'{move.number} is "{move.words}"' for move in kept)
            why = f"you have no later move {self.number}. Of yours, {yours}"
            raise Ambiguous(why, [CancelLater(move.number) for move in kept])
        return self

    def takes_back(self, state: State, player: int) -> list[Matter]:
        kept = Later.of(state).kept_by(player)
        return [move.matter for move in kept if self.number in (None, move.number)]

    def actions(self, context: CommandContext) -> list[Action]:
        own = tuple(move.number for move in Later.of(context.state).kept_by(context.player))
        return [kept_moves.Cancel(context.player, own if self.number is None else (self.number,))]


COMMANDS = (AtNweek, PostLater, LaterMoves, CancelLater)
