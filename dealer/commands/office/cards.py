"""The Minister's commands that move cards and points: points, deal, grant and take."""

from typing import ClassVar, Self

from dealer.commands.office.duty import DECK_KEYS, Duty, Form, because
from dealer.language.command import CommandContext
from dealer.language.cursor import with_backs
from dealer.language.faces import rank_words, suit_words
from dealer.language.tokens import word_set
from rules.errors import Refusal
from rules.model.action import Action
from rules.model.cards import SUITS, Card, listed
from rules.model.state import State
from rules.office import dealing, deputy, manual

MOST_DEALT = 10_000
_AROUND_A_DEAL = word_set("to and from the a one card cards each pack packs of")
_SIGNS = {"+": "+", "plus": "+", "add": "+", "=": "=", "set": "=", "set to": "="}
_SIGNS |= dict.fromkeys(("-", "−", "–", "minus"), "-")


class EnterPoints(Duty, frozen=True):
    """Enters changes of points that the wider nomic made."""

    verbs = ("points", "point")
    usage = {"minister points Rob +5, Bob -2 because Proposal 12 passed": "or = 5, for a total"}
    deputy_may = True
    rests_on = ("points",)

    changes: tuple[tuple[int, str, int], ...]  # a player, then +, - or =, then a number
    reason: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        changes = [_change(form)]
        while not form.is_done():
            form.take("and", ";")
            changes.append(_change(form))
        if len({player for player, _, _ in changes}) < len(changes):
            raise Refusal("Name each player once.")
        return cls(tuple(changes), form.reason())

    def spelled(self, state: State) -> tuple[str, ...]:
        changes = (f"{state.name(player)} {sign}{number}" for player, sign, number in self.changes)
        return "points", listed(changes), because(self.reason)

    def deeds(self, context: CommandContext) -> list[Action]:
        actions: list[Action] = []
        for player, sign, number in self.changes:
            points = {"+": number, "-": -number, "=": number - context.state.points[player]}[sign]
            if context.player == context.state.dealer:
                actions.append(manual.Adjust(player, points, self.reason))
            else:
                actions.append(deputy.Adjust(context.player, player, points, self.reason))
        return actions


class Deal(Duty, frozen=True):
    """Deals random cards. Its words may come in any order."""

    verbs = ("deal",)
    usage = {
        "minister deal all 2 Red, Blue": "random cards, from these packs",
        "minister deal Rob 1 suit Hearts rank Q because Proposal 12": "a limited deal",
    }
    rests_on = (*DECK_KEYS, "dealing", "hand_limit")

    players: tuple[int, ...] = ()  # none means all
    count: int = 1
    backs: tuple[str, ...] = ()
    suit: str | None = None
    rank: str | None = None
    reason: str = ""

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        deal, to_all = cls(reason=form.text), False
        while not form.is_done():
            if form.take("all", "everyone", "everybody", "all players"):
                to_all = True
            else:
                deal = deal._with_next_word(form)
        if bool(deal.players) == to_all:
            raise Refusal('Name the players, or write "all".')
        return deal

    def _with_next_word(self, form: Form) -> Self:
        if player := form.maybe_player():
            return self.but(players=(*self.players, player))
        if back := form.take(*form.state.ruleset.packs):
            return self.but(backs=(*self.backs, back))
        if form.take("rank") and (rank := form.longest(rank_words(form.state.ruleset))):
            return self.but(rank=rank)
        form.take("suit")
        if not self.suit and (suit := form.longest(suit_words(form.state.ruleset))):
            return self.but(suit=suit)
        if self.count == 1 and (count := form.number()) is not None:
            if not 1 <= count <= MOST_DEALT:
                raise Refusal(f"Deal from 1 to {MOST_DEALT} cards.")
            return self.but(count=count)
        if form.take(*_AROUND_A_DEAL):
            return self
        raise form.expected("a player, a number, a Back or a Suit")

    def spelled(self, state: State) -> tuple[str, ...]:
        return (
            f"deal {listed(map(state.name, self.players)) or 'all'} {self.count}",
            listed(self.backs),
            f"suit {SUITS.get(self.suit, self.suit)}" if self.suit else "",
            f"rank {self.rank}" if self.rank else "",
            because(self.reason),
        )

    def deeds(self, context: CommandContext) -> list[Action]:
        players = tuple(dict.fromkeys(self.players)) or dealing.everyone(context.state)
        return [dealing.Deal(players, self.count, self.backs, self.suit, self.rank, self.reason)]


class MoveCards(Duty, frozen=True):
    """A command that names a player and cards, in either order."""

    action: ClassVar[type[manual.NamedCards]]
    rests_on = DECK_KEYS

    player: int
    cards: tuple[Card, ...]
    reason: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        form.take("to", "from")
        player = form.maybe_player()
        if not player and not form.card_ahead(1):
            player = form.player()
        form.take("'s", ":")
        cards = with_backs(form.cards())
        form.take("to", "from")
        return cls(player or form.player(), cards, form.reason())

    def spelled(self, state: State) -> tuple[str, ...]:
        return self.verbs[0], state.name(self.player), listed(self.cards), because(self.reason)

    def deeds(self, context: CommandContext) -> list[Action]:
        return [self.action(self.player, self.cards, self.reason)]


class Grant(MoveCards, frozen=True):
    """Gives a player cards from the pool."""

    verbs = ("grant",)
    usage = {"minister grant Rob Red AS because Proposal 12": "give cards that nobody holds"}
    action = manual.Grant


class Take(MoveCards, frozen=True):
    """Returns a player's cards to the pool."""

    verbs = ("take",)
    usage = {"minister take Rob Red AS because Judgement 4": "return cards to the pool"}
    action = manual.Take


def _change(form: Form) -> tuple[int, str, int]:
    """Read "Rob +5", or "+5 to Rob"."""
    form.take("to", "for")
    player = None if form.sees(*_SIGNS) else form.player()
    form.take(":")
    sign = form.longest(_SIGNS)
    in_debt = sign == "=" and form.take("-", "−", "–")
    if not sign or (number := form.number()) is None:
        raise form.expected("a change such as +5 or -5, or a total such as = 5,")
    form.take("points", "point")
    if not player:
        form.take("to", "for")
    return player or form.player(), sign, -number if in_debt else number
