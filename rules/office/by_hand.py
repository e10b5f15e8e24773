"""What the Minister enters by hand: named cards, outside points and an opening position."""

from collections.abc import Iterable

from rules.errors import Refusal
from rules.model.action import Action, Decision, Entry, Move, OfficeNews
from rules.model.cards import Card, listed
from rules.model.state import Event, State, Value
from rules.model.text import one_line
from rules.model.transfers import ByHand, Moved, Paid, Passed, check_different, check_free, pay
from rules.office.claims import Claim, ClaimInPrivate
from rules.office.debts import Owed, next_round
from rules.office.lottery import check_ready, pick
from rules.office.term import SaltOwed, Vacated


class Granted(ByHand, frozen=True, tag="by_hand.granted/1"):
    """The Minister gave a player cards with these Backs."""

    undone_as = "a grant"

    backs: tuple[str, ...]


class Taken(ByHand, frozen=True, tag="by_hand.taken/1"):
    """The Minister took this many cards from a player."""

    undone_as = "a take"

    count: int


class Adjusted(ByHand, frozen=True, tag="by_hand.adjusted/1"):
    """The Minister entered a change of points that the wider nomic made."""

    undone_as = "a change of points"

    points: int


class PositionOpened(Event, frozen=True, tag="by_hand.opened/1"):
    """A game in progress was taken over, in this nweek."""

    public = True
    heading = OfficeNews.heading

    nweek: int

    def apply(self, state: State) -> State:
        return state.but(nweek=self.nweek)


class PositionWithdrawn(Event, frozen=True, tag="by_hand.position_withdrawn/1"):
    """The opening position of these players was wrong, and was taken back."""

    public = True
    heading = OfficeNews.heading
    told_to = ["players"]

    players: tuple[int, ...]


class NamedCards(Action, frozen=True):
    """An action of the Minister's on particular cards."""

    player: int
    cards: tuple[Card, ...]
    reason: str

    def checked_reason(self, state: State) -> str:
        """Refuse unless the player and the cards are fit, and return the reason, tidied."""
        state.in_office()
        state.check_may_hold(self.player)
        check_different(self.cards)
        return one_line(self.reason, "A reason")


class Grant(NamedCards, frozen=True, tag="by_hand.grant/1"):
    """Give a player cards that nobody holds."""

    def decide(self, decision: Decision) -> None:
        reason = self.checked_reason(decision.state)
        check_free(decision.state, self.cards)
        backs = tuple(sorted(card.back for card in self.cards))
        decision.record(Granted(self.player, reason, backs))
        decision.record(Moved(self.cards, None, self.player, "grant"))


class Take(NamedCards, frozen=True, tag="by_hand.take/1"):
    """Return a player's cards to the pool."""

    def decide(self, decision: Decision) -> None:
        state = decision.state
        reason = self.checked_reason(state)
        if lacking := state.not_held(self.player, self.cards):
            raise Refusal(f"{state.name(self.player)} does not hold {listed(lacking)}.")
        decision.record(Taken(self.player, reason, len(self.cards)))
        decision.record(Moved(self.cards, self.player, None, "take"))


class TakeAtRandom(Action, frozen=True, tag="by_hand.take_at_random/1"):
    """Return random cards of a player's to the pool."""

    player: int
    count: int
    reason: str

    def decide(self, decision: Decision) -> None:
        decision.state.check_may_hold(self.player)
        reason = one_line(self.reason, "A reason")
        if not decision.state.hand(self.player):
            raise Refusal(f"{decision.state.name(self.player)} holds no cards.")
        check_ready(decision.state)
        TakeOwed(next_round(decision), self.player, self.count, reason).order(decision)


class TakeOwed(Owed, frozen=True, tag="beacon.take_owed/1"):
    """A take at random waits for the beacon."""

    what = "a take at random"

    player: int
    count: int
    reason: str

    def concerns(self) -> tuple[int, ...]:
        return (self.player,)

    def stakes(self, then: State) -> tuple[Card, ...]:
        return then.hand(self.player)

    def draw(self, decision: Decision) -> None:
        cards = pick(decision, self.player, self.stakes(decision.state), self.count)
        decision.record(Taken(self.player, self.reason, len(cards)))
        decision.record(Moved(cards, self.player, None, "take"))


