"""Reading an order that has other orders inside it, as in `on behalf of Bob: reveal Red AS`."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple, Self

from dealer.language.clause import Clause
from dealer.language.command import Command, Order, Unreadable, inner_command
from dealer.language.cursor import Cursor
from dealer.language.tokens import Gap, excerpt, words
from rules.errors import Refusal

_MOST_INSIDE = 10
_JOINTS = ("and then", "and", "then", ";", ".")


class Wrapping(Order, frozen=True):
    """An order that says when, or for whom, the moves after it are made.

    It takes the moves in the rest of its line or, if it ends the line, those listed under it.
    """

    cue: ClassVar[str]  # a word that each of its headings has

    commands: tuple[Command, ...]

    @classmethod
    def heading(cls, cursor: Cursor, opener: str) -> Self | None:
        """Read what comes before the moves. The order that it returns has none yet."""
        raise NotImplementedError

    def whose(self, writer: int | None) -> int | None:
        """The player as whose words the moves are read."""
        return writer

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        start, writer = cursor.at - len(words(opener)), cursor.sender
        if not (order := cls.heading(cursor, opener)):
            return None
        cursor.take(":", "-", "–", "—")
        cursor.sender = order.whose(writer)
        try:
            moves = cls._moves(cursor)
        except Refusal as fault:
            # The rest of the paragraph goes with it, so that no move is read without its heading.
            while cursor.peek().gap < Gap.PARAGRAPH and cursor.peek().word:
                cursor.at += 1
            return Unreadable(excerpt(cursor.tokens[start : cursor.at]), str(fault))
        finally:
            cursor.sender = writer
        return order.but(commands=moves) if moves else None

    def around(self, moves: Sequence[Command]) -> Self | None:
        """The order with these moves inside it, if they can all be."""
        inside: list[Command] = []
        for move in moves:
            if isinstance(move, Wrapping) and move.but(commands=()) == self:
                inside += move.commands
            else:
                inside.append(move)
        return self.but(commands=tuple(inside)) if all(map(self._can_hold, inside)) else None

    @property
    def orders(self) -> list[Order]:
        return [each for each in self.commands if isinstance(each, Order)]

    @classmethod
    def _can_hold(cls, move: Command) -> bool:
        return isinstance(move, Order) and move.can_be_wrapped and not isinstance(move, cls)

    @classmethod
    def _moves(cls, cursor: Cursor) -> tuple[Command, ...]:
        is_list, end = cursor.peek().gap >= Gap.LINE, cursor.at
        moves: list[Command] = []
        while cursor.peek().word and (move := inner_command(cursor)):
            if isinstance(move, Unreadable):
                raise Refusal(move.fault)
            if not cls._can_hold(move):
                if moves:
                    break
                raise Refusal("Only a move in a game can follow that.")
            if len(moves) == _MOST_INSIDE:
                raise Refusal(f"Give at most {_MOST_INSIDE} moves at once.")
            moves.append(move)
            end, joint = cursor.at, cursor.take_near(*_JOINTS)
            if cursor.peek().gap >= Gap.LINE and not is_list and joint in (None, "."):
                break
        cursor.at = end
        return tuple(moves)


class Heading(NamedTuple):
    """Words such as "on behalf of Bob", and the place in their clause at which they begin."""

    place: int
    order: Wrapping


def headings(clause: Clause) -> Iterator[Heading]:
    """Each heading of a wrapping order in a clause, whether or not a move follows it."""
    for kind in Wrapping.__subclasses__():
        end = 0  # of the last heading, since "next nweek" is also a part of "at next nweek"
        for place, term in enumerate(clause.terms) if kind.cue in clause.words else ():
            cursor = clause.cursor_at(place)
            opener = cursor.take(*kind.openers) if term.at >= end else None
            if opener and (order := kind.heading(cursor, opener)):
                end = cursor.at
                yield Heading(place, order)
