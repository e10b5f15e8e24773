"""A named move as an amendment builds it from costs and effects: its keys, checks and English."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Annotated, Literal

from msgspec import Meta

from rules.errors import Refusal
from rules.model.cards import Card, among
from rules.model.matcher import STEPS_FOR_A_TRIAL, Matcher, TooIntricate, card_sets
from rules.model.patterns import Group, Pattern
from rules.model.ruleset import Clauses, NamedTable, Ruleset, from_packs
from rules.model.text import counted, series, times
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


# Keys that mean something only beside another.
_DEPENDENTS = {
    "pay_to": "pay",
    "deal_to": "deal",
    "deal_only": "deal",
    "deal_extra": "deal",
    "choose_pack": "deal",
    "pay_if_dealt": "deal",
    "deal_if_none_taken": "take",
    "take_to": "take",
    "look_by": "look",
}


def checked(ruleset: Ruleset) -> Ruleset:
    """Refuse a move whose parts do not fit together."""
    for name, recipe in recipes(ruleset).items():
        if not name[0].isalpha() or len(name) < 2:
            raise Refusal(f"moves.{name}: name a move with a word, such as a verb.")
        if fault := next(_faults(recipe), None):
            raise Refusal(f"moves.{name}{fault}")
        if recipe.groups:
            Pattern(recipe.groups).check(f"moves.{name}")
    return ruleset


def clauses(ruleset: Ruleset) -> Clauses:
    """Each named move, in English."""
    for name, recipe in recipes(ruleset).items():
        yield f"move {name}", described(name, ruleset)
        if not recipe.enabled:
            yield f"move off {name}", f'The move "{name}" is switched off.'


def remarks(old: Ruleset, new: Ruleset) -> Iterator[str]:
    """Say what others learn by each new move, and warn if it makes points or cannot be made."""
    for name, recipe in recipes.changed(old, new).items():
        usable = recipe.usable(new.deck.cards, recipe.cards)
        if recipe.ask and not any(card.rank for card in usable):
            raise Refusal(
                f"moves.{name}.ask needs a card with a Rank and a Suit, and no card that the move "
                "may use has them. Add such a card to cards, or drop ask."
            )
        yield f'By the move "{name}", {series(_lessons(recipe))}.'
        if _makes_points(recipe) and not (recipe.per_nweek or recipe.per_player):
            yield f'Warning: "{name}" makes points without end. Give it a limit, such as per_nweek.'
        with suppress(TooIntricate):
            if recipe.groups and not recipe.is_made_from(new.deck.cards, new, STEPS_FOR_A_TRIAL):
                yield f'Warning: the groups of "{name}" can never be made.'


def _makes_points(recipe: Recipe) -> bool:
    """Whether players, alone or in league, can gain by a move without running out of cards."""
    is_lost = recipe.pay_to != "player" and not recipe.pay_if_dealt
    if recipe.gain <= (recipe.pay if is_lost else 0):
        return False
    if not recipe.discard or recipe.deal == "as many":
        return recipe.deal_extra >= 0 or not recipe.discard
    gets = recipe.deal + recipe.deal_extra
    return gets >= (1 if recipe.discard == "all" else recipe.discard)


def _lessons(recipe: Recipe) -> Iterator[str]:
    """Sentences on what a move reveals about hidden cards, and to whom."""
    yield "everyone learns who made it" + (", and whom e named" if recipe.has_partner else "")
    if recipe.named_cards or recipe.discard or recipe.show:
        kinds = f" that are {series(recipe.cards, 'or')}" if recipe.cards else ""
        making = f", making {Pattern(recipe.groups).described()}" if recipe.groups else ""
        yield f"everyone learns that e held cards{kinds}{making}"
    if recipe.show or recipe.ask:
        yield f"everyone sees the {'cards that e shows' if recipe.show else 'kind that e asks for'}"
    if recipe.look:
        seer = "everyone" if recipe.look_by == "forum" else "the mover"
        yield f"{seer} sees {_theirs(recipe.look, recipe)}"
    if recipe.take and recipe.keeps_taken:
        yield f"the mover sees {_theirs(recipe.take, recipe)}, and the report shows their Backs"
    if recipe.pay_if_dealt:
        yield "the points show everyone whether a card was left to deal"


def described(name: str, ruleset: Ruleset) -> str:
    """The rule for one move."""
    recipe = recipes(ruleset)[name]
    naming = ", naming another," if recipe.has_partner else ""
    sentences = [f'In the move "{name}", a player{naming} {effects(recipe, ruleset)}.']
    sentences += _conditions(recipe, ruleset)
    limits = [f"{times(recipe.per_nweek)} each nweek"] if recipe.per_nweek else []
    limits += [f"{times(recipe.per_player)} in the game"] if recipe.per_player else []
    if limits:
        sentences.append(f"Each player may make it only {series(limits)}.")
    if recipe.announce:
        sentences.append("The forum is told at once.")
    return " ".join(sentences)


def effects(recipe: Recipe, ruleset: Ruleset) -> str:
    """What a move costs and does, as a phrase that follows "a player"."""
    payee = {"dealer": "the Dealer", "player": "that player", "nobody": "nobody"}[recipe.pay_to]
    looks = "looks at {}" if recipe.look_by == "mover" else "has {} shown to the forum"
    takes = "takes {}" if recipe.keeps_taken else "sends {} back to the pool"
    dealt = {"mover": "is", "player": "has that player", "everyone": "has every player"}
    only = "" if recipe.deal_only is None else f" (only {series(recipe.deal_only, 'or')})"
    choice = "eir choice of " if recipe.choose_pack else ""
    source = f"from {choice}{from_packs(recipe.dealt_backs(ruleset))}{only}"
    if recipe.deal_if_none_taken:
        source += " if e took none"
    asks = f"asks that player in public for the {(recipe.ask or '').title()} of a card that e holds"
    parts = (
        (recipe.pay, f"pays {counted(recipe.pay, 'point')} to {payee}"),
        (recipe.discard, f"discards {_cards(recipe.discard)}"),
        (recipe.give, f"gives that player {_cards(recipe.give)}"),
        (recipe.show, f"shows the forum {_cards(recipe.show)}"),
        (recipe.ask, asks),
        (recipe.look, looks.format(_theirs(recipe.look, recipe))),
        (recipe.take, takes.format(_theirs(recipe.take, recipe))),
        (recipe.deal, f"{dealt[recipe.deal_to]} dealt {_cards(recipe.deal)} {source}"),
        (recipe.collect, f"collects {counted(recipe.collect, 'point')} from that player"),
        (recipe.gain, f"gains {counted(recipe.gain, 'point')}"),
    )
    return series(phrase for amount, phrase in parts if amount)


def _conditions(recipe: Recipe, ruleset: Ruleset) -> Iterator[str]:
    if recipe.held_backs is not None:
        yield f"Only cards of {from_packs(recipe.held_backs)} count."
    if recipe.cards is not None:
        yield f"Each card of eirs that it uses must be {series(recipe.cards, 'or')}."
    if recipe.deal_extra:
        change = "more" if recipe.deal_extra > 0 else "fewer"
        yield f"The deal is of {counted(abs(recipe.deal_extra), 'card')} {change} than that."
    if recipe.pay_if_dealt:
        yield "If no card is dealt, nothing is paid."
    if recipe.groups:
        yield f"The cards that e names must hold {Pattern(recipe.groups).described()}."
    if recipe.times > 1:
        yield f"By naming more cards, e may do this up to {recipe.times} times over in one move."
    if recipe.give and ruleset.hand_limit:
        yield "A card that is given to a full hand goes back to the pool."


def _cards(amount: int | str) -> str:
    if isinstance(amount, int):
        return counted(amount, "card")
    return "all eir cards" if amount == "all" else "as many cards as e gave up,"


def _theirs(amount: int | str, recipe: Recipe) -> str:
    labels = recipe.their_cards
    which = "" if labels is None else f" among those that are {series(labels, 'or')}"
    which += f" of that {recipe.ask.title()}" if recipe.ask else ""
    if isinstance(amount, int):
        return f"{counted(amount, 'random card')} of that player's{which}"
    return f"all of that player's cards{which.replace(' among those', '')}"


def _faults(recipe: Recipe) -> Iterator[str]:
    """Each fault, as the rest of a sentence that begins with the move's key."""
    for key, needed in _DEPENDENTS.items():
        if getattr(recipe, key) != getattr(Recipe(), key) and not getattr(recipe, needed):
            yield f".{key} means nothing without {needed}. Add that."
    if not any(recipe.amounts().values()):
        yield f" does nothing. Give it one of: {', '.join(recipe.amounts())}."
    if recipe.discard == "all" and recipe.named_cards:
        yield '.discard: "all" leaves no card to give or show. Write a number.'
    if recipe.deal == "as many" and not (recipe.discard or recipe.give):
        yield '.deal: "as many" means as many as were discarded or given. Add discard or give.'
    if recipe.cards is not None and not (recipe.discard or recipe.show or recipe.named_cards):
        yield ".cards limits what is discarded, given or shown. To limit a deal, write deal_only."
    if (recipe.ask or recipe.their_cards is not None) and not (recipe.take or recipe.look):
        yield ": ask and their_cards limit what is taken or looked at. Add take or look."
    if recipe.times > 1 and (recipe.groups or recipe.ask or not recipe.named_cards):
        yield ".times needs a number of cards to discard, give or show, and no groups or ask."
    if (size := Pattern(recipe.groups).size) > recipe.named_cards:
        yield f".groups has {size} cards. Have the move discard, give or show that many."
