"""The vocabulary in which an amendment describes a set of cards, and its English."""

from collections import Counter
from typing import Annotated, Literal

from msgspec import Meta

from rules.errors import Refusal
from rules.model.cards import SUITS
from rules.model.text import counted, series
from rules.model.values import Backs, Count, Labels, Value

MOST_CARDS = 20
MOST_GROUPS = 8

Trait = Literal["rank", "suit", "colour", "back"]

_TRAIT_NAMES = {"rank": "Rank", "suit": "Suit", "colour": "colour", "back": "Back"}


class Qualities(Value, frozen=True, kw_only=True, omit_defaults=True):
    """What some cards must all be. A list that is left out allows anything."""

    same: tuple[Trait, ...] = ()
    ranks: tuple[str, ...] | None = None
    suits: tuple[str, ...] | None = None
    colours: tuple[str, ...] | None = None
    backs: Backs | None = None
    cards: Labels | None = None

    def conditions(self) -> list[str]:
        """Each quality as a phrase that can follow "3 cards"."""
        suits = self.suits and tuple(SUITS.get(suit, suit) for suit in self.suits)
        choices = {
            "of Rank": self.ranks,
            "in": suits,
            "coloured": self.colours,
            "with the Back": self.backs,
            "from among": self.cards,
        }
        phrases = [f"of the same {_traits(self.same)}"] if self.same else []
        return phrases + [
            f"{words} {series(some, 'or')}" for words, some in choices.items() if some is not None
        ]


class Group(Qualities, frozen=True, omit_defaults=True):
    """A number of cards that belong together."""

    count: Annotated[int, Meta(ge=1, le=MOST_CARDS)] = 1
    different: tuple[Trait, ...] = ()
    run: bool = False
    step: Annotated[int, Meta(ge=1, le=6)] = 1  # from each Rank of a run to the next
    total: Count = 0  # what the Ranks add up to, if that matters
    ace: tuple[Annotated[int, Meta(ge=0, le=100)], ...] = (1,)  # what an Ace may add

    def described(self) -> str:
        """The group in English: "3 cards in a run, of the same Back"."""
        phrases = self.conditions()
        if self.run:
            phrases.insert(0, "in a run" if self.step == 1 else f"in a run by steps of {self.step}")
        if self.different:
            phrases.append(f"each of a different {_traits(self.different)}")
        if self.total:
            ace = series(map(str, self.ace), "or")
            phrases.append(f"adding up to {self.total} (J, Q and K count 10, and A counts {ace})")
        return f"{counted(self.count, 'card')} {', '.join(phrases)}".strip()


class Pattern(Qualities, frozen=True, omit_defaults=True):
    """Groups of cards, no card being in two. Its own qualities hold across all the groups."""

    groups: tuple[Group, ...] = ()
    # Groups that are alike in the same way differ from each other, as the pairs of Two Pair do.
    distinct: bool = True

    @property
    def size(self) -> int:
        return sum(group.count for group in self.groups)

    def described(self) -> str:
        """The pattern in English."""
        text = ", and ".join(group.described() for group in self.groups)
        kinds = Counter(group.same for group in self.groups if group.same and not group.run)
        for same, number in kinds.items():
            if number > 1 and self.distinct:
                text += f", no two such groups sharing their {_traits(same)}"
        if conditions := self.conditions():
            text += f"; all {', '.join(conditions)}"
        return text

    def check(self, key: str) -> None:
        """Refuse a pattern that is empty or too large. `key` is its place in the amendment."""
        if not 1 <= len(self.groups) <= MOST_GROUPS:
            example = '[{ count = 2, same = ["rank"] }]'
            raise Refusal(f"{key}.groups: give from 1 to {MOST_GROUPS} groups, as in {example}.")
        if self.size > MOST_CARDS:
            raise Refusal(f"{key}.groups: that is {self.size} cards. Use at most {MOST_CARDS}.")
        if any(group.step > 1 and not group.run for group in self.groups):
            raise Refusal(f"{key}.groups: a step is only for a run. Add run = true.")


def _traits(traits: tuple[Trait, ...]) -> str:
    return series(_TRAIT_NAMES[trait] for trait in traits)
