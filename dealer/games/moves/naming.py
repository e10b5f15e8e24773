"""The words by which a named move is made."""

from collections.abc import Collection

from dealer.language.tokens import words
from rules.errors import Refusal
from rules.games.moves.settings import Recipe, recipes
from rules.model.ruleset import Ruleset
from rules.model.text import counted

_BEFORE_NAME = ("move", "make the move", "make a", "make an", "take a", "use", "use the move")


def openers(name: str, recipe: Recipe) -> tuple[str, ...]:
    """What a player may begin with: "mulligan", "take a mulligan", "am angling"."""
    verb, space, rest = name.partition(" ")
    doing = f"{verb.removesuffix('e')}ing{space}{rest}"
    leads = [*_BEFORE_NAME]
    if recipe.pay:
        leads += [f"pay {counted(recipe.pay, 'point')} {word}" for word in ("to", "and")]
    does = f"{verb}s{space}{rest}"
    return name, does, *(f"{lead} {name}" for lead in leads), f"am {doing}", f"'m {doing}"


def form(name: str, ruleset: Ruleset) -> str:
    """How the help writes a move: "gift PLAYER CARD"."""
    recipe = recipes(ruleset)[name]
    partner = " PLAYER" if recipe.has_partner else ""
    cards = ", ".join(["CARD"] * recipe.named_cards) if recipe.named_cards < 4 else "CARDS"
    return f"{name}{partner} {cards}".strip() + (" from PACK" if recipe.choose_pack else "")


def check_words(ruleset: Ruleset, reserved: Collection[str]) -> None:
    """Refuse a move that is named like one of the Dealer's own commands."""
    for name in recipes(ruleset):
        if " ".join(words(name)) in reserved or words(name)[0] in ("i", "preview", "confirm"):
            raise Refusal(f'moves.{name}: "{name}" is a command already. Choose another name.')