class Adjust(Action, frozen=True, tag="by_hand.adjust/1"):
    """Add to a player's points, or subtract from them."""

    player: int
    points: int
    reason: str

    def decide(self, decision: Decision) -> None:
        decision.state.check_playing(self.player)
        reason = one_line(self.reason, "A reason")
        if self.points:
            pay(decision, self.player, self.points, "outside")
            decision.record(Adjusted(self.player, reason, self.points))


class Holding(Value, frozen=True):
    """One player's points and cards in an opening position."""

    player: int
    points: int
    cards: tuple[Card, ...]


class OpenPosition(Action, frozen=True, tag="by_hand.open/1"):
    """Take over a game in progress. Its cards may wait for the first Dealer, but no later one."""

    holdings: tuple[Holding, ...]
    nweek: int

    def decide(self, decision: Decision) -> None:
        past = [event for entry in decision.past(1) for event in entry.events]
        withdrawals = [at for at, event in enumerate(past) if isinstance(event, PositionWithdrawn)]
        standing = past[max(withdrawals, default=0) :]
        if any(isinstance(event, Moved | PositionOpened) for event in standing):
            raise Refusal("Play has begun on this ledger. Import into a new one.")
        ever_vacated = any(isinstance(event, Vacated) for event in past)
        for holding in self.holdings:
            player = holding.player
            pay(decision, player, holding.points - decision.state.points[player], "opening")
            if holding.cards:
                if ever_vacated:
                    decision.state.in_office()
                decision.state.check_may_hold(player)
                check_different(holding.cards)
                check_free(decision.state, holding.cards)
                decision.record(Moved(holding.cards, None, player, "opening"))
        decision.record(PositionOpened(self.nweek))


class WithdrawPosition(Action, frozen=True, tag="by_hand.withdraw_position/1"):
    """Take back the opening position's cards and points, so that another can be opened."""

    def decide(self, decision: Decision) -> None:
        entries, state = list(decision.past(1)), decision.state
        if not (opened := standing_position(entries)):
            raise Refusal("There is no opening position to withdraw.")
        if (state.term and state.term.owed) or any(map(_is_play, entries)):
            raise Refusal(
                "Play has begun on this ledger, so the import can no longer be replaced. Mend it "
                "with `dealer grant`, `take`, `points` and `player`, or import into a new ledger."
            )
        for holder in sorted(set(state.holders.values())):
            decision.record(Passed(state.hand(holder), holder, None, "withdrawn"))
        for paid in opened.events:
            if isinstance(paid, Paid):
                excess = paid.points
                if not state.ruleset.points.allows_debt:  # E may have been fined since.
                    excess = min(excess, state.points[paid.player])
                pay(decision, paid.player, -excess, "opening")
        decision.record(PositionWithdrawn(tuple(players_in(opened, state))))


def standing_position(entries: Iterable[Entry]) -> Entry | None:
    """The entry that opened a position, unless there is none or it was withdrawn."""
    found = [each for each in entries if isinstance(each.action, OpenPosition | WithdrawPosition)]
    return found[-1] if found and isinstance(found[-1].action, OpenPosition) else None


def players_in(opened: Entry, state: State) -> list[int]:
    """The players of an opening position who have not left."""
    assert isinstance(opened.action, OpenPosition)
    return [each.player for each in opened.action.holdings if each.player in state.roster]


def _is_play(entry: Entry) -> bool:
    """Whether an entry shows that play has begun: a player or a card moved. A claim does not."""
    if isinstance(entry.action, Move) and not isinstance(entry.action, Claim | ClaimInPrivate):
        return True
    return any(
        (isinstance(event, Moved) and event.how not in ("opening", "withdrawn", "return"))
        or (isinstance(event, Owed) and not isinstance(event, SaltOwed))
        for event in entry.events
    )
