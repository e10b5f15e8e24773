"""The rule language itself: the Python that a script may have, and the kinds of its values."""

import ast
import sys
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from textwrap import dedent
from typing import NamedTuple

from rules.errors import Refusal
from rules.model.text import is_printable

LONGEST = 8000  # characters
DEEPEST = 30  # statements and expressions, one inside another
LARGEST = 10**12

_ALLOWED = (
    *(ast.Module, ast.Assign, ast.AugAssign, ast.If, ast.For, ast.Expr, ast.Pass),
    *(ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.Slice, ast.Call, ast.keyword),
    *(ast.List, ast.Tuple, ast.ListComp, ast.GeneratorExp, ast.comprehension),
    *(ast.JoinedStr, ast.FormattedValue, ast.IfExp, ast.BoolOp, ast.BinOp, ast.UnaryOp),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
    *(ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod, ast.USub, ast.UAdd),
    *(ast.And, ast.Or, ast.Not, ast.Load, ast.Store),
)
_INSTEAD: dict[type[ast.AST], str] = {
    ast.Div: "Numbers are whole, so divide with //.",
    ast.While: "There is no while. Use for, with range.",
    ast.Is: "Compare with ==, and not with is.",
    ast.IsNot: "Compare with !=, and not with is not.",
    ast.Break: "There is no break. Put the rest under an if.",
    ast.Continue: "There is no continue. Put the rest under an if.",
    ast.Return: "There is no return. Put the rest under an if, or use require.",
    ast.Lambda: "There is no lambda. Find the best number with max, and then those who have it.",
    ast.Dict: "There are no dictionaries. Use a counter, with per.",
    ast.Set: "There are no sets. Use a list, in square brackets.",
}

# What to write for the functions and methods of Python that people most often reach for.
IN_PLACE_OF = {
    **dict.fromkeys(("append", "extend"), "Add to a list with +=, as in some += [p]."),
    **dict.fromkeys(
        ("count", "remove", "filter"), "Use a list, as in [n for n in some if n == 3]."
    ),
    **dict.fromkeys(("index", "enumerate", "zip"), "Use for place in range(len(some))."),
    **dict.fromkeys(("str", "join", "format"), 'Put a value or a list in text, as in f"{some}".'),
    **dict.fromkeys(("randint", "choice", "shuffle"), "Use pick, as in pick(range(1, 7), 1)[0]."),
    "set": "To count kinds, use len([n for n in range(1, 14) if n in numbers]).",
    "print": "Use tell.",
}


class ScriptError(Refusal):
    """Something that is wrong with a line of a script."""

    def __init__(self, where: ast.AST | int, what: str) -> None:
        super().__init__(what)
        self.line: int = where if isinstance(where, int) else getattr(where, "lineno", 1)


class Script(NamedTuple):
    """A script that has been parsed."""

    body: list[ast.stmt]
    draws: dict[ast.Call, int]  # each call of pick or deal, with its place among them
    words: frozenset[str]  # every name in it, and every word after a dot
    sets: frozenset[str]  # the names that it sets
    size: int  # in nodes


@lru_cache(maxsize=256)
def parse(text: str) -> Script:
    """Parse a script, or raise a ScriptError. It is never given to Python to run."""
    if len(text) > LONGEST:
        raise ScriptError(1, f"A script has at most {LONGEST:,} characters.")
    source = dedent(text.replace("\xa0", " "))
    for number, line in enumerate(source.split("\n"), 1):
        if not is_printable(line.expandtabs().removesuffix("\r")):
            raise ScriptError(number, "A script cannot hold control or invisible characters.")
    try:
        with warnings.catch_warnings(action="error"):
            tree = ast.parse(source)
    except SyntaxError as error:
        raise ScriptError(error.lineno or 1, f"I cannot read this: {error.msg}.") from None
    except (RecursionError, MemoryError):
        raise _too_deep(1) from None
    _check(tree, source, line=1, depth=0)
    nodes, draws = list(ast.walk(tree)), calls([tree], "pick", "deal")
    names = [node for node in nodes if isinstance(node, ast.Name)]
    attributes = (node.attr for node in nodes if isinstance(node, ast.Attribute))
    return Script(
        tree.body,
        draws={call: place for place, call in enumerate(draws)},
        words=frozenset((*map(name_of, names), *attributes)),
        sets=frozenset(name.id for name in names if isinstance(name.ctx, ast.Store)),
        size=len(nodes),
    )


def calls(trees: Iterable[ast.AST], *names: str) -> list[ast.Call]:
    """Every call of these functions or effects."""
    nodes = (node for tree in trees for node in ast.walk(tree))
    return [node for node in nodes if isinstance(node, ast.Call) and name_of(node.func) in names]


def comparisons(test: ast.expr) -> Iterator[tuple[ast.expr, ast.cmpop, ast.expr]]:
    """The comparisons that all hold if a test does. A lone value is compared with 0."""
    match test:
        case ast.BoolOp(ast.And(), parts):
            for part in parts:
                yield from comparisons(part)
        case ast.Compare(ast.Call(ast.Name("len"), [items]), [ast.Gt()], [ast.Constant(0)]):
            yield from comparisons(items)
        case ast.Compare(ast.Call(ast.Name("len"), [items]), [ast.GtE()], [ast.Constant(1)]):
            yield from comparisons(items)
        case ast.Compare(first, signs, others):
            yield from zip([first, *others], signs, others, strict=False)
        case _:
            yield test, ast.NotEq(), ast.Constant(0)


def items_of(node: ast.expr) -> list[ast.expr]:
    """The items of a list that is written out, or else the expression alone."""
    return node.elts if isinstance(node, ast.List | ast.Tuple) else [node]


