"""Reading the parts of a command at a table: guests, a pile, a card and a play."""

from itertools import takewhile

from dealer.language.cursor import Cursor
from dealer.language.tokens import Gap, excerpt
from rules.errors import Refusal
from rules.games.attack_poker.table import Pile, Play
from rules.model.cards import Card, Face

PLAYS = ("discard", "cover", "hit", "steal")
STARTING = tuple(
    f"{verb} {game}"
    for verb in ("start", "begin", "open", "play")
    for game in ("a game of attack poker", "an attack poker game", "a new game of attack poker")
)
_MOST_GUESTS_READ = 10
_SHORT = ("a short game", "a short table", "short game", "short table", "short")


def guests(cursor: Cursor) -> tuple[tuple[int, ...], int]:
    """The players who are invited, and the number of robots."""
    cursor.take("with", "against")
    invited: list[int] = []
    robots = _robots(cursor)
    if not robots:
        invited.append(cursor.player())
    while cursor.peek().gap < Gap.PARAGRAPH and len(invited) < _MOST_GUESTS_READ:
        start, token = cursor.at, cursor.peek()
        joined = cursor.take("and", "&") or token.comma
        if more := _robots(cursor):
            robots += more
            continue
        is_named = joined and not cursor.sees("please", "always", "attack", *_SHORT)
        guest = cursor.player() if is_named else cursor.maybe_player()
        if not guest or (guest == cursor.sender and not joined):  # E is signing off.
            cursor.at = start
            break
        invited.append(guest)
    return tuple(invited), robots


def short(cursor: Cursor) -> bool:
    """Whether the table is asked to be short. "Short" may also be a guest, or a signature."""
    return not cursor.foresee(cursor.maybe_player) and bool(cursor.take_near(*_SHORT))


def always_draw(cursor: Cursor) -> bool:
    """Whether the line goes on with a standing order: "and always draw"."""
    if not _goes_on(cursor, None, "always draw"):
        return False
    standing_source(cursor)
    return True


def standing_source(cursor: Cursor) -> None:
    """The rest of a standing order, which can name only the pile."""
    if source(cursor, plain=False) != "pile":
        raise Refusal("A standing order can only be to draw from the pile.")


def table_size(cursor: Cursor) -> int:
    """The number of players in "for 3" or "for three players". It is two if none is given."""
    cursor.take_near("a table", "table")
    if not cursor.take_near("for"):
        return 2
    if (size := cursor.quantity()) is None:
        raise cursor.expected("a number of players")
    cursor.take_near("players")
    return size


def source(cursor: Cursor, plain: bool) -> Pile:
    """The pile that is drawn from. `plain` is for a command that lacks the word "attack"."""
    if plain and cursor.peek().gap == Gap.LINE and cursor.take("discard"):
        raise Refusal('Is that one move or two? Write "draw discard", or "draw pile" alone.')
    cursor.take_near("a card")
    cursor.take_near("from the", "from", "the")
    if cursor.take_near("discard pile", "discards", "discard"):
        return "discard"
    cursor.take_near("draw pile", "pile", "deck")
    return "pile"


def play(cursor: Cursor, verb: str, table: int | None) -> Play:
    """What is done with the drawn card. A second play on its line spoils the whole line."""
    if verb == "discard":
        cursor.take_near("it")
        chosen = Play("discard")
    else:
        chosen = Play("cover", face(cursor)) if verb == "cover" else _attack(cursor, verb)
    if second := next_play(cursor, table):
        first = "cover" if chosen.own else "hit" if verb == "hit" else "discard"
        raise Refusal(f'A turn has one play, and this has both "{first}" and "{second}".')
    return chosen


def next_play(cursor: Cursor, table: int | None) -> str | None:
    """The verb of the play with which the line goes on, if it does."""
    return _goes_on(cursor, table, *PLAYS)


def whole_line(cursor: Cursor) -> str:
    """Pass over the rest of the line, and return all of it."""
    start = cursor.at - 1
    while start and cursor.tokens[start].gap < Gap.LINE:
        start -= 1
    cursor.at += len([*takewhile(lambda token: token.gap < Gap.LINE, cursor.rest())])
    return excerpt(cursor.tokens[start : cursor.at])


def _goes_on(cursor: Cursor, table: int | None, *verbs: str) -> str | None:
    """The verb with which the line goes on at the same table, if it is one of these."""
    start = cursor.at
    if cursor.take(";", ".") == ";" or cursor.peek().gap < Gap.LINE or cursor.sees("and", "then"):
        cursor.take("and then", "and", "then")
        cursor.take("i")
        is_elsewhere = cursor.take("attack") and cursor.number() not in (None, table)
        if not is_elsewhere and (verb := cursor.take(*verbs)):
            return verb
    cursor.at = start
    return None


def _attack(cursor: Cursor, verb: str) -> Play:
    """A hit or a steal. It has no victim if only the card was named."""
    victim = _victim(cursor)
    cursor.take("'s", "'")
    target = face(cursor)
    if verb == "hit":
        return Play("hit", None, victim, target)
    cursor.take("and then", "and", "then")
    if cursor.take("discard it", "discard"):
        return Play("steal", None, victim, target)
    if not cursor.take("cover"):
        raise cursor.expected('"and cover" with a card of yours, or "and discard"')
    return Play("steal", face(cursor), victim, target)


def face(cursor: Cursor) -> Face:
    """A card of a table's own pack, which has no Back."""
    found = cursor.maybe_card()
    if not found or isinstance(found, Card):
        raise cursor.expected("a card with no Back", " At a table they are written like 10H.")
    return found


def _victim(cursor: Cursor) -> int | None:
    """The player or robot who is named next. Robots are numbered down from -1."""
    start = cursor.at
    if cursor.take("robot") and (number := cursor.number()) and cursor.sees("'"):
        return -number
    cursor.at = start
    if player := cursor.maybe_player():
        return player
    if cursor.take("the robot", "robot"):
        return -1
    return None if cursor.peek_card() else cursor.player()


def _robots(cursor: Cursor) -> int:
    """The count in "robot", "a robot" or "2 robots", or else 0. A player may be called Robot."""
    start = cursor.at
    if not cursor.maybe_player():
        count = cursor.quantity() or 1
        cursor.take("a", "the")
        if cursor.take("robots", "robot"):
            return count
    cursor.at = start
    return 0
