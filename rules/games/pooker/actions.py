"""Pooker's Showdown: Reveal cards, score what they make, and lose them to the pool."""

from collections.abc import Collection, Iterable
from itertools import combinations

from rules.errors import Refusal
from rules.games.pooker.settings import Pooker
from rules.model.action import Decision, Move
from rules.model.cards import Card, Face, listed
from rules.model.ranking import Ranking, contained
from rules.model.state import Event, State, Value
from rules.model.transfers import Moved, check_backs, check_different, pay


class Showdown(Value, frozen=True):
    """Revealed cards, with the best hand that they make and its score."""

    cards: tuple[Card, ...]
    ranking: Ranking | None
    score: int


class Revealed(Event, frozen=True, tag="pooker.revealed/1"):
    """A player Revealed cards."""

    public = True
    announced = True
    undone_as = "a Reveal"

    player: int
    showdown: Showdown

    def told(self) -> Iterable[int]:
        return (self.player,)


class Reveal(Move, frozen=True, tag="pooker.reveal/1"):
    """Reveal cards. It is refused if they lack the `named` hand or, unless `anyway`, score 0."""

    what = "a Reveal"

    cards: tuple[Card, ...]
    named: Ranking | None = None
    anyway: bool = False

    def decide(self, decision: Decision) -> None:
        showdown = self.judged(decision.state)
        decision.record(Revealed(self.player, showdown))
        decision.record(Moved(self.cards, self.player, None, "reveal"))
        pay(decision, self.player, showdown.score, "score")

    def judged(self, state: State) -> Showdown:
        """Return what the cards would score, or refuse."""
        rules = Pooker.of(state)
        state.in_office()
        state.check_may_hold(self.player)
        check_size(self.cards)
        check_different(self.cards)
        check_backs(self.cards, rules.backs, "Revealed in Pooker")
        if lacking := state.not_held(self.player, self.cards):
            raise Refusal(f'You do not hold {listed(lacking)}. Send "hand" to see your cards.')
        showdown = scored(self.cards, rules)
        if self.named and self.named not in contained(self.cards, rules.ace_low):
            raise Refusal(
                f"Those cards hold no {self.named}. "
                f"The best they make is: {showdown.ranking or 'nothing'}."
            )
        if not showdown.score and not self.anyway:
            raise Refusal(
                "Those cards score nothing, and you would lose them. "
                'If you mean it, end the command with "anyway".'
            )
        return showdown


def check_size(cards: Collection[Face]) -> None:
    """Refuse a Reveal of too few or too many cards."""
    if not 1 <= len(cards) <= 5:
        raise Refusal(
            f"A Reveal is one to five cards, and this has {len(cards)}. "
            "Make each Pooker hand a Reveal of its own."
        )


def scored(cards: tuple[Card, ...], rules: Pooker) -> Showdown:
    """Find the best hand among the cards, and its score."""
    best = max(contained(cards, rules.ace_low), key=rules.scores.of, default=None)
    return Showdown(cards, best, rules.scores.of(best))


def extras(showdown: Showdown, rules: Pooker) -> list[Card]:
    """The cards that add nothing to the score."""
    subsets = (some for size in range(6) for some in combinations(showdown.cards, size))
    needed = next(some for some in subsets if scored(some, rules).score == showdown.score)
    return [card for card in showdown.cards if card not in needed]


def with_back(state: State, player: int, face: Face) -> Card:
    """The card that a player means, where e may have left out its Back."""
    if isinstance(face, Card):
        return face
    backs = Pooker.of(state).backs
    held = [card for card in state.hand(player) if card.face == face and card.back in backs]
    if not held:
        raise Refusal(f'You hold no {face} of a Pooker pack. Send "hand" to see your cards.')
    if len(held) > 1:
        raise Refusal(f"You hold {' and '.join(held)}. Write the Back, to say which you mean.")
    return held[0]