def name_of(node: ast.AST) -> str:
    """The name that an expression is, or "" if it is anything more."""
    return node.id if isinstance(node, ast.Name) else ""


def player_in(place: ast.expr) -> ast.expr:
    """The `p` of `p.hand` or `p.vault`, or else the place itself."""
    return place.value if isinstance(place, ast.Attribute) else place


def literal(node: ast.AST | None) -> object:
    """The number or the text that is written out here, or None."""
    match node:
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
            return -number
        case ast.Constant(value):
            return value
    return None


def _check(node: ast.AST, source: str, line: int, depth: int) -> None:
    line = getattr(node, "lineno", line)
    if depth > DEEPEST:
        raise _too_deep(line)
    if not isinstance(node, _ALLOWED):
        usual = "That is Python, but it is no part of the rule language."
        raise ScriptError(line, _INSTEAD.get(type(node), usual))
    if fault := _misuse(node, source):
        raise ScriptError(line, fault)
    for child in ast.iter_child_nodes(node):
        _check(child, source, line, depth + 1)


def _misuse(node: ast.AST, source: str) -> str | None:  # noqa: C901 - one case for each kind
    """What is wrong with a kind of node that the language does have."""
    match node:
        case ast.Constant(int(number)):
            return "No number may be beyond a trillion." if number > LARGEST else None
        case ast.Constant(str(text)):
            is_plain = is_printable(" ".join(text.split()))
            return None if is_plain else "Text cannot hold control or invisible characters."
        case ast.Constant():
            return "There are only whole numbers, and text in quotes. For nothing, use 0 or []."
        case ast.Assign(targets=[_, _, *_] | [ast.Tuple() | ast.List()]):
            return "Set one thing to a line."
        case ast.Call(ast.Attribute(_, method)):
            return f"There is no .{method}(). {IN_PLACE_OF.get(method, '')}".strip()
        case ast.For(orelse=[_, *_]):
            return "A for has no else."
        case ast.For(target=target) | ast.comprehension(target=target) if not name_of(target):
            return "Write one plain name after for."
        case ast.comprehension(is_async=1):
            return "There is no async."
        case ast.FormattedValue() if node.format_spec or node.conversion != -1:
            return "Write only the value between the braces."
        case ast.JoinedStr() if not _suits_every_python(node, source):
            return "Between the braces, use the other kind of quotes, and no backslash or new line."
    return None


def _suits_every_python(text: ast.JoinedStr, source: str) -> bool:
    """Whether Python 3.11 could parse an f-string, as it must to audit the game."""
    if sys.version_info < (3, 12):
        return True
    quote = (ast.get_source_segment(source, text) or "")[-1:]
    parts = (part for part in text.values if isinstance(part, ast.FormattedValue))
    written = "".join(ast.get_source_segment(source, part) or "" for part in parts)
    return set(written).isdisjoint({quote, "\\", "\n", "#"})


def _too_deep(line: int) -> ScriptError:
    return ScriptError(line, f"It nests over {DEEPEST} deep. Break it up into shorter lines.")


class Kind(NamedTuple):
    """A kind of value, or a list of them."""

    name: str
    is_list: bool = False

    def __str__(self) -> str:
        if self.is_list:
            return f"a list of {self.name}s" if self.name else "a list"
        return _PHRASES.get(self.name, f"a {self.name}")

    @property
    def item(self) -> "Kind":
        return Kind(self.name)

    @property
    def listed(self) -> "Kind":
        return Kind(self.name, is_list=True)


NUMBER, TEXT, PLAYER, CARD = Kind("number"), Kind("text"), Kind("player"), Kind("card")
RANK, SUIT, BACK, RULE = Kind("Rank"), Kind("Suit"), Kind("Back"), Kind("move's name")
CAUSE = Kind("cause")  # of a deal
TEST = Kind("test")  # true or false, and good for nothing else
UNKNOWN = Kind("")  # an item of []
CARDS = CARD.listed
TEXTS = (TEXT, RANK, SUIT, BACK, RULE, CAUSE)

_PHRASES = {"text": "text", "test": "a test of unlike things"}

OF_ARGUMENTS = {
    "player": PLAYER,
    "other player": PLAYER,
    "number": NUMBER,
    "back": BACK,
    "card": CARD,
    "my card": CARD,
    "my cards": CARDS,
    "players": PLAYER.listed,
    "rule": RULE,
    "cause": CAUSE,
}
OF_NAMES = {
    "players": PLAYER.listed,
    "dealer": PLAYER,
    "nweek": NUMBER,
    "now": NUMBER,
    "pool": CARDS,
}
OF_A_PLAYER = {"points": NUMBER, "hand": CARDS, "active": NUMBER, "room": NUMBER, "joined": NUMBER}
OF_A_CARD = {"back": BACK, "rank": RANK, "suit": SUIT, "colour": TEXT, "number": NUMBER}
RESERVED = (*OF_NAMES, "game", "bank", "forum")


def joined(first: Kind, second: Kind) -> Kind | None:
    """The kind that two values both have, or None if there is none."""
    if first.is_list != second.is_list:
        return None
    if first == second or not second.name:
        return first
    if not first.name:
        return second
    are_texts = first.item in TEXTS and second.item in TEXTS
    return Kind(TEXT.name, first.is_list) if are_texts else None


def as_list(kind: Kind, node: ast.AST) -> Kind:
    """The kind as a list, since one card may stand for a list of cards. It refuses any other."""
    if not kind.is_list and kind not in (CARD, UNKNOWN):
        raise mismatch(node, kind, "a list")
    return kind.listed


def mismatch(node: ast.AST, found: Kind, wanted: object) -> ScriptError:
    """The error for a value of the wrong kind."""
    return ScriptError(node, f"{ast.unparse(node)[:60]} is {found}, where {wanted} is needed.")
