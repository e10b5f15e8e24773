"""The limits of a run, and the most that a script can do towards them, whoever holds which card.

It is worked out from the text alone. Its count of steps must never be below the interpreter's.
"""

import ast
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from rules.games.pooker.scoring import Scoring, games
from rules.games.scripts import syntax
from rules.games.scripts.settings import COMMANDS, MOST_TYPED
from rules.games.scripts.statements import Checked
from rules.games.scripts.syntax import LARGEST, calls, comparisons, items_of, name_of, player_in
from rules.games.scripts.tracing import MOST_PASSES, Loop, Trace

MOST_STEPS = 2_000_000
MOST_EVENTS = 5000
LONGEST_TEXT = 10_000  # characters
CHARACTERS_TO_A_STEP = 100
STEPS_TO_A_LOT = 4
_STEPS_TO_WRITE = LONGEST_TEXT // CHARACTERS_TO_A_STEP


def steps_to_score(game: Scoring) -> int:
    """The charge for a `score`. It is flat, since the real work hangs on the cards."""
    return 1000 + 100 * len(game.ways)


class Size(NamedTuple):
    """How large a value can be."""

    low: int = -LARGEST  # of a number, or of each in a list
    high: int = LARGEST
    length: int = 1
    whose: Loop | None = None  # It is at most the cards of this loop's player, or their number.
    is_each: bool = False  # It is a list with no player in it twice.
    loop: Loop | None = None  # It is the present player of this loop over such a list.

    def __or__(self, other: "Size") -> "Size":
        if not self.length or not other.length:
            return self if self.length else other
        low, high = min(self.low, other.low), max(self.high, other.high)
        whose = self.whose if self.whose is other.whose else None
        loop = self.loop if self.loop is other.loop else None
        is_each = self.is_each and other.is_each
        return Size(low, high, max(self.length, other.length), whose, is_each, loop)


_EMPTY, _TEST = Size(0, 0, 0), Size(0, 1)
# How often a statement is reached: in all (None), and for any one player of a loop over players.
Rounds = dict[Loop | None, int]


