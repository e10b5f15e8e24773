"""The one source of chance in a term: every deal and every blind pick is drawn here."""

from collections.abc import Collection, Iterable

from rules.errors import Refusal
from rules.model import chance
from rules.model.action import Decision
from rules.model.cards import Card
from rules.model.state import Event, State
from rules.office.debts import must_wait


class Lottery:
    """Draws cards for players, by the term's secret and salt, and any round of the beacon."""

    def __init__(self, decision: Decision) -> None:
        check_ready(decision.state)
        if must_wait(decision):
            raise Refusal(
                "That would draw at once, and the rules have every draw wait for the beacon."
            )
        term = decision.state.in_office()
        self._secret = decision.secret(term.commitment)
        self._salt = (term.salt or "") + decision.randomness
        self._drawn = dict(term.dealt)

    def in_turn(self, players: Iterable[int]) -> list[int]:
        """The order in which players draw their next cards, so that a short pool favours nobody."""
        secret, salt = self._secret, self._salt
        return sorted(players, key=lambda it: chance.lot(secret, "order", salt, it, self._nth(it)))

    def draw(self, player: int, cards: set[Card]) -> Card:
        """Draw a player's next card, and take it out of the set."""
        card = chance.draw(self._secret, self._salt, player, self._nth(player), cards)
        self._drawn[player] = self._nth(player)
        cards.remove(card)
        return card

    def choose(self, player: int, others: Iterable[int]) -> int:
        """Draw one of the other players, on a player's behalf."""
        words = "player", self._salt, player, self._nth(player)
        return min(others, key=lambda other: chance.lot(self._secret, *words, other))

    def lot(self, *words: str | int) -> bytes:
        """A random value for these words, which must never be used for another draw."""
        return chance.lot(self._secret, "rule", self._salt, *words)

    def _nth(self, player: int) -> int:
        return self._drawn.get(player, 0) + 1


class Picked(Event, frozen=True, tag="dealing.picked/1"):
    """Cards were picked at random for a player. Other events say what became of them."""

    by_chance = True

    player: int
    cards: tuple[Card, ...]

    def apply(self, state: State) -> State:
        return after_draws(state, self.player, len(self.cards))


class Chosen(Event, frozen=True, tag="dealing.chosen/1"):
    """A partner was chosen at random for a player."""

    by_chance = True

    player: int
    partner: int

    def apply(self, state: State) -> State:
        return after_draws(state, self.player, 1)


def choose_partner(decision: Decision, player: int, others: Collection[int]) -> int:
    """Choose one of the others at random for a player, and record it."""
    partner = Lottery(decision).choose(player, others)
    decision.record(Chosen(player, partner))
    return partner


def check_ready(state: State) -> None:
    """Refuse unless cards can be drawn now."""
    term = state.in_office()
    if term.salt is None:
        raise Refusal(f"Nothing is drawn until the salt from {term.salt_from} is entered.")


def pick(decision: Decision, player: int, cards: Collection[Card], count: int) -> tuple[Card, ...]:
    """Pick up to `count` of these cards at random for a player, and record it."""
    lottery, left = Lottery(decision), set(cards)
    picked = tuple(lottery.draw(player, left) for _ in range(min(count, len(left))))
    decision.record(Picked(player, picked))
    return picked


def after_draws(state: State, player: int, count: int) -> State:
    """Return the state with these draws counted, so that no lot is used twice."""
    term = state.in_office()
    dealt = {**term.dealt, player: term.dealt.get(player, 0) + count}
    return state.but(term=term.but(dealt=dealt))
