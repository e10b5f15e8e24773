"""Checks the names and the kinds in a script's expressions, before its rule is enacted."""

import ast
from functools import lru_cache

from rules.errors import choices, suggestion
from rules.games.pooker.scoring import games
from rules.games.scripts import syntax
from rules.games.scripts.settings import called, rules
from rules.games.scripts.syntax import (
    CARD,
    CARDS,
    IN_PLACE_OF,
    NUMBER,
    PLAYER,
    TEST,
    TEXT,
    TEXTS,
    Kind,
    ScriptError,
    items_of,
    literal,
    name_of,
)
from rules.model.belongings import CounterRules, PileRules, counters, piles
from rules.model.cards import SUITS, Card, Deck
from rules.model.ruleset import Ruleset
from rules.office.merging import key_of

_AS_IN_PYTHON = ("len", "sum", "any", "all", "abs", "range", "min", "max", "sorted")
FUNCTIONS = (*_AS_IN_PYTHON, "only", "score", "pick")
EFFECTS = ("require", "move", "deal", "pay", "tell", "later")
MOST_WORK = 50_000  # expressions looked at, since a loop inside a loop is looked at again and again


class Expressions:
    """Finds the kind of each expression, or raises a ScriptError."""

    def __init__(self, ruleset: Ruleset, names: dict[str, Kind]) -> None:
        self.ruleset, self.names, self.work = ruleset, names, 0
        self.kinds: dict[ast.AST, Kind] = {}
        self.stores: dict[ast.AST, str] = {}  # the counter or the pile that each `x.name` means
        self.as_cards: set[ast.AST] = set()  # where names of cards stand for the cards
        self.set_in_vain: dict[str, int] = {}  # each given name that is set, by line, and not read

    def kind(self, node: ast.expr) -> Kind:
        """The kind of an expression."""
        self.work += 1
        if self.work > MOST_WORK:
            raise ScriptError(node, "It is too intricate to check. Use fewer loops inside loops.")
        self.kinds[node] = self._kind(node)
        return self.kinds[node]

    def _kind(self, node: ast.expr) -> Kind:  # noqa: C901 - one case for each kind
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
                        raise syntax.mismatch(part.value, TEST, "something to write")
                return TEXT
            case ast.List(items) | ast.Tuple(items):
                return self._alike({item: self._item(item) for item in items}).listed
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
                return self._alike({it: self.kind(it) for it in (first, second)})
            case ast.Compare(left, ops, others):
                for first, sign, second in zip([left, *others], ops, others, strict=False):
                    self._comparison(first, sign, second)
                return NUMBER
            case ast.Call():
                return self.call(node)
        raise ScriptError(node, "That cannot stand here.")

    def expect(self, node: ast.expr, wanted: Kind) -> Kind:
        """Check that an expression is of this kind. One card may stand for a list of them."""
        found = self.beside(wanted, node, self.kind(node))
        if not syntax.joined(found, wanted) and (found, wanted) != (CARD, CARDS):
            raise syntax.mismatch(node, found, wanted)
        return wanted

    def beside(self, other: Kind, node: ast.expr, found: Kind) -> Kind:
        """The kind of a value that is to go with another. Beside a card, text is a card's name."""
        if other.item != CARD or found.item != TEXT:
            return found
        for item in items_of(node):
            if isinstance(name := literal(item), str):
                cards = cards_called(self.ruleset.deck, name)
                if cards[1:]:
                    cure = f'For all that fit, write only(me.hand, "{name}").'
                    raise ScriptError(item, f"{name!r} is no one card. Give its Back. {cure}")
                if not cards:
                    self.check_known(item, list(self.ruleset.deck.cards), "card")
        self.as_cards.add(node)
        self.kinds[node] = CARDS if found.is_list else CARD
        return self.kinds[node]

    def arithmetic(self, first: Kind, left: ast.expr, op: ast.operator, right: ast.expr) -> Kind:
        """The kind of a sum or the like. Lists and texts can be added too."""
        second = self.kind(right)
        first, second = self.beside(second, left, first), self.beside(first, right, second)
        if isinstance(op, ast.Add) and (first.is_list or first == CARD):
            second = syntax.as_list(second, right)
            if both := syntax.joined(first.listed, second):
                return both
            raise syntax.mismatch(right, second, first.listed)
        wanted = TEXT if isinstance(op, ast.Add) and first in TEXTS else NUMBER
        for node, found in ((left, first), (right, second)):
            if not syntax.joined(found, wanted):
                raise syntax.mismatch(node, found, wanted)
        return wanted

    def call(self, node: ast.Call) -> Kind:  # noqa: C901 - one case for each kind
        """The kind that a function gives."""
        name = name_of(node.func)
        match name, node.args:
            case _ if name in EFFECTS:
                raise ScriptError(node, f"{name} gives no value. Write it on a line of its own.")
            case _ if node.keywords:
                raise ScriptError(node, "Only later takes arguments by name. Leave it out.")
            case "len" | "any" | "all", [items]:
                syntax.as_list(self.kind(items), items)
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
                return syntax.as_list(self.kind(items), items)
            case _:
                raise misused(node, name)
        return NUMBER

    def labels(self, nodes: list[ast.expr]) -> None:
        """Check labels, such as "Fish" or card.rank. One that is written out must exist."""
        for node in nodes:
            if (found := self.kind(node)).item not in (*TEXTS, CARD, NUMBER, syntax.UNKNOWN):
                raise syntax.mismatch(node, found, 'a label, such as "Hearts",')
            known = self.ruleset.deck.label_words
            for label in (str(it) for it in map(literal, items_of(node)) if it is not None):
                if label.casefold() not in known:
                    hint = suggestion(label, known.values())
                    raise ScriptError(node, f"No card fits the label {label!r}.{hint}")

    def check_known(self, node: ast.expr, known: list[str], what: str) -> str:
        """Return the name, among those known, that is written out here."""
        if not isinstance(written := literal(node), str):
            raise ScriptError(node, f"Write the name of the {what} in quotes.")
        if (name := called(known, written)) is None:
            hint = choices(written, [*filter(None, known)])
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
            if node.attr in syntax.OF_A_CARD and self.kind(node.value) == CARD:
                return None
            self.expect(node.value, PLAYER)
        if (every[name].of == "game") != (name_of(node.value) == "game"):
            whose = "the game's. Write game" if every[name].of == "game" else "a player's. Write me"
            raise ScriptError(node, f"{node.attr} is {whose}.{node.attr}, or the like.")
        self.stores[node] = name
        return every[name]

    def _name(self, node: ast.Name) -> Kind:
        self.set_in_vain.pop(node.id, None)
        if found := self.names.get(node.id) or syntax.OF_NAMES.get(node.id):
            return found
        if node.id in syntax.RESERVED:
            raise ScriptError(node, f"{node.id} cannot stand here.")
        hint = suggestion(node.id, [*self.names, *syntax.RESERVED])
        if called(counters(self.ruleset) | piles(self.ruleset), node.id):
            hint = f" Say whose it is, as in me.{node.id} or game.{node.id}."
        elif node.id == "me":
            hint = " Nobody is the mover here. To act on each player, write for p in players."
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
        if owner == TEXT and node.attr in syntax.OF_A_CARD:
            owner = self.beside(CARD, node.value, TEXT)
        if node.attr == "points" and self.ruleset.points.changes_only:
            raise ScriptError(node, "The Dealer keeps no totals, so a rule cannot read .points.")
        known = {PLAYER: syntax.OF_A_PLAYER, CARD: syntax.OF_A_CARD, None: {}}.get(owner, {})
        if owner == syntax.UNKNOWN:
            known = syntax.OF_A_PLAYER | syntax.OF_A_CARD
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
        whole = syntax.as_list(self.kind(node.value), node.value)
        if not isinstance(node.slice, ast.Slice):
            self.expect(node.slice, NUMBER)
            return whole.item
        for end in filter(None, (node.slice.lower, node.slice.upper)):
            self.expect(end, NUMBER)
        if (step := node.slice.step) and not (isinstance(literal(step), int) and literal(step)):
            raise ScriptError(node, "The step of a slice must be written out, and cannot be 0.")
        return whole

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp) -> Kind:
        outer, self.names = self.names, dict(self.names)
        for part in node.generators:
            self.bind(part.target, syntax.as_list(self.kind(part.iter), part.iter).item)
            for test in part.ifs:
                self.kind(test)
        kind, self.names = self._item(node.elt), outer
        return kind.listed

    def bind(self, target: ast.expr, kind: Kind) -> None:
        """Give a name of the script's own this kind."""
        if (name := name_of(target)) in (*syntax.RESERVED, "me"):
            raise ScriptError(target, f"{name} cannot be set. Choose a name of your own.")
        self.names[name] = kind

    def _item(self, node: ast.expr) -> Kind:
        if (kind := self.kind(node)).is_list:
            raise ScriptError(node, "No list holds a list. Join lists with +, or use a second for.")
        return kind

    def _alike(self, parts: dict[ast.expr, Kind]) -> Kind:
        """The kind that all these values have."""
        kind = next((it for it in parts.values() if it.item == CARD), None)
        for node, found in parts.items():
            if not (both := syntax.joined(kind or found, self.beside(kind or found, node, found))):
                raise syntax.mismatch(node, found, kind)
            kind = both
        return kind or syntax.UNKNOWN

    def _comparison(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> None:
        if not isinstance(op, ast.Eq | ast.NotEq | ast.In | ast.NotIn):
            self.expect(left, NUMBER)
            self.expect(right, NUMBER)
            return
        first, second = self.kind(left), self.kind(right)
        first, second = self.beside(second, left, first), self.beside(first, right, second)
        if isinstance(op, ast.In | ast.NotIn):
            second = syntax.as_list(second, right).item
        for kind, written in ((first, right), (second, left)):
            self._check_spelling(kind.item, written)
        if not syntax.joined(first, second) or TEST in (first.item, second.item):
            hint = ' A Rank is text, such as "7".' if syntax.RANK in (first, second) else ""
            raise ScriptError(left, f"This compares {first} with {second}.{hint}")

    def _check_spelling(self, kind: Kind, node: ast.expr) -> None:
        """Refuse text that could never equal a value of this kind, such as "King" for a Rank."""
        deck, moves = self.ruleset.deck, [*rules(self.ruleset), *self.ruleset["moves"]]
        known = {
            syntax.RANK: ["", *deck.ranks],
            syntax.SUIT: ["", *(SUITS.get(suit, suit) for suit in deck.colours)],
            syntax.BACK: list(deck.packs),
            syntax.RULE: moves,
            syntax.CAUSE: ["", "nweek", "join", "minister", *moves],
        }
        for item in items_of(node):
            if kind in known and isinstance(literal(item), str):
                self.check_known(item, known[kind], "move" if kind == syntax.RULE else kind.name)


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


def cards_called(deck: Deck, name: str) -> list[Card]:
    """The card of this name or, if it has no Back, all the cards with this face."""
    return _cards_by_name(deck).get(key_of(name[:200]), [])


@lru_cache(maxsize=32)
def _cards_by_name(deck: Deck) -> dict[str, list[Card]]:
    by_face: dict[str, list[Card]] = {}
    for card in deck.cards:
        by_face.setdefault(key_of(card.face), []).append(card)
    return by_face | {key_of(card): [card] for card in deck.cards}
