"""The duties that move cards and points, and that of sending players their hands."""

from typing import Self

from dealer.duties.duty import DECK_KEYS, Asks, Duty, is_deputy
from dealer.duties.form import Form
from dealer.language.command import Answer, CommandContext
from dealer.language.cursor import with_backs
from dealer.language.faces import rank_words, suit_words
from dealer.language.tokens import word_set
from rules.errors import Refusal
from rules.model.action import Action
from rules.model.cards import SUITS, Card, listed
from rules.model.state import State
from rules.office import by_hand, dealing, deputy, waiting

MOST_DEALT = 10_000
_AROUND_A_DEAL = word_set("to and from the a one card cards each pack packs of")
_EVERYONE = ("all", "everyone", "everybody", "all players")
_SIGNS = {"+": "+", "plus": "+", "add": "+", "=": "=", "set": "=", "set to": "="}
_SIGNS |= dict.fromkeys(("-", "−", "–", "minus"), "-")


class Deal(Duty, frozen=True):
    """Deals random cards. Its words may come in any order."""

    verbs = ("deal",)
    usage = {
        "minister deal all 2 Red, Blue": "random cards, from these packs",
        "minister deal Rob 1 suit Hearts rank Q because Proposal 12": "a limited deal",
    }
    asks = Asks.FIRST
    rests_on = (*DECK_KEYS, "dealing", "hand_limit")
    short_form = (
        "minister deal @PLAYERS|all COUNT [BACKS] [suit SUIT_NAME] [rank RANK] [because REASON]"
    )

    players: tuple[int, ...] = ()  # none means all
    count: int = 1
    backs: tuple[str, ...] = ()
    suit: str | None = None
    rank: str | None = None
    reason: str = ""

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        deal, to_all = cls(reason=form.text()), False
        while not form.is_done():
            if form.take(*_EVERYONE):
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
        return self.but(players=(*self.players, form.player()))

    @property
    def suit_name(self) -> str | None:
        return self.suit and SUITS.get(self.suit, self.suit)

    def actions(self, context: CommandContext) -> list[Action]:
        players = self._takers(context.state)
        return [dealing.Deal(players, self.count, self.backs, self.suit, self.rank, self.reason)]

    def will_do(self, context: CommandContext) -> Answer:
        return Answer("minister.will_deal", self.but(players=self._takers(context.state)))

    def outcome(self, context: CommandContext, after: State) -> Answer:
        if owed := waiting.new_draws(context.state, after):
            return Answer("minister.owed", owed[0])
        got = {
            player: len(after.hand(player)) - len(context.state.hand(player))
            for player in self._takers(after)
        }
        full = [player for player in got if not after.room(player)]
        return Answer("minister.dealt", {"got": got, "count": self.count, "full": full})

    def _takers(self, state: State) -> tuple[int, ...]:
        return tuple(dict.fromkeys(self.players)) or dealing.everyone(state)


class Grant(Duty, frozen=True):
    """Gives a player cards from the pool."""

    verbs = ("grant",)
    usage = {"minister grant Rob Red AS because Proposal 12": "give cards that nobody holds"}
    rests_on = DECK_KEYS
    short_form = "minister grant @PLAYER CARDS because REASON"

    player: int
    cards: tuple[Card, ...]
    reason: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        player = _player_first(form)
        cards = with_backs(form.cards())
        return cls(player or _player_last(form), cards, form.reason())

    def actions(self, context: CommandContext) -> list[Action]:
        return [by_hand.Grant(self.player, self.cards, self.reason)]

    def outcome(self, context: CommandContext, after: State) -> Answer | None:
        is_over = 0 < after.ruleset.hand_limit < len(after.hand(self.player))
        return Answer("minister.over_the_limit", self.player) if is_over else None


class Take(Duty, frozen=True):
    """Returns a player's cards to the pool: those named, or else some at random."""

    verbs = ("take",)
    usage = {
        "minister take Rob Red AS because Judgement 4": "return cards to the pool",
        "minister take Rob random 1 because Judgement 4": "or so many, at random",
    }
    may_draw = True
    rests_on = DECK_KEYS

    player: int
    cards: tuple[Card, ...]
    reason: str
    at_random: int = 0

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        at_random = _count_at_random(form)
        player = _player_first(form)
        at_random = at_random or _count_at_random(form)
        cards = () if at_random else with_backs(form.cards())
        return cls(player or _player_last(form), cards, form.reason(), at_random)

    def spell(self, state: State) -> str:
        which = listed(self.cards) or f"random {self.at_random}"
        return f"minister take {state.name(self.player)} {which} because {self.reason}"

    def actions(self, context: CommandContext) -> list[Action]:
        if self.at_random:
            return [by_hand.TakeAtRandom(self.player, self.at_random, self.reason)]
        return [by_hand.Take(self.player, self.cards, self.reason)]

    def outcome(self, context: CommandContext, after: State) -> Answer | None:
        owed = waiting.new_draws(context.state, after)
        return Answer("minister.owed", owed[0]) if self.at_random and owed else None


class SendHands(Duty, frozen=True):
    """Mails players their hand reports."""

    verbs = ("send hands", "send hand")
    usage = {"minister send hands to all": "or to Rob: mail each eir own hand"}
    short_form = "minister send hands to @PLAYERS|all"
    outcome_block = "minister.hands_sent"

    players: tuple[int, ...] = ()  # none means all

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        form.take("to")
        return cls() if form.take(*_EVERYONE) or form.is_done() else cls(form.players())

    def run(self, context: CommandContext) -> None:
        for player in self.players or context.state.roster:
            context.transaction.write(player, Answer("general.hand"))


def _player_first(form: Form) -> int | None:
    """The player, unless the cards come before em."""
    form.take("to", "from")
    player = form.maybe_player() or (None if form.card_ahead(1) else form.player())
    form.take("'s", ":")
    return player


def _player_last(form: Form) -> int:
    form.take("to", "from")
    return form.player()


def _count_at_random(form: Form) -> int:
    """Read "random 2", "2 cards at random" or "a random card". It is 0 if none comes next."""
    start = form.at
    count = 1 if form.take("a", "one") else form.number()
    form.take("cards", "card")
    if not form.take("at random", "random"):
        form.at = start
        return 0
    if count is None and (count := form.number()) is None:
        count = 1
    if not 1 <= count <= MOST_DEALT:
        raise Refusal(f"Take from 1 to {MOST_DEALT} cards.")
    form.take("cards", "card")
    return count


class EnterPoints(Duty, frozen=True):
    """Enters changes of points that the wider nomic made."""

    verbs = ("points", "point")
    usage = {"minister points Rob +5, Bob -2 because Proposal 12 passed": "or = 5, for a total"}
    deputy_may = True
    rests_on = ("points",)
    outcome_block = "minister.points"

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

    def spell(self, state: State) -> str:
        changes = (f"{state.name(player)} {sign}{number}" for player, sign, number in self.changes)
        return f"minister points {listed(changes)} because {self.reason}"

    def actions(self, context: CommandContext) -> list[Action]:
        actions: list[Action] = []
        for player, sign, number in self.changes:
            points = {"+": number, "-": -number, "=": number - context.state.points[player]}[sign]
            if is_deputy(context):
                actions.append(deputy.Adjust(context.player, player, points, self.reason))
            else:
                actions.append(by_hand.Adjust(player, points, self.reason))
        return actions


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
