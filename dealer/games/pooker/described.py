"""A Reveal that describes its cards, as in "my pair of sevens", and what it means in a hand."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product

from dealer.games.pooker.commands import MOST_READINGS, MOST_TRIES, Reveal
from dealer.language.command import Ambiguous, CommandContext, Order
from dealer.language.faces import PLURAL_RANKS
from rules.errors import Refusal
from rules.games.pooker.actions import revealable
from rules.games.pooker.settings import Pooker
from rules.model.action import Action
from rules.model.cards import SUITS, Card, Face, face_of, in_order
from rules.model.ranking import KINDS, Ranking, contained
from rules.model.state import State, Value


class Wanted(Value, frozen=True):
    """So many cards of this sort or, with no count, all that the player holds."""

    count: int | None
    rank: str | None = None
    suit: str | None = None
    back: str | None = None
    name: str | None = None  # of a card that has no Rank or Suit

    @classmethod
    def like(cls, face: Face) -> "Wanted":
        back = face.back if isinstance(face, Card) else None
        name = None if face.rank else face.removeprefix(f"{back} ")
        return cls(1, face.rank, face.suit, back, name)

    def choices(self, hand: Sequence[Card]) -> Iterator[tuple[Card, ...]]:
        """Each set of this sort that a hand holds."""
        fitting = [
            card
            for card in hand
            if self.rank in (None, card.rank)
            and self.suit in (None, card.suit)
            and self.back in (None, card.back)
            and self.name in (None, card.face)
        ]
        return combinations(fitting, self.count or max(len(fitting), 1))

    def spell(self) -> str:
        if self.count == 1 and (self.name or (self.rank and self.suit)):
            face = self.name or face_of(self.rank or "", self.suit or "")
            return f"{self.back or ''} {face}".strip()
        plurals = {rank: word for word, rank in PLURAL_RANKS.items() if word != "deuces"}
        count = ("all", "one of", "two", "three", "four", "five")[self.count or 0]
        rank = self.rank and plurals.get(self.rank, self.rank)
        noun = " of ".join(filter(None, (rank, self.suit and SUITS.get(self.suit, self.suit))))
        words = (count, "my" if count in ("all", "one of") else None, self.back, noun)
        return " ".join(filter(None, words))


class DescribedReveal(Order, frozen=True):
    """A Reveal of the cards that fit a description. If several sets do, the player chooses."""

    wanted: tuple[Wanted, ...]
    named: Ranking | None = None

    def spell(self, state: State) -> str:
        if not self.wanted:
            return f"reveal my {self.named}"
        named = f" as {self.named}" if self.named else ""
        return f"reveal {', '.join(each.spell() for each in self.wanted)}{named}"

    def in_full(self, context: CommandContext) -> Reveal:  # type: ignore[override]
        context.state.in_office()
        reveals = [
            Reveal(cards, self.named) for cards in self._readings(context.state, context.player)
        ]
        if not reveals:
            raise Refusal('You hold no such Pooker cards. Send "hand" to see your cards.')
        if len(reveals) > MOST_READINGS:
            raise Refusal('Your hand makes that in many ways. Name the cards; "hand" lists them.')
        if reveals[1:]:
            raise Ambiguous("your hand makes that in more than one way", reveals)
        return reveals[0]

    def actions(self, context: CommandContext) -> list[Action]:
        return self.in_full(context).actions(context)

    def _readings(self, state: State, player: int) -> list[tuple[Card, ...]]:
        hand = revealable(state, player)
        size = sum(KINDS[self.named]) if self.named in KINDS else 5
        parts = [
            list(islice(each.choices(hand), MOST_TRIES + 1))
            for each in self.wanted or [Wanted(size)]
        ]
        tries = list(islice(product(*parts), MOST_TRIES + 1))
        if len(tries) > MOST_TRIES:
            raise Refusal(
                'Your hand is too large to guess from. Name the cards; "hand" lists them.'
            )
        picks = (in_order(card for part in each for card in part) for each in tries)
        different = dict.fromkeys(cards for cards in picks if len(set(cards)) == len(cards))
        if self.wanted or not self.named:
            return list(different)
        ace_low = Pooker.of(state).ace_low
        return [cards for cards in different if self.named in contained(cards, ace_low)]
