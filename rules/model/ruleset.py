"""The ruleset: every value that an amendment can change without a change of code."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from types import GenericAlias
from typing import Annotated, Any, Generic, NamedTuple, Self, TypeVar, cast

import msgspec
from msgspec import Meta, Struct

from rules.model import plugins
from rules.model.beacon import Beacon
from rules.model.cards import Deck, ExtraRank, ExtraSuit, shared_deck
from rules.model.text import counted, series
from rules.model.values import Backs, Count, Labels, Value

Clauses = Iterator[tuple[str, str]]
"""Rules in English. Each has a key that stays the same when the rule is amended.

One may go on in further lines. Those that are indented are a script, to be shown as they are.
"""

STANDARD_PACKS = ("Red", "Blue", "Fish", "Corporate")

T = TypeVar("T")


class Dealing(Value, frozen=True):
    """The deal with which each nweek begins."""

    per_nweek: Count = 1
    backs: Backs = ("Red", "Blue")


class Newcomers(Value, frozen=True):
    """What a new player starts with. With no `backs`, the cards are those of the nweekly deal."""

    cards: Count = 0
    points: Count = 0
    backs: Backs | None = None


class Points(Value, frozen=True):
    """How the Dealer keeps points."""

    negative: bool = False  # a balance may be below zero
    on_credit: bool = True  # if it may, a player can spend points that e does not have
    changes_only: bool = False  # the nomic's scorekeeper has the totals, and the Dealer none

    @property
    def allows_debt(self) -> bool:
        return self.negative or self.changes_only

    @property
    def allows_credit(self) -> bool:
        return self.changes_only or (self.negative and self.on_credit)


class Section(NamedTuple):
    """One key at the top of the ruleset."""

    kind: Any
    default: Any
    clauses: Callable[["Ruleset"], Clauses] | None = None  # of the game whose key it is
    plugin: str | None = None  # the key exists only while this plug-in is switched on


class Ruleset(dict[str, Any]):
    """The values in force, by their keys in an amendment. It is never changed in place.

    It is a dict, and not a struct, because each game adds a section when it is registered. The
    keys of no one game are declared here with their defaults, and can be read as attributes.
    """

    packs: Annotated[Backs, Meta(min_length=1, max_length=20)] = STANDARD_PACKS
    extra_suits: dict[str, ExtraSuit] = {}
    extra_ranks: dict[str, ExtraRank] = {}
    extra_cards: dict[str, tuple[str, ...]] = {}
    removed_cards: Labels = ()
    hand_limit: Count = 0
    plugins: tuple[str, ...] = ()
    dealing: Dealing = Dealing()
    newcomers: Newcomers = Newcomers()
    points: Points = Points()
    beacon: Beacon = Beacon()

    def __init__(self, **values: Any) -> None:
        sections = sections_with(values.get("plugins", ()))
        defaults = {key: it.default for key, it in sections.items() if key not in values}
        # The given order is kept, since a sealed amendment lists its changes in that order.
        super().__init__(values | defaults)
        vars(self).update((key, self[key]) for key in _OWN_SECTIONS)

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Make one from plain data, or raise a `msgspec.ValidationError` that names the key."""
        switched_on = msgspec.convert(values, _WithPlugins).plugins
        sections = sections_with(switched_on)
        checked = msgspec.convert(values, _shape(tuple(SECTIONS)), strict=False)
        return cls(**{key: getattr(checked, key) for key in values if key in sections})

    def but(self, **changes: Any) -> Self:
        """A copy with these keys changed."""
        return type(self)(**self | changes)

    @cached_property
    def deck(self) -> Deck:
        """Every card that exists under these rules."""
        suits, ranks = tuple(self.extra_suits.items()), tuple(self.extra_ranks.items())
        named = tuple(self.extra_cards.items())
        return shared_deck(self.packs, suits, ranks, named, self.removed_cards)

    @cached_property
    def coined(self) -> frozenset[str]:
        """The names of the hands, moves, games and the like that these rules define."""
        return frozenset(name for section in self.values() for name in _names_in(section))

    def clauses(self) -> dict[str, str]:
        """The rules in English."""
        of_games = (it.clauses for it in sections_with(self.plugins).values() if it.clauses)
        writers = dict.fromkeys((_card_clauses, _dealing_clauses, _other_clauses, *of_games))
        return {key: sentence for write in writers for key, sentence in write(self)}

    def changes_from(self, old: "Ruleset") -> list[str]:
        """What differs from an older ruleset, in English."""
        was, now = old.clauses(), self.clauses()
        sentences = []
        for key, sentence in now.items():
            if key not in was:
                sentences.append(sentence)
            elif sentence != was[key] and "\n" in sentence:
                sentences += [sentence, f"Before: {was[key]}"]
            elif sentence != was[key]:
                sentences.append(f"{sentence} (Before: {was[key]})")
        sentences += [f"Repealed: {sentence}" for key, sentence in was.items() if key not in now]
        return sentences or ["Nothing changes in play."]


