"""The market's board of adverts, and the moves that change it. None looks at who holds a card."""

from collections.abc import Iterable
from typing import Literal

from rules.errors import Refusal
from rules.model.action import Decision, Move, PlayerEvent
from rules.model.cards import RANK_NAMES, SUITS, Card, Face, backed
from rules.model.ruleset import Clauses, Ruleset
from rules.model.state import Event, RuleState, Settings, State, Value
from rules.model.text import counted
from rules.model.values import Count
from rules.office.amendment import Amended
from rules.office.nweek import Began
from rules.office.roster import Left
from rules.office.term import Vacated

Verb = Literal["want", "have"]
Cause = Literal["withdrawal", "age", "vacancy", "amendment", "departure"]


class Market(Settings, frozen=True):
    """How long an advert stands, and how many a player may have."""

    key = "market"

    open_nweeks: Count = 3  # 0 is for ever
    adverts_each: Count = 10


def clauses(ruleset: Ruleset) -> Clauses:
    """The rules of the market, in English."""
    rules: Market = ruleset[Market.key]
    yield "market size", f"A player may have {counted(rules.adverts_each, 'advert')} on the market."
    life = f"stand for {counted(rules.open_nweeks, 'nweek')}, counting the one they are made in"
    yield "market life", f"Adverts {life if rules.open_nweeks else 'never lapse'}."


class Wares(Value, frozen=True):
    """What a player claims to want or have. Whatever it leaves empty may be anything."""

    verb: Verb
    back: str = ""
    face: Face | None = None
    rank: str = ""
    suit: str = ""

    @property
    def card(self) -> Card | None:
        """The card that it names, if it names just one."""
        return backed(self.back, self.face) if self.back and self.face else None

    @property
    def in_words(self) -> str:
        """What is wanted or had, in words: "Blue QD", "any King", "any Red Heart"."""
        suit = SUITS[self.suit].removesuffix("s") if self.suit in SUITS else self.suit
        kind = self.face or RANK_NAMES.get(self.rank, self.rank) or suit or "card"
        return self.card or " ".join(filter(None, ("any", self.back, kind)))

    def cards(self, state: State) -> set[Card]:
        """Every card of the game that fits, wherever it is."""
        return {card for card in state.ruleset.deck.cards if self._fits(card)}

    def meets(self, other: "Wares", state: State) -> bool:
        """Whether one wants what the other has, going by their words alone."""
        return self.verb != other.verb and any(map(other._fits, self.cards(state)))

    def _fits(self, card: Card) -> bool:
        return (
            self.back in ("", card.back)
            and self.face in (None, card.face)
            and self.rank in ("", card.rank)
            and self.suit in ("", card.suit)
        )


class Advert(Value, frozen=True):
    """A claim on the board, with its maker and the nweek in which e last made it."""

    player: int
    claim: Wares
    nweek: int


class Board(RuleState, frozen=True):
    """The adverts that stand, oldest first."""

    public = True

    adverts: tuple[Advert, ...] = ()

    def claims_of(self, player: int) -> tuple[Wares, ...]:
        """What one player has on the board."""
        return tuple(advert.claim for advert in self.adverts if advert.player == player)

    def meeting(self, player: int, claims: Iterable[Wares], state: State) -> list[Advert]:
        """The adverts of other players that meet any of these claims."""
        others = (advert for advert in self.adverts if advert.player != player)
        return [each for each in others if any(claim.meets(each.claim, state) for claim in claims)]

    def without(self, player: int, claims: tuple[Wares, ...]) -> "Board":
        """A copy that lacks these adverts of one player."""
        kept = (each for each in self.adverts if each.player != player or each.claim not in claims)
        return Board(tuple(kept))

    def follow(self, event: Event, before: State) -> Iterable[Event]:
        """Take down what is too old, or can no longer be so. Cards that move take down nothing."""
        match event:
            case Began() if life := Market.of(before).open_nweeks:
                return _removals("age", (a for a in self.adverts if a.nweek + life <= event.nweek))
            case Vacated():
                return _removals("vacancy", self.adverts)
            case Amended():
                after = before.but(ruleset=event.ruleset)
                is_off = not Market.of(after).enabled
                void = (each for each in self.adverts if is_off or not each.claim.cards(after))
                return _removals("amendment", void)
            case Left():
                return _removals("departure", (a for a in self.adverts if a.player == event.player))
        return ()


class Advertised(PlayerEvent, frozen=True, tag="market.advertised/1"):
    """A player put claims on the board, or renewed them."""

    public = True

    claims: tuple[Wares, ...]

    def apply(self, state: State) -> State:
        kept = Board.of(state).without(self.player, self.claims).adverts
        added = (Advert(self.player, claim, state.nweek) for claim in self.claims)
        return Board((*kept, *added)).into(state)


class Met(Event, frozen=True, tag="market.met/1"):
    """A player's new adverts meet some that the reader had on the board."""

    public = True
    told_to = ["reader"]

    player: int
    reader: int


class Removed(Event, frozen=True, tag="market.removed/1"):
    """Some of a player's adverts came off the board."""

    public = True

    player: int
    claims: tuple[Wares, ...]
    cause: Cause

    def apply(self, state: State) -> State:
        return Board.of(state).without(self.player, self.claims).into(state)

    def told(self) -> Iterable[int]:
        return () if self.cause == "departure" else (self.player,)


def _removals(cause: Cause, adverts: Iterable[Advert]) -> list[Removed]:
    claims: dict[int, list[Wares]] = {}
    for advert in adverts:
        claims.setdefault(advert.player, []).append(advert.claim)
    return [Removed(player, tuple(theirs), cause) for player, theirs in claims.items()]


class Advertise(Move, frozen=True, tag="market.advertise/1"):
    """Put claims on the board. Those whose adverts a new one meets are told."""

    what = "an advert"

    claims: tuple[Wares, ...]

    def decide(self, decision: Decision) -> None:
        state, board = decision.state, Board.of(decision.state)
        state.in_office()
        state.check_may_hold(self.player)
        claims, standing = tuple(dict.fromkeys(self.claims)), board.claims_of(self.player)
        if len({*claims, *standing}) > (most := Market.of(state).adverts_each):
            raise Refusal(
                f'You may have {counted(most, "advert")}. "withdraw adverts" takes yours down.'
            )
        for claim in claims:
            if not claim.cards(state):
                raise Refusal(f"No card in the game is {claim.in_words}.")
        decision.record(Advertised(self.player, claims))
        new = [claim for claim in claims if claim not in standing]
        for reader in dict.fromkeys(each.player for each in board.meeting(self.player, new, state)):
            decision.record(Met(self.player, reader))


class Withdraw(Move, frozen=True, tag="market.withdraw/1"):
    """Take down these adverts of one's own or, if none is named, all of them."""

    what = "the withdrawal of an advert"
    needs_game_on = False

    claims: tuple[Wares, ...]

    def decide(self, decision: Decision) -> None:
        standing = Board.of(decision.state).claims_of(self.player)
        if not standing:
            raise Refusal("You have no adverts on the market.")
        for claim in self.claims:
            if claim not in standing:
                raise Refusal(f'You have no advert "{claim.verb} {claim.in_words}". Send "market".')
        decision.record(Removed(self.player, self.claims or standing, "withdrawal"))
