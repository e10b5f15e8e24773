"""Checks a script's statements: what they set, their effects, and the order of chance."""

import ast

from rules.games.scripts import kinds
from rules.games.scripts.expressions import EFFECTS, Expressions, misused
from rules.games.scripts.kinds import CARDS, NUMBER, PLAYER, TEXT, Kind
from rules.games.scripts.settings import COMMANDS, Rule, rules
from rules.games.scripts.syntax import ScriptError, name_of, parse
from rules.model.belongings import CounterRules, PileRules
from rules.model.ruleset import Ruleset

MOST_WORK = 50_000  # expressions looked at, since a loop inside a loop is looked at again and again


class Work:
    """The count of expressions that one check of a script has looked at."""

    def __init__(self) -> None:
        self.count = 0

    def add(self, node: ast.AST) -> None:
        """Count one more, and refuse the script if that is too many."""
        self.count += 1
        if self.count > MOST_WORK:
            raise ScriptError(node, "It is too intricate to check. Use fewer loops inside loops.")


def check(rule: Rule, event: str, ruleset: Ruleset) -> None:
    """Raise a ScriptError unless a rule's script makes sense at this event."""
    _Statements(ruleset, rule, event).block(parse(rule.do).body)


class _Statements(Expressions):
    def __init__(self, ruleset: Ruleset, rule: Rule, event: str) -> None:
        given = {name: kinds.OF_ARGUMENTS[kind] for name, kind in rule.names(event).items()}
        super().__init__(ruleset, given)
        self.event = event
        self.has_drawn = False  # on some way to here
        self.work = Work()

    def block(self, body: list[ast.stmt]) -> None:
        for statement in body:
            self._statement(statement)

    def kind(self, node: ast.expr) -> Kind:
        self.work.add(node)
        return super().kind(node)

    def bind(self, target: ast.expr, kind: Kind) -> None:
        if (name := name_of(target)) in (*kinds.RESERVED, "me"):
            raise ScriptError(target, f"{name} cannot be set. Choose a name of your own.")
        super().bind(target, kind)

    def call(self, node: ast.Call) -> Kind:
        name = name_of(node.func)
        if name in ("pick", "deal"):
            self._check_may_act(node)
        kind = self._deal(node) if name == "deal" else super().call(node)
        self.has_drawn = self.has_drawn or name in ("pick", "deal")
        return kind

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign([ast.Name() as target], value):
                self._set_name(target, self.kind(value))
            case ast.AugAssign(ast.Name() as target, op, value):
                self._set_name(target, self.arithmetic(self.kind(target), target, op, value))
            case ast.Assign([target], value) | ast.AugAssign(target, _, value):
                self._set_counter(target, value)
            case ast.If():
                self._branches(node)
            case ast.For():
                self._loop(node)
            case ast.Expr(ast.Call() as call) if name_of(call.func) in EFFECTS:
                self._effect(call, name_of(call.func))
            case ast.Expr(value):
                self.kind(value)
                raise ScriptError(node, "This line does nothing. Set a name to it, or delete it.")

    def _set_name(self, target: ast.Name, kind: Kind) -> None:
        if not (both := kinds.joined(self.names.get(target.id, kind), kind)):
            was = self.names[target.id]
            raise ScriptError(target, f"{target.id} is {was}, and cannot become {kind}.")
        self.bind(target, both)

    def _set_counter(self, target: ast.expr, value: ast.expr) -> None:
        self.kind(target)
        named = target.value if isinstance(target, ast.Subscript) else target
        if not isinstance(self.belonging(named), CounterRules):
            cure = "Points change by pay, and cards by move and deal."
            raise ScriptError(
                target, f"Only counters and the script's own names can be set. {cure}"
            )
        self._check_may_act(target)
        self.expect(value, NUMBER)

    def _branches(self, node: ast.If) -> None:
        self.kind(node.test)
        before, had_drawn = dict(self.names), self.has_drawn
        self.block(node.body)
        first, first_drew = self.names, self.has_drawn
        self.names, self.has_drawn = before, had_drawn
        self.block(node.orelse)
        both = {
            name: kinds.joined(first[name], it) for name, it in self.names.items() if name in first
        }
        self.names = {name: kind for name, kind in both.items() if kind}
        self.has_drawn = self.has_drawn or first_drew

    def _loop(self, node: ast.For) -> None:
        item = kinds.as_list(self.kind(node.iter), node.iter).item
        settled = None
        while settled != (self.names, self.has_drawn):  # A later round may know a list's kind.
            settled = dict(self.names), self.has_drawn
            assert isinstance(node.target, ast.Name)
            self._set_name(node.target, item)
            self.block(node.body)
            # It may run no times, so what it alone sets is not set afterwards.
            self.names = {name: self.names[name] for name in settled[0]}

    def _effect(self, node: ast.Call, name: str) -> None:  # noqa: C901 - one case for each kind
        if name != "require":
            self._check_may_act(node)
        match name, node.args:
            case "later", [hours, timer]:
                self.expect(hours, NUMBER)
                self._later(node, timer)
            case "deal", _:
                self.call(node)
            case _ if node.keywords:
                raise misused(node, name)
            case "require", [test, *words] if len(words) < 2:
                self.kind(test)
                for each in words:
                    self.expect(each, TEXT)
                self._check_may_refuse(node)
            case "move", [cards, source, to]:
                self.expect(cards, CARDS)
                self._place(source)
                self._place(to)
            case "pay", [payer, payee, amount]:
                for end in (each for each in (payer, payee) if name_of(each) != "bank"):
                    self.expect(end, PLAYER)
                self.expect(amount, NUMBER)
                if self.event == "move" and name_of(payer) == "me":
                    self._check_may_refuse(node)
            case "tell", [to, words]:
                if name_of(to) != "forum" and self.kind(to).item not in (PLAYER, kinds.UNKNOWN):
                    raise kinds.mismatch(to, self.kind(to), "a player, or the forum,")
                self.expect(words, TEXT)
            case _:
                raise misused(node, name)

    def _deal(self, node: ast.Call) -> Kind:
        if len(node.args) < 2 or node.keywords or name_of(node.args[0]) == "pool":
            raise misused(node, "deal")
        self._place(node.args[0])
        self.expect(node.args[1], NUMBER)
        self.labels(node.args[2:])
        return CARDS

    def _later(self, node: ast.Call, written: ast.expr) -> None:
        timers = {name: rule for name, rule in rules(self.ruleset).items() if "timer" in rule.on}
        name = self.check_known(written, list(timers), 'rule with on = "timer"')
        wanted = timers[name].args
        if sorted(each.arg or "" for each in node.keywords) != sorted(wanted):
            listed = ", ".join(f"{each}=…" for each in wanted) or "no arguments"
            raise ScriptError(node, f'The timer "{name}" takes {listed}.')
        for each in node.keywords:
            self.expect(each.value, kinds.OF_ARGUMENTS[wanted[each.arg or ""]])

    def _place(self, node: ast.expr) -> None:
        """Check an end of a move: a player or eir hand, a pile, or the pool."""
        if name_of(node) == "pool" or isinstance(self.belonging(node), PileRules):
            return
        player = node.value if isinstance(node, ast.Attribute) and node.attr == "hand" else node
        if not kinds.joined(found := self.kind(player), PLAYER):
            raise kinds.mismatch(node, found, "a player, a pile or pool")

    def _check_may_act(self, node: ast.expr) -> None:
        if self.event.startswith("before"):
            raise ScriptError(node, f'A rule on "{self.event}" can only forbid, with require.')

    def _check_may_refuse(self, node: ast.Call) -> None:
        if self.event not in COMMANDS and not self.event.startswith("before"):
            raise ScriptError(node, f'Nothing can be refused on "{self.event}". Use if instead.')
        if self.has_drawn:
            raise ScriptError(
                node,
                "Nothing may refuse a move after a pick or a deal, or it could be tried until it "
                "came out well. Put every require and pay(me, …) first.",
            )
