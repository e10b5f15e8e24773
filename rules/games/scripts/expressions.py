"""Checks the names and the kinds in a script's expressions, before its rule is enacted."""

import ast

from rules.errors import suggestion
from rules.games.pooker.scoring import games
from rules.games.scripts import kinds
from rules.games.scripts.kinds import CARD, CARDS, NUMBER, PLAYER, TEST, TEXT, TEXTS, Kind
from rules.games.scripts.settings import called, rules
from rules.games.scripts.syntax import IN_PLACE_OF, ScriptError, literal, name_of
from rules.model.belongings import CounterRules, PileRules, counters, piles
from rules.model.cards import SUITS
from rules.model.ruleset import Ruleset

_AS_IN_PYTHON = ("len", "sum", "any", "all", "abs", "range", "min", "max", "sorted")
FUNCTIONS = (*_AS_IN_PYTHON, "only", "score", "pick")
EFFECTS = ("require", "move", "deal", "pay", "tell", "later")


class Expressions:
    """Finds the kind of each expression, or raises a ScriptError."""

    def __init__(self, ruleset: Ruleset, names: dict[str, Kind]) -> None:
        self.ruleset, self.names = ruleset, names

    def kind(self, node: ast.expr) -> Kind:  # noqa: C901 - one case for each kind
        match node:
            case ast.Constant(value):
                return TEXT if isinstance(value, str) else NUMBER
            case ast.Name():
                return self._name(node)
            case ast.Attribute():
                return self._attribute(node)
            case ast.Subscript():
                return self._subscript(node)
            case ast.JoinedStr(parts):
                for part in parts:
                    if isinstance(part, ast.FormattedValue) and self.kind(part.value).item == TEST:
                        raise kinds.mismatch(part.value, TEST, "something to write")
                return TEXT
            case ast.List(items) | ast.Tuple(items):
                return self._list(items)
            case ast.ListComp() | ast.GeneratorExp():
                return self._comprehension(node)
            case ast.UnaryOp(ast.Not(), operand):
                self.kind(operand)
                return NUMBER
            case ast.UnaryOp(_, operand):
                return self.expect(operand, NUMBER)
            case ast.BinOp(left, op, right):
                return self.arithmetic(self.kind(left), left, op, right)
            case ast.BoolOp(_, operands):
                found = [self.kind(each) for each in operands]
                return found[0] if len(set(found)) == 1 else TEST
            case ast.IfExp(test, first, second):
                self.kind(test)
                return self._alike(self.kind(first), second)
            case ast.Compare(left, ops, others):
                for first, sign, second in zip([left, *others], ops, others, strict=False):
                    self._comparison(first, sign, second)
                return NUMBER
            case ast.Call():
                return self.call(node)
        raise ScriptError(node, "That cannot stand here.")

    def expect(self, node: ast.expr, wanted: Kind) -> Kind:
        """Check that an expression is of this kind. One card may stand for a list of them."""
        found = self.kind(node)
        if not kinds.joined(found, wanted) and (found, wanted) != (CARD, CARDS):
            raise kinds.mismatch(node, found, wanted)
        return wanted

    def arithmetic(self, first: Kind, left: ast.expr, op: ast.operator, right: ast.expr) -> Kind:
        """The kind of a sum or the like. Lists and texts can be added too."""
        if isinstance(op, ast.Add) and (first.is_list or first == CARD):
            second = kinds.as_list(self.kind(right), right)
            if both := kinds.joined(first.listed, second):
                return both
            raise kinds.mismatch(right, second, first.listed)
        wanted = TEXT if isinstance(op, ast.Add) and first in TEXTS else NUMBER
        if not kinds.joined(first, wanted):
            raise kinds.mismatch(left, first, wanted)
        return self.expect(right, wanted)

    def call(self, node: ast.Call) -> Kind:  # noqa: C901 - one case for each kind
        """The kind that a function gives."""
        name = name_of(node.func)
        match name, node.args:
            case _ if name in EFFECTS:
                raise ScriptError(node, f"{name} gives no value. Write it on a line of its own.")
            case _ if node.keywords:
                raise ScriptError(node, "Only later takes arguments by name. Leave it out.")
            case "len" | "any" | "all", [items]:
                kinds.as_list(self.kind(items), items)
            case "sum", [items]:
                self.expect(items, NUMBER.listed)
            case "sorted", [items]:
                return self.expect(items, NUMBER.listed)
            case "min" | "max", [items] if self.kind(items).is_list:
                self.expect(items, NUMBER.listed)
            case ("abs", [_]) | ("min" | "max", [_, *_]) | ("range", [_] | [_, _] | [_, _, _]):
                for number in node.args:
                    self.expect(number, NUMBER)
                return NUMBER.listed if name == "range" else NUMBER
            case "only", [cards, _, *_]:
                self.labels(node.args[1:])
                return self.expect(cards, CARDS)
            case "score", [cards, *game] if len(game) < 2:
                self.expect(cards, CARDS)
                for title in game:
                    self.check_known(title, list(games(self.ruleset)), "Showdown game")
            case "pick", [items, count]:
                self.expect(count, NUMBER)
                return kinds.as_list(self.kind(items), items)
            case _:
                raise misused(node, name)
        return NUMBER

    def labels(self, nodes: list[ast.expr]) -> None:
        """Check labels, such as "Fish" or card.rank. One that is written out must exist."""
        for node in nodes:
            if (found := self.kind(node)).item not in (*TEXTS, CARD, NUMBER, kinds.UNKNOWN):
                raise kinds.mismatch(node, found, 'a label, such as "Hearts",')
            known = self.ruleset.deck.label_words
            for label in (str(it) for it in map(literal, _items(node)) if it is not None):
                if label.casefold() not in known:
                    hint = suggestion(label, known.values())
                    raise ScriptError(node, f"No card fits the label {label!r}.{hint}")

    def check_known(self, node: ast.expr, known: list[str], what: str) -> str:
        """Return the name, among those known, that is written out here."""
        if not isinstance(written := literal(node), str):
            raise ScriptError(node, f"Write the name of the {what} in quotes.")
        if (name := called(dict.fromkeys(known), written)) is None:
            there_are = ", ".join(filter(None, known)) or "none yet"
            hint = suggestion(written, known) or f" There are: {there_are}."
            raise ScriptError(node, f"There is no {what} called {written!r}.{hint}")
        return name

    def belonging(self, node: ast.expr) -> CounterRules | PileRules | None:
        """The counter or the pile that `x.name` means, if it means one."""
        if not isinstance(node, ast.Attribute):
            return None
        every = counters(self.ruleset) | piles(self.ruleset)
        if not (name := called(every, node.attr)):
            return None
        if name_of(node.value) != "game":
            if node.attr in kinds.OF_A_CARD and self.kind(node.value) == CARD:
                return None
            self.expect(node.value, PLAYER)
        if (every[name].of == "game") != (name_of(node.value) == "game"):
            whose = "the game's. Write game" if every[name].of == "game" else "a player's. Write me"
            raise ScriptError(node, f"{node.attr} is {whose}.{node.attr}, or the like.")
        return every[name]

    def _name(self, node: ast.Name) -> Kind:
        if found := self.names.get(node.id) or kinds.OF_NAMES.get(node.id):
            return found
        if node.id in kinds.RESERVED:
            raise ScriptError(node, f"{node.id} cannot stand here.")
        hint = suggestion(node.id, [*self.names, *kinds.RESERVED])
        if called(counters(self.ruleset) | piles(self.ruleset), node.id):
            hint = f" Say whose it is, as in me.{node.id} or game.{node.id}."
        given = ", ".join(self.names) or "none"
        unset = f" It must be set on every way to here. The names so far are: {given}."
        raise ScriptError(node, f"There is nothing called {node.id} here.{hint or unset}")

    def _attribute(self, node: ast.Attribute) -> Kind:
        match self.belonging(node):
            case PileRules():
                return CARDS
            case CounterRules(per=None):
                return NUMBER
            case CounterRules(per=per):
                raise ScriptError(node, f"Say for which {per}, as in {ast.unparse(node)}[{per}].")
        owner = None if name_of(node.value) == "game" else self.kind(node.value)
        if node.attr == "points" and self.ruleset.points.changes_only:
            raise ScriptError(node, "The Dealer keeps no totals, so a rule cannot read .points.")
        known = {PLAYER: kinds.OF_A_PLAYER, CARD: kinds.OF_A_CARD, None: {}}.get(owner, {})
        if owner == kinds.UNKNOWN:
            known = kinds.OF_A_PLAYER | kinds.OF_A_CARD
        if node.attr not in known:
            kept = [*counters(self.ruleset), *piles(self.ruleset)]
            cure = f" To make a counter, add [counters.{node.attr}]."
            if node.attr == "name":
                cure = ' A player is named in text by f"{me}".'
            hint = suggestion(node.attr, [*known, *kept]) or cure * (owner in (PLAYER, None))
            raise ScriptError(node, f"There is no .{node.attr} for {owner or 'the game'}.{hint}")
        return known[node.attr]

    def _subscript(self, node: ast.Subscript) -> Kind:
        counter = self.belonging(node.value)
        if isinstance(counter, CounterRules) and counter.per:
            self.expect(node.slice, CARD if counter.per == "card" else PLAYER)
            return NUMBER
        whole = kinds.as_list(self.kind(node.value), node.value)
        if not isinstance(node.slice, ast.Slice):
            self.expect(node.slice, NUMBER)
            return whole.item
        for end in filter(None, (node.slice.lower, node.slice.upper)):
            self.expect(end, NUMBER)
        if (step := node.slice.step) and not (isinstance(literal(step), int) and literal(step)):
            raise ScriptError(node, "The step of a slice must be written out, and cannot be 0.")
        return whole

    def _list(self, items: list[ast.expr]) -> Kind:
        kind = self._item(items[0]) if items else kinds.UNKNOWN
        for item in items[1:]:
            kind = self._alike(kind, item)
        return kind.listed

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp) -> Kind:
        outer, self.names = self.names, dict(self.names)
        for part in node.generators:
            self.bind(part.target, kinds.as_list(self.kind(part.iter), part.iter).item)
            for test in part.ifs:
                self.kind(test)
        kind, self.names = self._item(node.elt), outer
        return kind.listed

    def bind(self, target: ast.expr, kind: Kind) -> None:
        """Give a name of the script's own this kind."""
        self.names[name_of(target)] = kind

    def _item(self, node: ast.expr) -> Kind:
        if (kind := self.kind(node)).is_list:
            raise ScriptError(node, "No list holds a list. Join lists with +, or use a second for.")
        return kind

    def _alike(self, kind: Kind, node: ast.expr) -> Kind:
        if both := kinds.joined(kind, found := self.kind(node)):
            return both
        raise kinds.mismatch(node, found, kind)

    def _comparison(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> None:
        if not isinstance(op, ast.Eq | ast.NotEq | ast.In | ast.NotIn):
            self.expect(left, NUMBER)
            self.expect(right, NUMBER)
            return
        first, second = self.kind(left), self.kind(right)
        if isinstance(op, ast.In | ast.NotIn):
            second = kinds.as_list(second, right).item
        for kind, written in ((first, right), (second, left)):
            self._check_spelling(kind.item, written)
        names_a_card = {first.item, second.item} == {CARD, TEXT} and first.is_list == second.is_list
        if not (kinds.joined(first, second) or names_a_card) or TEST in (first.item, second.item):
            hint = ' A Rank is text, such as "7".' if kinds.RANK in (first, second) else ""
            raise ScriptError(left, f"This compares {first} with {second}.{hint}")

    def _check_spelling(self, kind: Kind, node: ast.expr) -> None:
        """Refuse text that could never equal a value of this kind, such as "King" for a Rank."""
        deck = self.ruleset.deck
        known = {
            kinds.RANK: ["", *deck.ranks],
            kinds.SUIT: ["", *(SUITS.get(suit, suit) for suit in deck.colours)],
            kinds.BACK: list(deck.packs),
            kinds.RULE: [*rules(self.ruleset), *self.ruleset["moves"]],
            CARD: list(deck.cards),
        }
        for item in _items(node):
            if kind in known and isinstance(literal(item), str):
                self.check_known(item, known[kind], "move" if kind == kinds.RULE else kind.name)


_FORMS = {
    "only": "only(cards, label…)",
    "score": 'score(cards), or score(cards, "game")',
    "pick": "pick(list, count)",
    "require": "require(test, words)",
    "move": "move(cards, source, to)",
    "deal": "deal(to, count, label…)",
    "pay": "pay(payer, payee, amount)",
    "tell": "tell(to, words)",
    "later": 'later(hours, "rule", name=value…)',
}


def misused(node: ast.Call, name: str) -> ScriptError:
    """The error for a call of something unknown, or with the wrong number of arguments."""
    if name in (known := (*FUNCTIONS, *EFFECTS)):
        return ScriptError(node, f"Write it as {_FORMS.get(name, f'{name}(…), as in Python')}.")
    hint = suggestion(name, known) or f" There are: {', '.join(known)}."
    hint = f" {IN_PLACE_OF[name]}" if name in IN_PLACE_OF else hint
    return ScriptError(node, f"There is no function called {ast.unparse(node.func)[:40]}.{hint}")


def _items(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.List | ast.Tuple) else [node]
