"""A Showdown: Reveal cards, score what they make, and lose them to the pool."""

from collections.abc import Collection

from rules.errors import Refusal
from rules.games.pooker.scoring import POOKER, Scoring, Showdown, game_called, games_on
from rules.model import limits
from rules.model.action import Decision, Deed, Move, PlayerEvent
from rules.model.cards import Card, Face, is_among, listed
from rules.model.registry import is_forbidden
from rules.model.ruleset import Ruleset
from rules.model.state import State
from rules.model.transfers import Moved, check_backs, check_different, check_held, pay


class Revealed(PlayerEvent, frozen=True, tag="pooker.revealed/1"):
    """A player Revealed cards in Pooker."""

    public = True
    announced = True
    undone_as = "a Reveal"
    game = POOKER  # The next version has it as a field.

    showdown: Showdown

    def apply(self, state: State) -> State:
        return limits.used(state, self.player, _limit_key(self.game))


class RevealedIn(Revealed, frozen=True, tag="pooker.revealed/2"):
    """A player Revealed cards in a Showdown game, whose hands need not be the standard ones."""

    game: str


class Reveal(Move, frozen=True, tag="pooker.reveal/1"):
    """Reveal cards in Pooker. It is refused if they lack the `named` hand, or score nothing."""

    what = "a Reveal"
    needs_game_on = False  # Each Showdown game has its own switch.
    game = POOKER  # The next version has it as a field.

    cards: tuple[Card, ...]
    named: str | None = None
    anyway: bool = False  # the player means it, even for no score

    def decide(self, decision: Decision) -> None:
        showdown = self.judged(decision.state)
        if is_forbidden(decision, Deed("reveal", self.player, self.cards, showdown.score)):
            return
        decision.record(self._news(showdown))
        decision.record(Moved(self.cards, self.player, None, "reveal"))
        pay(decision, self.player, showdown.score, "score")

    def scoring(self, state: State) -> Scoring:
        """The game in which the cards are Revealed."""
        return game_called(state.ruleset, self.game)

    def judged(self, state: State) -> Showdown:
        """Return what the cards would score, or refuse."""
        game = self.scoring(state)
        check_may_reveal(state, self.player, game)
        check_size(self.cards, game.most_cards)
        check_different(self.cards)
        check_backs(self.cards, game.rules.backs, f"Revealed in {game.title}")
        check_held(state, self.player, self.cards)
        showdown = game.showdown(self.cards)
        if self.named and not game.holds(self.cards, self.named):
            raise Refusal(
                f"Those cards hold no {self.named}. "
                f"The best they make is: {showdown.ranking or 'nothing'}."
            )
        if guarded := [card for card in self.cards if is_among(card, game.guarded(showdown.score))]:
            raise Refusal(
                f"{listed(guarded)} may be Revealed only for a score of {game.rules.least_score} "
                f"or more, and this scores {showdown.score}."
            )
        if not showdown.score and not self.anyway:
            raise Refusal(
                "Those cards score nothing, and you would lose them. "
                'If you mean it, end the command with "anyway".'
            )
        return showdown

    def _news(self, showdown: Showdown) -> Revealed:
        return Revealed(self.player, showdown)


class RevealIn(Reveal, frozen=True, tag="pooker.reveal/2"):
    """Reveal cards in any Showdown game."""

    game: str = POOKER

    def _news(self, showdown: Showdown) -> Revealed:
        return RevealedIn(self.player, showdown, self.game)


def check_may_reveal(state: State, player: int, game: Scoring) -> None:
    """Refuse a player who may not Reveal in a game at present, whatever the cards."""
    state.in_office()
    state.check_may_hold(player)
    limits.check_limit(state, player, _limit_key(game.title), game.rules.per_nweek)


def check_size(cards: Collection[Face], most: int = 5) -> None:
    """Refuse a Reveal of too few or too many cards."""
    if not 1 <= len(cards) <= most:
        raise Refusal(
            f"A Reveal is one to {'five' if most == 5 else most} cards, and this has {len(cards)}. "
            "Make each hand a Reveal of its own."
        )


def revealable(state: State, player: int, title: str | None = None) -> list[Card]:
    """The player's cards that this Showdown game takes, or that any does."""
    games = (game for game in games_on(state.ruleset) if title in (None, game.title))
    backs = {back for game in games for back in game.rules.backs}
    return [card for card in state.hand(player) if card.back in backs]


def likely_game(ruleset: Ruleset, cards: tuple[Card, ...], named: str | None) -> str:
    """The game that a Reveal is in, if the player does not say: that in which it scores most."""
    games = games_on(ruleset)

    def merit(game: Scoring) -> tuple[bool, bool, bool, int]:
        fitting = [card.back in game.rules.backs for card in cards]
        fits = all(fitting) and len(cards) <= game.most_cards
        has_hand = not named or named in game.rules.hands
        return any(fitting), fits, has_hand, game.showdown(cards).score if fits else 0

    if len(games) > 1:
        return max(games, key=merit).title
    return games[0].title if games else POOKER


def _limit_key(title: str) -> str:
    return f"Reveal in {title}"
