"""The words by which a named move is made."""

from collections.abc import Collection

from dealer.language.tokens import words
from rules.errors import Refusal
from rules.games.moves.settings import Recipe, recipes
from rules.model.ruleset import Ruleset
from rules.model.text import counted

_BEFORE_NAME = ("move", "make the move", "make a", "make an", "take a", "use", "use the move")


def ways_to_say(name: str) -> tuple[str, ...]:
    """What a player may begin a move with: "mulligan", "take a mulligan", "am angling"."""
    verb, space, rest = name.partition(" ")
    doing, does = f"{verb.removesuffix('e')}ing{space}{rest}", f"{verb}s{space}{rest}"
    return name, does, *(f"{lead} {name}" for lead in _BEFORE_NAME), f"am {doing}", f"'m {doing}"


def openers(name: str, recipe: Recipe) -> tuple[str, ...]:
    """The same for a named move, which may also begin with its price."""
    paying = (f"pay {counted(recipe.pay, 'point')} {word} {name}" for word in ("to", "and"))
    return *ways_to_say(name), *(paying if recipe.pay else ())


def form(name: str, ruleset: Ruleset) -> str:
    """How the help writes a move: "gift PLAYER CARD"."""
    recipe = recipes(ruleset)[name]
    partner = " PLAYER" if recipe.has_partner else ""
    cards = ", ".join(["CARD"] * recipe.named_cards) if recipe.named_cards < 4 else "CARDS"
    return f"{name}{partner} {cards}".strip() + (" from PACK" if recipe.choose_pack else "")


def check_words(ruleset: Ruleset, reserved: Collection[str]) -> None:
    """Refuse a move that is named like one of the Dealer's own commands."""
    for name in recipes(ruleset):
        if is_reserved(name, reserved):
            raise Refusal(f'moves.{name}: "{name}" is a command already. Choose another name.')


def is_reserved(name: str, reserved: Collection[str]) -> bool:
    """Whether a move of this name would be taken for one of the Dealer's own commands."""
    return " ".join(words(name)) in reserved or words(name)[0] in ("i", "preview", "confirm")
