"""A rule of upkeep, as an amendment writes it, and its English."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta

from rules.errors import Refusal
from rules.model.ruleset import Clauses, Ruleset
from rules.model.text import counted, series
from rules.model.values import Count, Labels, Values

KEY = "upkeep"


class Chore(Values, frozen=True, omit_defaults=True):
    """A rule of upkeep: what the end of an nweek does to a hand with certain cards, or too many."""

    holding: Labels | None = None  # the cards that it concerns; if this is left out, all
    more_than: Count = 0  # it concerns only the cards beyond this many, picked at random
    points: Annotated[int, Meta(ge=-1_000_000, le=1_000_000)] = 0
    per_card: bool = False
    cards_go: Literal["nowhere", "pool", "random player"] = "nowhere"
    announce: bool = False

    @property
    def is_for_all(self) -> bool:
        """Whether it applies to every player, whatever e holds, even nothing."""
        return self.holding is None and not self.more_than and not self.per_card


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


def remarks(old: Ruleset, new: Ruleset) -> Iterator[str]:
    """Say what others can learn from each new rule of upkeep."""
    for name, chore in chores(new).items():
        if chore == chores(old).get(name):
            continue
        cards = "cards" if chore.holding is None else series(chore.holding, "or")
        whose = f"who holds {f'more than {chore.more_than} ' if chore.more_than else ''}{cards}"
        lessons = []
        if chore.announce and not chore.is_for_all:
            lessons.append(f"the forum is told {whose}")
        if chore.points and not chore.is_for_all:
            how_many = ", and how many" if chore.per_card else ""
            lessons.append(f"the points show everyone {whose}{how_many}")
        if chore.cards_go == "random player":
            lessons.append("whoever gets the cards sees them, and the report shows their Backs")
        learnt = series(lessons) if lessons else "nobody can learn anything that is hidden from em"
        yield f'By the rule "{name}", {learnt}.'


def clauses(ruleset: Ruleset) -> Clauses:
    """Each rule of upkeep, in English."""
    for name, chore in chores(ruleset).items():
        cards = f"more than {counted(chore.more_than, 'card')}" if chore.more_than else "any card"
        if chore.holding is not None:
            cards += f" from among {series(chore.holding, 'or')}"
        those = "all eir cards" if chore.is_for_all else "each such card"
        those = "the excess, picked at random," if chore.more_than else those
        points = f"{'gains' if chore.points > 0 else 'loses'} {counted(abs(chore.points), 'point')}"
        if chore.per_card:
            points += " for each card too many" if chore.more_than else " for each such card"
        effects = (
            (chore.points, points),
            (chore.announce, "is named to the forum"),
            (chore.cards_go == "pool", f"returns {those} to the pool"),
            (chore.cards_go == "random player", f"passes {those} to another player, at random"),
        )
        who = "each player" if chore.is_for_all else f"a player who holds {cards}"
        rule = f"{who} {series(text for applies, text in effects if applies)}"
        yield f"upkeep {name}", f'By the rule "{name}", as each nweek ends, {rule}.'
