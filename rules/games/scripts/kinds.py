"""The kinds of value that a script has, and how they go together."""

import ast
from typing import NamedTuple

from rules.games.scripts.syntax import ScriptError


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
TEST = Kind("test")  # true or false, and good for nothing else
UNKNOWN = Kind("")  # an item of []
CARDS = CARD.listed
TEXTS = (TEXT, RANK, SUIT, BACK, RULE)

_PHRASES = {"text": "text", "test": "a test of unlike things"}

OF_ARGUMENTS = {
    "player": PLAYER,
    "other player": PLAYER,
    "number": NUMBER,
    "back": BACK,
    "card": CARD,
    "my card": CARD,
    "my cards": CARDS,
    "rule": RULE,
}
OF_NAMES = {
    "players": PLAYER.listed,
    "dealer": PLAYER,
    "nweek": NUMBER,
    "now": NUMBER,
    "pool": CARDS,
}
OF_A_PLAYER = {"points": NUMBER, "hand": CARDS, "active": NUMBER, "room": NUMBER}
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
