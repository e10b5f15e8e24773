"""What the check of secrecy knows of each value in a script: the secrets that it may hang on."""

import ast
from typing import NamedTuple

from rules.games.scripts.syntax import name_of

FEW = 1000  # as many items as a list is taken to hold


class Secret(NamedTuple):
    """Something hidden, and the name in the script of the one player who may see it, if known."""

    name: str
    owner: str = ""


class Dependence(NamedTuple):
    """What the check knows of a value."""

    secrets: frozenset[Secret] = frozenset()
    most: int = FEW  # roughly how large a number in it can be

    def __or__(self, other: "Dependence") -> "Dependence":
        return Dependence(self.secrets | other.secrets, max(self.most, other.most))


PLAIN = Dependence(most=0)


class End(NamedTuple):
    """One end of a move of cards."""

    which: Dependence  # what decides which place it is
    holds: Dependence  # what is in it
    reader: str  # who sees cards come and go
    owner: str = ""
    is_hand: bool = False


def hidden(name: str, owner: str = "") -> Dependence:
    """A value that is this secret."""
    return Dependence(frozenset({Secret(name, owner)}))


def owner_in(player: ast.expr) -> str:
    """The name by which a script knows a player, or "" if e is worked out."""
    return "" if name_of(player) == "game" else name_of(player)


def disowned(value: Dependence, name: str) -> Dependence:
    """The value, once this name may mean another player."""
    secrets = (Secret(it.name) if it.owner == name else it for it in value.secrets)
    return value._replace(secrets=frozenset(secrets))
