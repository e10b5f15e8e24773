"""A named move, as an amendment builds it from costs and effects."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta

from rules.model.cards import Card
from rules.model.deck import among
from rules.model.matcher import Matcher, card_sets
from rules.model.patterns import Group, Pattern
from rules.model.ruleset import NamedTable, Ruleset
from rules.model.values import Backs, Count, Labels, Value

Cards = Annotated[int, Meta(ge=0, le=100)]


class Recipe(Value, frozen=True, omit_defaults=True):
    """What a move costs and does. "The partner" is the other player, whom the mover names."""

    pay: Count = 0
    pay_to: Literal["dealer", "player", "nobody"] = "dealer"
    pay_if_dealt: bool = False  # it is free if it deals nothing
    gain: Count = 0
    collect: Count = 0  # points from the partner

    # The mover's own cards, which e names in this order.
    discard: Cards | Literal["all"] = 0
    give: Cards = 0
    show: Cards | Literal["all"] = 0
    ask: Literal["rank", "suit"] | None = None  # one more, whose like e wants of the partner
    cards: Labels | None = None  # what each of those must be
    groups: tuple[Group, ...] = ()  # what they must make together

    # Random cards from the pool.
    deal: Cards | Literal["as many"] = 0
    deal_to: Literal["mover", "player", "everyone"] = "mover"
    deal_only: Labels | None = None
    deal_extra: Annotated[int, Meta(ge=-100, le=100)] = 0  # added to the deal, and not multiplied
    deal_if_none_taken: bool = False
    choose_pack: bool = False  # the mover names one of the packs to be dealt from

    # Random cards of the partner's.
    take: Cards | Literal["all"] = 0
    take_to: Literal["mover", "pool"] = "mover"
    look: Cards | Literal["all"] = 0
    look_by: Literal["mover", "forum"] = "mover"
    their_cards: Labels | None = None  # the only ones that can be taken or looked at

    backs: Backs | None = None  # the packs that it deals from or, if it deals none, works on
    times: Annotated[int, Meta(ge=1, le=100)] = 1  # by naming more cards, it can be multiplied
    per_nweek: Count = 0  # 0 is no limit
    per_player: Count = 0  # in the whole game
    announce: bool = False  # the forum hears at once, and not only in the report
    enabled: bool = True

    @property
    def named_cards(self) -> int:
        """How many cards the mover names."""
        amounts = (self.discard, self.give, self.show, 1 if self.ask else 0)
        return sum(amount for amount in amounts if isinstance(amount, int))

    @property
    def touches_partners_hand(self) -> bool:
        return bool(self.give or self.take or self.look or (self.deal and self.deal_to == "player"))

    @property
    def has_partner(self) -> bool:
        pays_em = self.pay and self.pay_to == "player"
        return bool(self.touches_partners_hand or self.collect or pays_em)

    @property
    def held_backs(self) -> Backs | None:
        """The only Backs that it works on in players' hands, if there is such a limit."""
        return None if self.deal else self.backs

    @property
    def keeps_taken(self) -> bool:
        return self.take_to == "mover"

    def usable(self, cards: Iterable[Card], labels: Labels | None) -> tuple[Card, ...]:
        """Those of some held cards that it works on, and that fit these labels."""
        backs = self.held_backs
        return among((card for card in cards if backs is None or card.back in backs), labels)

    def is_made_from(self, cards: Iterable[Card], ruleset: Ruleset, steps: int) -> bool:
        """Whether some of these cards make its groups. It may raise `TooIntricate`."""
        sets = card_sets(ruleset.deck, ruleset.packs)
        return bool(Matcher(sets, steps).find(Pattern(self.groups), sets.of(cards)))

    def amounts(self) -> dict[str, int | str]:
        """The amount of each cost and effect."""
        keys = ("pay", "gain", "collect", "discard", "give", "show", "deal", "take", "look")
        return {key: getattr(self, key) for key in keys}

    def multiplied(self, by: int) -> "Recipe":
        """The move made several times over."""
        return self.but(**{k: n * by for k, n in self.amounts().items() if isinstance(n, int)})

    def dealt_backs(self, ruleset: Ruleset) -> Backs:
        """The packs that it deals from."""
        if self.backs is not None:
            return self.backs
        return ruleset.packs if self.choose_pack else ruleset.dealing.backs


recipes = NamedTable("moves", Recipe)