class Bounds(Trace[Size]):
    """The most that one run can do, with so many players, and so many cards in a hand or a pile."""

    def __init__(self, checked: Checked, players: int, held: int) -> None:
        self.players, self.held, self.deck = players, held, len(checked.ruleset.deck.cards)
        self._sources = {checked.sort_of(it.args[1]) for it in calls(checked.script.body, "move")}
        self._added: dict[str, dict[ast.AST, Size]] = {}  # to a name, by each += in a loop
        super().__init__(checked)
        if self.has_grown:
            self._spend(LARGEST)
            self.dealt = self.scores = LARGEST

    def begin(self) -> None:
        self.steps = self.scores = self._asked_for = 0
        self.events = self.players + 10  # those that say which rule is at work
        self.fails_at = 0  # the line by which it may have met a limit, if it may
        self.dealt = 0  # to any one place
        self._rounds: Rounds = {None: 1}
        sizes = {
            "number": Size(0, MOST_TYPED) if self.checked.event in COMMANDS else Size(),
            "my cards": Size(length=LARGEST if self.checked.event == "timer" else self.held),
            "players": Size(length=8, is_each=True),
        }
        self.names = {name: sizes.get(kind, Size()) for name, kind in self.checked.given.items()}

    def block(self, body: list[ast.stmt]) -> None:
        self._spend(self._rounds[None] * len(body))
        super().block(body)

    def value(self, node: ast.expr) -> Size:
        self._spend(self._rounds[None])
        self.values[node] = size = self._measured(node)
        return self._counted(size) if node in self.checked.as_cards else size

    def assign(self, target: ast.expr, sign: ast.operator | None, node: ast.expr) -> None:
        """What a loop adds to a name is counted once for the whole run, and not round by round."""
        rounds, name = self._rounds[None], name_of(target)
        if name and not sign and isinstance(node, ast.BinOp) and name_of(node.left) == name:
            self._spend(rounds)
            target, sign, node = node.left, node.op, node.right
        if not name:
            self._all([target, node])
            cells = self.players if isinstance(target, ast.Attribute) else rounds
            self._spend(0, events=min(rounds, cells))
        elif not sign:
            self.names[name] = self.value(node)
        elif rounds <= 1 or not isinstance(sign, ast.Add):
            self.names[name] = self._arithmetic(target, sign, node)
        else:
            self._arithmetic(target, sign, node)
            size, added = self.values[node], self._added.setdefault(name, {})
            if self.checked.kinds[target].is_list:
                rounds_each = [self._rounds.get(self.values[it].loop) for it in items_of(node)]
                size = Size(*size[:2], min(self._times(size), LARGEST), is_each=rounds_each == [1])
            else:
                size = _between(0, size.low * rounds, size.high * rounds)
            was = added.get(node, _EMPTY)
            added[node] = self.carried(was, size)
            self.has_grown |= added[node] != was

    @contextmanager
    def under(self, test: ast.expr, *, holds: bool) -> Iterator[None]:
        if holds:
            self._learn_from(test)
        yield

    @contextmanager
    def inside(self, loop: Loop) -> Iterator[None]:
        outer, items = self._rounds, self._counted(self.values[loop.iter])
        self._rounds = _within(outer, loop, items)
        self.names[name_of(loop.target)] = Size(*items[:2], loop=loop if items.is_each else None)
        yield
        self._rounds = outer

    def carried(self, was: Size, last: Size) -> Size:
        """What still grows after a few passes is taken to have no end."""
        both = was | last._replace(whose=None, loop=None)
        if self.passes < MOST_PASSES // 2:
            return both
        return both._replace(
            low=both.low if both.low == was.low else -LARGEST,
            high=both.high if both.high == was.high else LARGEST,
            length=both.length if both.length == was.length else LARGEST,
        )

    def _spend(self, steps: int, events: int = 0) -> None:
        self.steps, self.events = self.steps + steps, self.events + events
        if self.steps > MOST_STEPS or self.events > MOST_EVENTS:
            self.fails_at = self.fails_at or self.line

    def _times(self, size: Size) -> int:
        return _times(self._rounds, size)

    def _counted(self, size: Size, steps_each: int = 1) -> Size:
        self._spend(steps_each * self._times(size))
        return size

    def _all(self, nodes: Iterable[ast.expr]) -> Size:
        return reduce(or_, map(self.value, nodes), _EMPTY)

    def _learn_from(self, test: ast.expr) -> None:
        """Narrow a name by a test that has been passed, such as `n <= 5` or `len(cards) == 3`."""
        for left, sign, right in comparisons(test):
            if isinstance(sign, ast.Lt | ast.LtE | ast.Eq | ast.In):
                self._limit(left, self.values[right].high - isinstance(sign, ast.Lt))
            if isinstance(sign, ast.Gt | ast.GtE | ast.Eq):
                self._limit(right, self.values[left].high - isinstance(sign, ast.Gt))

    def _limit(self, node: ast.expr, most: int) -> None:
        size = self.values[node]
        match node:
            case ast.Name(name) if name in self.names and self.checked.kinds[node] == syntax.NUMBER:
                self.names[name] = _between(min(size.low, most), min(size.high, most))
            case ast.Call(ast.Name("len"), [ast.Name(name) as items]) if name in self.names:
                self.names[name] = _cut(self.values[items], max(most, 1))

    def _measured(self, node: ast.expr) -> Size:  # noqa: C901 - one case for each kind
        match node:
            case ast.Constant(int(number)):
                return Size(number, number)
            case ast.Name("players"):
                return self._counted(Size(length=self.players, is_each=True))
            case ast.Name("pool") if node in self.checked.kinds:  # and not as an end of a move
                return self._counted(Size(length=self.deck))
            case ast.Name(name) if name in self.names:
                size = self.names[name]
                for added in self._added.get(name, {}).values():
                    size = _sum(size, added, is_list=self.checked.kinds[node].is_list)
                return size
            case ast.Attribute():
                return self._attribute(node)
            case ast.Subscript():
                return self._subscript(node)
            case ast.BinOp(left, sign, right):
                return self._arithmetic(left, sign, right)
            case ast.UnaryOp(sign, operand):
                low, high, *_ = self.value(operand)
                return _TEST if isinstance(sign, ast.Not) else _between(low, high, -low, -high)
            case ast.BoolOp(_, parts):
                return self._all(parts)
            case ast.IfExp(test, first, second):
                self.value(test)
                return self._all([first, second])
            case ast.Compare(first, _, others):
                self._all([first, *others])
                for each in (first, *others, *others[:-1]):
                    self._counted(self.values[each], self.checked.kinds[each].is_list)
                return _TEST
            case ast.List(items) | ast.Tuple(items):
                return Size(*self._all(items)[:2], len(items))
            case ast.ListComp(item, parts) | ast.GeneratorExp(item, parts):
                return self._comprehension(item, parts)
            case ast.JoinedStr(parts):
                self._spend(self._rounds[None] * _STEPS_TO_WRITE)
                for part in (it.value for it in parts if isinstance(it, ast.FormattedValue)):
                    self._spend(
                        self._rounds[None] * _STEPS_TO_WRITE + self._times(self.value(part))
                    )
            case ast.Call():
                return self._call(node, name_of(node.func))
        return Size()

    def _attribute(self, node: ast.Attribute) -> Size:
        loop = self.value(node.value).loop
        if self.checked.kinds.get(node) == syntax.CARDS:
            whose = loop if loop and _keeps_hands_apart(loop) else None
            return self._counted(Size(length=self.held, whose=whose))
        most = {"number": 13, "room": self.checked.ruleset.hand_limit}.get(node.attr)
        return Size(0, most) if most and node not in self.checked.stores else Size()

    def _subscript(self, node: ast.Subscript) -> Size:
        whole, place = self.value(node.value), node.slice
        if not isinstance(place, ast.Slice):
            self.value(place)
            if self.checked.kinds[node] == syntax.UNKNOWN:  # No value stands for nothing here.
                self._spend(LARGEST)
            return _between(0, whole.low, whole.high)
        self._all(filter(None, (place.lower, place.upper, place.step)))
        if place.upper and not place.step and (end := self.values[place.upper]).low >= 0:
            whole = _cut(whole, end.high)
        return self._counted(whole)

    def _arithmetic(self, left: ast.expr, sign: ast.operator, right: ast.expr) -> Size:
        first, second, kind = self.value(left), self.value(right), self.checked.kinds[left]
        if kind.is_list or kind == syntax.CARD:
            return self._counted(_sum(first, second, is_list=True))
        match sign:
            case ast.Add():
                self._spend(self._rounds[None] * _STEPS_TO_WRITE * (kind in syntax.TEXTS))
                return _sum(first, second, is_list=False)
            case ast.Sub():
                return _between(first.low - second.high, first.high - second.low)
            case ast.Mult():
                return _between(*(one * other for one in first[:2] for other in second[:2]))
            case ast.Mod():
                return _between(0, second.low, second.high)
        if second.low > 0:
            return _between(*(one // other for one in first[:2] for other in second[:2]))
        return Size()

    def _comprehension(self, item: ast.expr, parts: list[ast.comprehension]) -> Size:
        made = self.made_by(item, parts)
        rounds: Rounds = {None: 1}
        for part in parts:
            rounds = _within(rounds, part, self.values[part.iter])
        is_each = len(parts) == 1 and made.loop is parts[0]
        whose = self.values[parts[0].iter].whose
        return Size(made.low, made.high, min(rounds[None], LARGEST), whose, is_each)

    def _call(self, node: ast.Call, name: str) -> Size:  # noqa: C901 - one case for each kind
        sizes = [*map(self.value, (*node.args, *(each.value for each in node.keywords)))]
        first, rounds = sizes[0], self._rounds[None]
        if name not in ("len", "require"):
            self._spend(sum(map(self._times, sizes)))
        match name:
            case "len":
                return Size(0, first.length, whose=first.whose)
            case "min" | "max" if sizes[1:]:
                choose = min if name == "min" else max
                return Size(choose(it.low for it in sizes), choose(it.high for it in sizes))
            case "min" | "max":
                return _between(0, first.low, first.high)
            case "sum":
                return _between(0, first.low * first.length, first.high * first.length)
            case "range":
                start, stop = sizes[:2] if sizes[1:] else (Size(0, 0), first)
                low, high, *_ = start | stop
                span = high - low if sizes[2:] else stop.high - start.low
                whose = stop.whose if start.low >= 0 and not sizes[2:] else None
                return self._counted(Size(low, high, max(span, 0), whose))
            case "only" | "sorted":
                return first
            case "pick":
                return _cut(self._counted(first, STEPS_TO_A_LOT), max(sizes[1].high, 0))
            case "deal":
                return self._deal(node.args[0], min(max(sizes[1].high, 0), self.deck))
            case "score":
                self.scores += rounds
                self._spend(rounds * max(map(steps_to_score, games(self.checked.ruleset).values())))
            case "require":
                self._learn_from(node.args[0])
            case "tell":
                self._spend(rounds * _STEPS_TO_WRITE, events=self._times(first))
            case "pay" | "later":
                self._spend(0, events=rounds * (3 if name == "pay" else 1))
            case "move":
                # No card comes twice to a sort of place that none leaves. A hand can overflow.
                is_final = self.checked.sort_of(node.args[2]) not in (*self._sources, "hand")
                self._spend(0, events=min(rounds, self.deck) if is_final else 2 * rounds)
        return Size()

    def _deal(self, to: ast.expr, count: int) -> Size:
        rounds = self._rounds[None]
        charged = min(rounds * count, self.deck - self._asked_for)
        self._asked_for += charged
        self._spend(self.deck * (rounds + STEPS_TO_A_LOT * charged), events=rounds)
        self.dealt += count * self._rounds.get(self.values[player_in(to)].loop, rounds)
        return Size(length=count)


@lru_cache(maxsize=256)
def bounds_of(checked: Checked, players: int) -> Bounds:
    """The bounds of a script, if any hand may hold every card."""
    return Bounds(checked, players, held=len(checked.ruleset.deck.cards))


def _keeps_hands_apart(loop: Loop) -> bool:
    """Whether a loop passes no card on to a player. All hands together then hold one deck."""
    ends = (map(name_of, map(player_in, it.args[1:])) for it in calls([loop], "move"))
    return all(to in ("pool", "game") or (to and to == source) for source, to in ends)


def _times(rounds: Rounds, size: Size) -> int:
    """How many items a list has, over all the rounds in which it is worked out."""
    whose = size.whose if size.whose in rounds and size.length > 1 else None
    return min(rounds[whose], rounds[None]) * size.length


def _within(rounds: Rounds, loop: Loop, items: Size) -> Rounds:
    """The rounds of the body of a loop over these items."""
    inner = {key: times * items.length for key, times in rounds.items()}
    return inner | {None: _times(rounds, items)} | ({loop: rounds[None]} if items.is_each else {})


def _between(*numbers: int) -> Size:
    low, high = (max(-LARGEST, min(end, LARGEST)) for end in (min(numbers), max(numbers)))
    return Size(low, high)


def _cut(items: Size, length: int) -> Size:
    """A list that is cut short. Of a player's cards, that says more only if few are left."""
    longest = 5 if items.whose else LARGEST
    return (
        items if length >= min(items.length, longest) else items._replace(length=length, whose=None)
    )


def _sum(first: Size, second: Size, *, is_list: bool) -> Size:
    if not is_list:
        return _between(first.low + second.low, first.high + second.high)
    length = min(first.length + second.length, LARGEST)
    is_each = (first | second).is_each and not (first.length and second.length)
    return (first | second)._replace(length=length, is_each=is_each)
