"""A rule of upkeep, as an amendment writes it, and its English."""

from typing import Annotated, Literal

from msgspec import Meta

from rules.errors import Refusal
from rules.model.ruleset import Clauses, Ruleset
from rules.model.text import counted, series
from rules.model.values import Count, Labels, Values

KEY = "upkeep"


class Chore(Values, frozen=True, omit_defaults=True):
    """What befalls each player who holds certain cards, or too many, as an nweek ends."""

    holding: Labels | None = None  # the cards that it concerns; if this is left out, all
    more_than: Count = 0  # it concerns only the cards beyond this many, picked at random
    points: Annotated[int, Meta(ge=-1_000_000, le=1_000_000)] = 0
    per_card: bool = False
    cards_go: Literal["nowhere", "pool", "random player"] = "nowhere"
    announce: bool = False


def chores(ruleset: Ruleset) -> dict[str, Chore]:
    """The rules of upkeep, by name, in the order in which they are carried out."""
    every: dict[str, Chore] = ruleset[KEY]
    return every


def checked(ruleset: Ruleset) -> Ruleset:
    """Refuse a rule that does nothing."""
    for name, chore in chores(ruleset).items():
        if not chore.points and chore.cards_go == "nowhere" and not chore.announce:
            raise Refusal(f"upkeep.{name} does nothing. Give it points, cards_go or announce.")
    return ruleset


def clauses(ruleset: Ruleset) -> Clauses:
    """Each rule of upkeep, in English."""
    for name, chore in chores(ruleset).items():
        cards = f"more than {counted(chore.more_than, 'card')}" if chore.more_than else "any card"
        if chore.holding is not None:
            cards += f" from among {series(chore.holding, 'or')}"
        those = "the excess, picked at random," if chore.more_than else "each such card"
        points = f"{'gains' if chore.points > 0 else 'loses'} {counted(abs(chore.points), 'point')}"
        if chore.per_card:
            points += " for each card too many" if chore.more_than else " for each such card"
        effects = (
            (chore.points, points),
            (chore.announce, "is named to the forum"),
            (chore.cards_go == "pool", f"returns {those} to the pool"),
            (chore.cards_go == "random player", f"passes {those} to another player, at random"),
        )
        rule = f"a player who holds {cards} {series(text for applies, text in effects if applies)}"
        yield f"upkeep {name}", f'By the rule "{name}", as each nweek ends, {rule}.'
