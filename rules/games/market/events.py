"""The board of adverts, and the events that put them up and take them down. All are public."""

from collections.abc import Iterable
from typing import Literal

from rules.games.market.claims import Claim
from rules.games.market.settings import Market
from rules.model.action import PlayerEvent
from rules.model.state import Event, RuleState, State, Value
from rules.office.amendment import Amended
from rules.office.nweek import Began
from rules.office.roster import Left
from rules.office.term import Vacated

Cause = Literal["withdrawal", "age", "vacancy", "amendment", "departure"]


class Advert(Value, frozen=True):
    """A claim on the board, with its maker and the nweek in which e last made it."""

    player: int
    claim: Claim
    nweek: int


class Board(RuleState, frozen=True):
    """The adverts that stand, oldest first."""

    public = True

    adverts: tuple[Advert, ...] = ()

    def claims_of(self, player: int) -> tuple[Claim, ...]:
        """What one player has on the board."""
        return tuple(advert.claim for advert in self.adverts if advert.player == player)

    def meeting(self, player: int, claims: Iterable[Claim], state: State) -> list[Advert]:
        """The adverts of other players that meet any of these claims."""
        others = (advert for advert in self.adverts if advert.player != player)
        return [each for each in others if any(claim.meets(each.claim, state) for claim in claims)]

    def without(self, player: int, claims: tuple[Claim, ...]) -> "Board":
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

    claims: tuple[Claim, ...]

    def apply(self, state: State) -> State:
        kept = Board.of(state).without(self.player, self.claims).adverts
        added = (Advert(self.player, claim, state.nweek) for claim in self.claims)
        return Board((*kept, *added)).into(state)


class Met(Event, frozen=True, tag="market.met/1"):
    """A player's new adverts meet some that the reader had on the board."""

    public = True

    player: int
    reader: int

    def told(self) -> Iterable[int]:
        return (self.reader,)


class Removed(Event, frozen=True, tag="market.removed/1"):
    """Some of a player's adverts came off the board."""

    public = True

    player: int
    claims: tuple[Claim, ...]
    cause: Cause

    def apply(self, state: State) -> State:
        return Board.of(state).without(self.player, self.claims).into(state)

    def told(self) -> Iterable[int]:
        return () if self.cause == "departure" else (self.player,)


def _removals(cause: Cause, adverts: Iterable[Advert]) -> list[Removed]:
    claims: dict[int, list[Claim]] = {}
    for advert in adverts:
        claims.setdefault(advert.player, []).append(advert.claim)
    return [Removed(player, tuple(theirs), cause) for player, theirs in claims.items()]
