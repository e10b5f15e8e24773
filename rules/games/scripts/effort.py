"""A guess at the steps that a script takes in a game of the usual size."""

import ast
from collections.abc import Iterable

from rules.games.scripts.evaluating import STEPS_TO_SCORE
from rules.games.scripts.syntax import LARGEST, name_of

_USUAL = 25  # players in a game, cards in a hand or a pile, and the value of a counter


def usual_steps(body: list[ast.stmt], deck: int) -> int:
    """About how many steps a run takes if it goes down every branch. `deck` counts all cards."""
    guess = _Guess(deck)
    guess.block(body)
    return guess.steps


class _Guess:
    """Follows the size of each value: a number's own, or a list's length."""

    def __init__(self, deck: int) -> None:
        self.deck, self.sizes = deck, {"pool": deck}
        self.steps, self.rounds = 0, 1

    def block(self, body: list[ast.stmt]) -> None:
        for node in body:
            match node:
                case ast.Assign([target], value):
                    self._set(target, self.size(value))
                case ast.AugAssign(target, _, value):
                    self._set(target, self.size(target) + self.size(value) * self.rounds)
                case ast.If(test, first, second):
                    self.size(test)
                    self.block(first + second)
                case ast.For(_, items, inner):
                    outer = self.rounds
                    self.rounds *= max(self.size(items), 1)
                    self.block(inner)
                    self.rounds = outer
                case ast.Expr(value):
                    self.size(value)

    def size(self, node: ast.AST) -> int:
        """The size of an expression's value. Its steps are counted on the way."""
        self.steps += self.rounds
        match node:
            case ast.Constant(number):
                return number if isinstance(number, int) else 1
            case ast.Name(name):
                return self._listing(self.deck) if name == "pool" else self.sizes.get(name, _USUAL)
            case ast.List(items) | ast.Tuple(items):
                return len(self._sizes(items))
            case ast.BinOp(left, op, right):
                first, second = self.size(left), self.size(right)
                return min(first * second if isinstance(op, ast.Mult) else first + second, LARGEST)
            case ast.ListComp(item, parts) | ast.GeneratorExp(item, parts):
                return self._comprehension(item, parts)
            case ast.Call():
                return self._call(name_of(node.func), max(self._sizes(node.args), default=1))
            case ast.Attribute(_, "hand"):
                return self._listing(_USUAL)
        inner = (each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr))
        return max([_USUAL, *self._sizes(inner)])

    def _sizes(self, nodes: Iterable[ast.AST]) -> list[int]:
        return [*map(self.size, nodes)]

    def _comprehension(self, item: ast.expr, parts: list[ast.comprehension]) -> int:
        outer = self.rounds
        for part in parts:
            self.rounds *= max(self.size(part.iter), 1)
            self._sizes(part.ifs)
        self.size(item)
        length, self.rounds = self.rounds // outer, outer
        return length

    def _call(self, name: str, largest: int) -> int:
        if name in ("deal", "score"):
            self._listing(self.deck if name == "deal" else STEPS_TO_SCORE)
        goes_through = name in ("range", "only", "pick", "move", "sum", "any", "all", "sorted")
        return self._listing(largest) if goes_through else largest

    def _listing(self, length: int) -> int:
        self.steps += self.rounds * length
        return length

    def _set(self, target: ast.expr, size: int) -> None:
        if name := name_of(target):
            self.sizes[name] = max(size, self.sizes.get(name, 0))
