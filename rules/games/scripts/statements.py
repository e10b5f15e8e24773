"""Checks a script's statements: what they set, their effects, and the order of chance."""

import ast
from dataclasses import dataclass, field
from functools import lru_cache

from rules.games.scripts import syntax
from rules.games.scripts.expressions import EFFECTS, Expressions, misused
from rules.games.scripts.settings import COMMANDS, rules
from rules.games.scripts.syntax import CARDS, NUMBER, PLAYER, Kind, ScriptError, name_of
from rules.model.belongings import CounterRules, PileRules, counters, piles
from rules.model.cards import Deck
from rules.model.ruleset import Ruleset
from rules.office.merging import key_of


def checked_script(name: str, event: str, ruleset: Ruleset) -> "Checked":
    """A rule's script at one event. It is checked again only if something that it uses changes."""
    rule, kept = rules(ruleset)[name], counters(ruleset) | piles(ruleset)
    words = {*map(key_of, syntax.parse(rule.do).words)}
    stores = [(key, it) for key, it in kept.items() if key_of(key) in words]
    timers = [(key, it.args) for key, it in rules(ruleset).items() if "later" in words]
    games = [ruleset[key] for key in ("pooker", "showdowns") if "score" in words]
    uses = repr((rule, stores, timers, games, ruleset.hand_limit))
    return _checked(_Occasion(name, event, uses, ruleset.deck, ruleset))


@dataclass(frozen=True)
class _Occasion:
    name: str
    event: str
    uses: str
    deck: Deck
    ruleset: Ruleset = field(compare=False)


@lru_cache(maxsize=2048)
def _checked(occasion: _Occasion) -> "Checked":
    return Checked(occasion.name, occasion.event, occasion.ruleset)


class Checked(Expressions):
    """A rule's script that makes sense at an event. To make one that does not is a ScriptError."""

    def __init__(self, name: str, event: str, ruleset: Ruleset) -> None:
        self.name, self.event, self.rule = name, event, rules(ruleset)[name]
        self.script, self.given = syntax.parse(self.rule.do), self.rule.names(event)
        super().__init__(ruleset, {key: syntax.OF_ARGUMENTS[it] for key, it in self.given.items()})
        self.has_drawn = False  # on some way to here
        self._loops = 0  # around here
        self.after_a_draw: set[ast.Call] = set()  # the effects that a pick or a deal may precede
        self.counters_set: set[ast.expr] = set()
        self.block(self.script.body)

    def block(self, body: list[ast.stmt]) -> None:
        for statement in body:
            self._statement(statement)

    def sort_of(self, place: ast.expr) -> str:
        """The name of the pile or the counter that this is, or else "pool" or "hand"."""
        return "pool" if name_of(place) == "pool" else self.stores.get(place, "hand")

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
                was = self.names.get(target.id, syntax.UNKNOWN)
                self._set_name(target, self.beside(was, value, self.kind(value)))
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
        if not (both := syntax.joined(self.names.get(target.id, kind), kind)):
            was = self.names[target.id]
            raise ScriptError(target, f"{target.id} is {was}, and cannot become {kind}.")
        self.bind(target, both)
        if target.id in self.given and not self._loops:
            self.set_in_vain[target.id] = target.lineno

    def _set_counter(self, target: ast.expr, value: ast.expr) -> None:
        self.kind(target)
        named = target.value if isinstance(target, ast.Subscript) else target
        if not isinstance(self.belonging(named), CounterRules):
            cure = "Points change by pay, and cards by move and deal."
            raise ScriptError(
                target, f"Only counters and the script's own names can be set. {cure}"
            )
        self._check_may_act(target)
        self.counters_set.add(named)
        self.expect(value, NUMBER)

    def _branches(self, node: ast.If) -> None:
        self.kind(node.test)
        before, had_drawn = dict(self.names), self.has_drawn
        self.block(node.body)
        first, first_drew = self.names, self.has_drawn
        self.names, self.has_drawn = before, had_drawn
        self.block(node.orelse)
        both = {
            name: syntax.joined(first[name], it) for name, it in self.names.items() if name in first
        }
        self.names = {name: kind for name, kind in both.items() if kind}
        self.has_drawn = self.has_drawn or first_drew

    def _loop(self, node: ast.For) -> None:
        item = syntax.as_list(self.kind(node.iter), node.iter).item
        settled, self._loops = None, self._loops + 1
        while settled != (self.names, self.has_drawn):  # A later round may know a list's kind.
            settled = dict(self.names), self.has_drawn
            assert isinstance(node.target, ast.Name)
            self._set_name(node.target, item)
            self.block(node.body)
            # It may run no times, so what it alone sets is not set afterwards.
            self.names = {name: self.names[name] for name in settled[0]}
        self._loops -= 1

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
                    self.expect(each, syntax.TEXT)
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
                if name_of(to) != "forum" and self.kind(to).item not in (PLAYER, syntax.UNKNOWN):
                    raise syntax.mismatch(to, self.kind(to), "a player, or the forum,")
                self.expect(words, syntax.TEXT)
            case _:
                raise misused(node, name)
        if self.has_drawn:
            self.after_a_draw.add(node)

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
        wanted = timers[name].kinds
        if sorted(each.arg or "" for each in node.keywords) != sorted(wanted):
            listed = ", ".join(f"{each}=…" for each in wanted) or "no arguments"
            raise ScriptError(node, f'The timer "{name}" takes {listed}.')
        for each in node.keywords:
            self.expect(each.value, syntax.OF_ARGUMENTS[wanted[each.arg or ""]])

    def _place(self, node: ast.expr) -> None:
        """Check an end of a move: a player or eir hand, a pile, or the pool."""
        if name_of(node) == "pool" or isinstance(self.belonging(node), PileRules):
            return
        player = node.value if isinstance(node, ast.Attribute) and node.attr == "hand" else node
        if not syntax.joined(found := self.kind(player), PLAYER):
            raise syntax.mismatch(node, found, "a player, a pile or pool")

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
