"""Moves that are kept for a later nweek. As that begins, each is put on the agenda.

A move is kept as the command that was understood, since "my pair" cannot become an action until
the deal has been made. So one entry calls the move, and the next, if it is allowed, makes it.
"""

from collections.abc import Iterable, Iterator

from rules.errors import Refusal
from rules.model.action import Action, Decision, Move, PlayerEvent
from rules.model.state import Event, RuleState, State, Value
from rules.office.agenda import Agenda, Job, SetOff
from rules.office.debts import is_owing
from rules.office.nweek import Began
from rules.office.roster import Left
from rules.office.stays import Lifted, Matter, Stays
from rules.office.term import Salted, Vacated

MOST_EACH = 10


class KeptMove(Value, frozen=True):
    """A player's move, and when it is to be made."""

    number: int  # of the entry that kept it
    player: int
    nweek: int
    words: str  # its short form
    command: str  # as JSON, which the rules never read
    posted: bool

    @property
    def matter(self) -> Matter:
        return Matter(self.player, "kept move", self.number)


class Later(RuleState, frozen=True):
    """The moves that are kept, oldest first."""

    moves: tuple[KeptMove, ...] = ()

    def known_to(self, player: int) -> "Later":
        return Later(self.kept_by(player))

    def kept_by(self, player: int) -> tuple[KeptMove, ...]:
        return tuple(move for move in self.moves if move.player == player)

    def without(self, gone: KeptMove) -> "Later":
        return Later(tuple(move for move in self.moves if move != gone))

    def follow(self, event: Event, before: State) -> Iterator[Event]:
        match event:
            case Began() | Lifted() | Salted():
                after = event.apply(before)
                # While the salt is awaited there is no deal, so the moves wait for that too.
                if not after.awaits_salt and (due := self._due(after.nweek)):
                    yield SetOff(tuple(Job.of(Call(move.number)) for move in due))
            case Vacated():
                yield from (Missed(move.player, move) for move in self._due(before.nweek))
            case Left():
                yield from (Missed(move.player, move) for move in self.kept_by(event.player))

    def _due(self, nweek: int) -> list[KeptMove]:
        due = (move for move in self.moves if move.nweek <= nweek)
        return sorted(due, key=lambda move: move.nweek)


class AboutKept(PlayerEvent, frozen=True):
    """News of a kept move. Only its player is told, since it may name cards."""

    move: KeptMove


class Kept(AboutKept, frozen=True, tag="later.kept/1"):
    """A move was kept for later."""

    def apply(self, state: State) -> State:
        return Later((*Later.of(state).moves, self.move)).into(state)


class Posted(AboutKept, frozen=True, tag="later.posted/1"):
    """The forum has now seen the message in which a move was kept."""

    def apply(self, state: State) -> State:
        moves = (self.move if it.number == self.move.number else it for it in Later.of(state).moves)
        return Later(tuple(moves)).into(state)


class Cancelled(AboutKept, frozen=True, tag="later.cancelled/1"):
    """A player took back a kept move."""

    def apply(self, state: State) -> State:
        return Later.of(state).without(self.move).into(state)


class Missed(Cancelled, frozen=True, tag="later.missed/1"):
    """A kept move is never made: its player left, or the game has moved on."""


class Called(AboutKept, frozen=True, tag="later.called/1"):
    """A kept move's time has come. The next entries make it, unless the rules refuse it."""

    def apply(self, state: State) -> State:
        state = Later.of(state).without(self.move).into(state)
        return Agenda.of(state).but(mover=self.player).into(state)


class Keep(Move, frozen=True, tag="later.keep/1"):
    """Keep a move for the start of an nweek. It is not judged until then."""

    what = "a move for later"

    nweek: int
    words: str
    command: str
    posted: bool

    def decide(self, decision: Decision) -> None:
        state = decision.state
        state.check_playing(self.player)
        if self.nweek <= state.nweek:
            raise Refusal(f"Nweek {self.nweek} has begun already. This is nweek {state.nweek}.")
        check_room(state, self.player, 1)
        move = KeptMove(state.entry, self.player, self.nweek, self.words, self.command, self.posted)
        decision.record(Kept(self.player, move))


class Post(Move, frozen=True, tag="later.post/1"):
    """Let a kept move count as posted, now that the list's copy of its message has come."""

    what = "the posting of a move for later"

    number: int

    def decide(self, decision: Decision) -> None:
        move = _own(decision.state, self.player, self.number)
        decision.record(Posted(self.player, move.but(posted=True)))


class Cancel(Move, frozen=True, tag="later.cancel/1"):
    """Take back some of one's own kept moves."""

    what = "the cancelling of a move for later"

    numbers: tuple[int, ...]

    def decide(self, decision: Decision) -> None:
        if not self.numbers:
            raise Refusal("You have no moves for later.")
        for number in self.numbers:
            decision.record(Cancelled(self.player, _own(decision.state, self.player, number)))

    def withdrawal(self, backup: State, before: State) -> Action | None:
        old = tuple(number for number in self.numbers if number <= backup.entry)
        return self.but(numbers=old) if old else None


class Call(Action, frozen=True, tag="later.call/1"):
    """Take a kept move off the list, for it to be made, unless it is stayed."""

    is_set_off = True

    number: int

    def decide(self, decision: Decision) -> None:
        for move in Later.of(decision.state).moves:
            if move.number == self.number and not Stays.of(decision.state).holds(move.matter):
                decision.record(Called(move.player, move))


class Stop(Action, frozen=True, tag="later.stop/1"):
    """Drop a kept move that may no longer be what its player meant."""

    player: int
    number: int

    def decide(self, decision: Decision) -> None:
        decision.record(Missed(self.player, _own(decision.state, self.player, self.number)))


def check_room(state: State, player: int, more: int) -> None:
    """Refuse unless the player may keep so many more moves."""
    if len(Later.of(state).kept_by(player)) + more > MOST_EACH:
        raise Refusal(f'You may keep {MOST_EACH} moves for later. Send "later moves" to see yours.')


def is_called(state: State, action: Action) -> bool:
    """Whether an action is by the player whose move has been called. It then has its turn."""
    is_movers = isinstance(action, Move) and action.player == Agenda.of(state).mover
    return is_movers and not is_owing(state)


def called(events: Iterable[Event]) -> list[KeptMove]:
    """The moves that these events call."""
    return [event.move for event in events if isinstance(event, Called)]


def _own(state: State, player: int, number: int) -> KeptMove:
    for move in Later.of(state).kept_by(player):
        if move.number == number:
            return move
    raise Refusal(f'You have no later move {number}. Send "later moves" to see yours.')
