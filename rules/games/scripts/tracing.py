"""Traces what can be known of a script's values without running it, down all its ways at once."""

import ast
from contextlib import AbstractContextManager, ExitStack
from typing import Generic, Protocol, Self, TypeVar

from rules.games.scripts.statements import Checked

MOST_PASSES = 8

Loop = ast.For | ast.comprehension


class Knowledge(Protocol):
    """What is known of a value. `first | second` is what holds whichever of the two it is."""

    def __or__(self, other: Self) -> Self: ...


K = TypeVar("K", bound=Knowledge)


class Trace(Generic[K]):
    """Passes over a script until no loop carries anything new into its next round."""

    def __init__(self, checked: Checked) -> None:
        self.checked, self.line = checked, 0
        self.names: dict[str, K] = {}
        self.values: dict[ast.AST, K] = {}  # of each expression
        self._carried: dict[ast.AST, dict[str, K]] = {}
        self.passes, self.has_grown, self.work = 0, True, 0
        while self.has_grown and self.passes < MOST_PASSES:
            self.passes, self.has_grown = self.passes + 1, False
            self.work += checked.script.size
            self.begin()
            self.block(checked.script.body)

    def begin(self) -> None:
        """Start a pass."""
        raise NotImplementedError

    def value(self, node: ast.expr) -> K:
        """What is known of an expression."""
        raise NotImplementedError

    def assign(self, target: ast.expr, sign: ast.operator | None, node: ast.expr) -> None:
        """Set a name or a counter, as by = or +=."""
        raise NotImplementedError

    def under(self, test: ast.expr, *, holds: bool) -> AbstractContextManager[None]:
        """Inside one branch of a test whose value has been traced."""
        raise NotImplementedError

    def inside(self, loop: Loop) -> AbstractContextManager[None]:
        """Inside a loop whose list has been traced, with its name set."""
        raise NotImplementedError

    def carried(self, was: K, last: K) -> K:
        """What is known of a name as a round begins, given what it was as the last one ended."""
        raise NotImplementedError

    def block(self, body: list[ast.stmt]) -> None:
        for node in body:
            self.line = node.lineno
            match node:
                case ast.Assign([target], value):
                    self.assign(target, None, value)
                case ast.AugAssign(target, sign, value):
                    self.assign(target, sign, value)
                case ast.If():
                    self._branches(node)
                case ast.For():
                    self._loop(node)
                case ast.Expr(value):
                    self.value(value)

    def made_by(self, item: ast.expr, parts: list[ast.comprehension]) -> K:
        """What is known of each item of a comprehension."""
        if not parts:
            return self.value(item)
        outer = dict(self.names)
        self.value(parts[0].iter)
        with self.inside(parts[0]), ExitStack() as tests:
            for test in parts[0].ifs:
                self.value(test)
                tests.enter_context(self.under(test, holds=True))
            made = self.made_by(item, parts[1:])
        self.names = outer
        return made

    def _branches(self, node: ast.If) -> None:
        self.value(node.test)
        before = dict(self.names)
        with self.under(node.test, holds=True):
            self.block(node.body)
        after_first, self.names = self.names, before
        with self.under(node.test, holds=False):
            self.block(node.orelse)
        self._merge(after_first)

    def _loop(self, node: ast.For) -> None:
        carried = self._carried.setdefault(node, {})
        self.value(node.iter)
        self._merge(carried)
        before = dict(self.names)
        with self.inside(node):
            self.block(node.body)
            for name, was in before.items():
                if self.names[name] != was != (now := self.carried(was, self.names[name])):
                    carried[name], self.has_grown = now, True
        self.names = before
        self._merge(carried)

    def _merge(self, other: dict[str, K]) -> None:
        self.work += len(other) // 8
        for name, known in other.items():
            if self.names.setdefault(name, known) is not known:
                self.names[name] |= known