_OWN_SECTIONS = {
    key: Section(kind, getattr(Ruleset, key)) for key, kind in Ruleset.__annotations__.items()
}
SECTIONS = dict(_OWN_SECTIONS)  # and those of the games


class NamedTable(Generic[T]):
    """A table of things that amendments name, such as moves. Call it to get those of a ruleset."""

    def __init__(self, key: str, item: type[T]) -> None:
        self.key, self.kind = key, GenericAlias(dict, (str, item))

    def __call__(self, ruleset: Ruleset) -> dict[str, T]:
        return cast("dict[str, T]", ruleset[self.key])

    def changed(self, old: Ruleset, new: Ruleset) -> dict[str, T]:
        """Those that an amendment adds or alters."""
        return {name: it for name, it in self(new).items() if it != self(old).get(name)}


def per_ruleset(work_out: Callable[[Ruleset], T]) -> Callable[[Ruleset], T]:
    """Keep a result with its ruleset. An equal one may list its rules in another order."""

    def kept(ruleset: Ruleset) -> T:
        results: dict[object, T] = vars(ruleset).setdefault("results", {})
        if work_out not in results:
            results[work_out] = work_out(ruleset)
        return results[work_out]

    return kept


class _WithPlugins(Struct):
    plugins: tuple[str, ...] = ()


def sections_with(switched_on: tuple[str, ...]) -> dict[str, Section]:
    """The sections of a ruleset that has these plug-ins. Refuses if one is not installed."""
    for name in switched_on:
        plugins.require(name)
    return {key: it for key, it in SECTIONS.items() if it.plugin in (None, *switched_on)}


def from_packs(backs: Backs | None) -> str:
    """Names some packs in a sentence: "the Red and Blue Packs". None is all of them."""
    if backs is None:
        return "every pack"
    return f"the {series(backs)} {'Packs' if backs[1:] else 'Pack'}" if backs else "no pack"


def _names_in(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        parts = tuple(value.values())
    else:
        parts = msgspec.structs.astuple(value) if isinstance(value, Struct) else ()
    for part in parts:
        yield from _names_in(part)


def _card_clauses(rules: Ruleset) -> Clauses:
    yield "packs", f"The packs are {series(rules.packs)}."
    for name, suit in rules.extra_suits.items():
        colour = f", whose colour is {suit.colour}" if suit.colour else ""
        yield f"suit {name}", f"There is a Suit of {name} in {from_packs(suit.backs)}{colour}."
    for name, rank in rules.extra_ranks.items():
        place = f"just above {rank.above}" if rank.above else "below all others"
        yield f"rank {name}", f"There is a Rank {name} in {from_packs(rank.backs)}, {place}."
    for back, names in rules.extra_cards.items():
        for name in names:
            yield f"card {back} {name}", f"There is a card {back} {name}, with no Rank or Suit."
    for label in rules.removed_cards:
        yield f"removed {label}", f"Every card that is {label} is out of the game."


def _dealing_clauses(rules: Ruleset) -> Clauses:
    cards, packs = counted(rules.dealing.per_nweek, "card"), from_packs(rules.dealing.backs)
    yield "dealing", f"Each player is dealt {cards} each nweek, from {packs}."
    if rules.hand_limit:
        limit = counted(rules.hand_limit, "card")
        yield "hand limit", f"A hand of {limit} is full, and a full hand is dealt nothing."
    newcomers = rules.newcomers
    if newcomers.cards:
        packs = packs if newcomers.backs is None else from_packs(newcomers.backs)
        yield "first hand", f"A newcomer is dealt {counted(newcomers.cards, 'card')}, from {packs}."
    if newcomers.points:
        yield "first points", f"A newcomer is given {counted(newcomers.points, 'point')}."


def _other_clauses(rules: Ruleset) -> Clauses:
    if rules.points.changes_only:
        rule = "The Dealer refuses nothing for want of points, and reports only its own changes."
    elif rules.points.allows_credit:
        rule = "Points may go below zero, and a player may spend points that e does not have."
    elif rules.points.negative:
        rule = "Points may go below zero, but a player may spend only what e has."
    else:
        rule = "Points never go below zero."
    yield "points", rule
    yield from rules.beacon.clauses()


@cache
def _shape(keys: tuple[str, ...]) -> type[Struct]:
    """The struct against which a ruleset with these sections is checked."""
    fields = [(key, SECTIONS[key].kind, SECTIONS[key].default) for key in keys]
    return msgspec.defstruct("Ruleset", fields, bases=(Value,))
