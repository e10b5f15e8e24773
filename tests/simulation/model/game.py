"""The game as the rulings tell it, in plain dicts and lists. It shares no code with the product."""

from collections import Counter
from itertools import product

from tests.simulation.model.cards import back_of, contained, face_of, lot, pack, rank_of, suit_of
from tests.simulation.model.trades import Trades

SCORES = {
    "five of a kind": 20,
    "royal flush": 20,
    "straight flush": 18,
    "four of a kind": 16,
    "full house": 14,
    "flush": 12,
    "straight": 11,
    "three of a kind": 5,
    "two pair": 3,
    "pair": 1,
}
RULES = {
    "packs": ["Red", "Blue", "Fish", "Corporate"],
    "dealing.per_nweek": 1,
    "dealing.backs": ["Red", "Blue"],
    "trading.backs": ["Red", "Blue", "Fish", "Corporate"],
    "trading.fee": 1,
    "trading.open_nweeks": 2,
    "pooker.backs": ["Red", "Blue"],
    "pooker.ace_low": True,
    "pooker.scores": SCORES,
    "pooker.wild": [],
    "pooker.hands": {},
    "pooker.per_nweek": 0,
    "trading.unequal": False,
    "trading.per_nweek": 0,
    "hand_limit": 0,
    "points.negative": False,
}


def hands_in(cards, rules):
    """Each hand that the cards make, with its score. The only new hand that it knows is Twins."""
    faces = [pack(back_of(card)) if card in rules["pooker.wild"] else [card] for card in cards]
    made = {}
    for reading in product(*faces):
        names = contained(reading, rules["pooker.ace_low"])
        made |= {name: rules["pooker.scores"][name] for name in names}
        if rules["pooker.hands"] and len(set(map(face_of, reading))) < len(reading):
            made["twins"] = rules["pooker.hands"]["Twins"]["score"]
    return {name: made[name] for name in (*SCORES, "twins") if name in made}


class Refused(Exception):
    """Raised before anything has changed."""


def need(condition):
    if not condition:
        raise Refused


class Game:
    def __init__(self):
        self.rules, self.nweek = dict(RULES), 1
        self.numbers, self.points, self.inactive = {}, {}, set()
        self.holders, self.received, self.trades = {}, {}, Trades()
        self.dealer, self.secret, self.salt = None, None, None
        self.dealt, self.owed = Counter(), []
        self.era = 0  # moves on with each term
        self.amendments = []  # each as the rules before it and after it
        self.done = Counter()  # by (nweek, player, deed)
        self.offers_made = Counter()  # by (player, partner)
        self.endings = Counter()  # the same, for eir cancellations and the pair's settlements

    def hand(self, player):
        return sorted(card for card, holder in self.holders.items() if holder == player)

    def pool(self, backs):
        cards = [card for back in backs if back in self.rules["packs"] for card in pack(back)]
        return [card for card in cards if card not in self.holders]

    def can_hold(self, player):
        return self.dealer is not None and player in self.points and player != self.dealer

    def can_pay(self, player, points):
        return not points or self.points[player] >= points or self.rules["points.negative"]

    def has_room(self, player, more=1):
        limit = self.rules["hand_limit"]
        return more <= 0 or not limit or len(self.hand(player)) + more <= limit

    def may(self, player, deed, limit):
        return not limit or self.done[self.nweek, player, deed] < limit

    def receive(self, player, card):
        self.holders[card] = player
        self.received.setdefault(player, Counter())[back_of(card)] += 1

    def join(self, player, points):
        self.numbers[player], self.points[player] = len(self.numbers) + 1, points

    def leave(self, player):
        need(player != self.dealer)
        for card in self.hand(player):
            del self.holders[card]
        self.trades.drop(lambda pair, *_: player in pair)
        self.trades.spares.pop(player, None)
        del self.points[player]

    def set_active(self, player, active):
        self.inactive = self.inactive - {player} if active else self.inactive | {player}

    def add_points(self, player, points):
        need(points >= 0 or self.can_pay(player, -points))
        self.points[player] += points

    def vacate(self):
        need(self.dealer)
        self.dealer, self.holders, self.trades, self.owed = None, {}, Trades(), []
        self.era += 1

    def appoint(self, player, secret, awaits_salt):
        if player == self.dealer:
            return
        if self.dealer:
            self.vacate()
        self.dealer, self.secret, self.dealt = player, secret, Counter()
        self.salt = None if awaits_salt else ""
        self.era += 1

    def add_salt(self, salt):
        need(self.dealer and self.salt is None)
        self.salt = salt
        while self.owed:
            self._deal(*self.owed.pop(0))

    def amend(self, changes):
        if any(key.startswith("trading.") and self.rules[key] != changes[key] for key in changes):
            self.trades = Trades()
        self.amendments.append((self.rules, self.rules | changes))
        self.rules = self.rules | changes
        packs = self.rules["packs"]
        self.holders = {card: who for card, who in self.holders.items() if back_of(card) in packs}

    def grant(self, player, cards):
        need(self.can_hold(player) and set(cards) <= set(self.pool(self.rules["packs"])))
        for card in cards:
            self.receive(player, card)

    def take(self, player, cards):
        need(set(cards) <= set(self.hand(player)))
        for card in cards:
            del self.holders[card]

    def take_and_undo(self, player, cards):
        """Cards that come back by an undo are not received."""
        self.take(player, cards)
        self.holders |= dict.fromkeys(cards, player)

    def deal(self, players, count=1, backs=None, suit=None, rank=None):
        need(all(map(self.can_hold, players)) and self.salt is not None)
        self._deal(players, count, backs or self.rules["packs"], suit, rank)

    def _deal(self, players, count, backs, suit=None, rank=None):
        players = [who for who in players if self.can_hold(who) and who not in self.inactive]
        for _ in range(count):
            for player in sorted(players, key=lambda player: self._lot("order", player)):
                pool = [card for card in self.pool(backs) if suit in (None, suit_of(card))]
                pool = [card for card in pool if rank in (None, rank_of(card))]
                if pool and self.has_room(player):
                    _, card = min((self._lot("draw", player, card), card) for card in pool)
                    self.receive(player, card)
                    self.dealt[player] += 1

    def _lot(self, kind, player, *card):
        number, nth = self.numbers[player], self.dealt[player] + 1
        return lot(self.secret, kind, self.salt, number, nth, *card)

    def report(self):
        received, self.received = self.received, {}
        return {player: Counter() for player in self.points} | received

    def next_nweek(self, left_out=()):
        self.nweek += 1
        if self.rules["trading.open_nweeks"]:
            self.trades.lapse(self.nweek - self.rules["trading.open_nweeks"])
        players = [player for player in self.points if player not in {*left_out, *self.inactive}]
        rounds = (players, self.rules["dealing.per_nweek"], self.rules["dealing.backs"])
        if self.dealer and self.salt is None:
            self.owed.append(rounds)
        elif self.dealer:
            self._deal(*rounds)

    def revealed(self, player, named):
        """The cards meant, where some may be named by their faces alone."""
        held = [card for card in self.hand(player) if back_of(card) in self.rules["pooker.backs"]]
        meant = [
            [name] if back_of(name) else [card for card in held if face_of(card) == name]
            for name in named
        ]
        need(all(len(cards) == 1 for cards in meant))
        return [card for [card] in meant]

    def reveal(self, player, named, claim=None, anyway=False):
        cards = self.revealed(player, named)
        need(1 <= len(cards) <= 5 and len(set(cards)) == len(cards))
        need(all(back_of(card) in self.rules["pooker.backs"] for card in cards))
        need(self.may(player, "reveal", self.rules["pooker.per_nweek"]))
        rankings = hands_in(cards, self.rules)
        score = max(rankings.values(), default=0)
        need(claim in (None, *rankings) and (score or anyway))
        self.take(player, cards)
        self.points[player] += score
        self.done[self.nweek, player, "reveal"] += 1

    def make(self, player, partner, name, cards):
        """A named move. None of the simulation's both gives cards and gets them."""
        move = Counter(self.rules[f"moves.{name}"])
        need(self.can_hold(player) and partner != player)
        need(partner is None or self.can_hold(partner))
        need(self.may(player, name, move["per_nweek"]) and self.can_pay(player, move["pay"]))
        need(set(cards) <= set(self.hand(player)))
        if move["deal"] or move["take"]:
            limit = self.rules["hand_limit"]
            need(self.salt is not None and not 0 < limit <= len(self.hand(player)) - len(cards))
            need(not move["deal"] or player not in self.inactive)
        self.done[self.nweek, player, name] += 1
        self.points[player] += move["gain"] - move["pay"]
        self.points[self.dealer] += move["pay"]
        for card in cards:  # A discard is set aside until the deal is over.
            has_room = partner and self.has_room(partner)
            if partner:
                self.receive(partner, card)
            self.holders[card] = partner if has_room else "aside"
        if move["take"] and self.hand(partner):
            self.receive(
                player, min(self.hand(partner), key=lambda c: self._lot("draw", player, c))
            )
            self.dealt[player] += 1
        self._deal([player], move["deal"], self.rules["dealing.backs"])
        self.take("aside", self.hand("aside"))

    def state_trade(self, player, partner=None):
        need(self.can_hold(player))
        partner = partner or self.trades.waiting_for_statement(player)
        if partner is None:
            self.trades.keep_spare(player, self.nweek)
            return
        need(self.can_hold(partner) and partner != player)
        self.trades.step(player, partner, self.nweek, stated=True)
        self._try(player, partner)

    def offer(self, player, partner, give, get, *, stated):
        need(self.can_hold(player) and self.can_hold(partner) and partner != player)
        need(len(give) == len(get) or self.rules["trading.unequal"])
        need(give and get and len({*give, *get}) == len(give) + len(get))
        need(self.may(player, "trade", self.rules["trading.per_nweek"]))
        need(all(back_of(card) in self.rules["trading.backs"] for card in (*give, *get)))
        self.trades.step(player, partner, self.nweek, stated=stated, offer=({*give}, {*get}))
        self.offers_made[player, partner] += 1
        self._try(player, partner)

    def cancel(self, player, partner):
        need(any(self.trades.has(player, partner, step) for step in ("statement", "offer")))
        self.trades.drop(lambda pair, who, _: pair == {player, partner} and who == player)
        self.endings[player, partner] += 1

    def _try(self, player, partner):
        agreed, fee = self.trades.agreed(player, partner), self.rules["trading.fee"]
        if not agreed:
            return
        sides = ((player, partner, agreed[0]), (partner, player, agreed[1]))
        for who, _, cards in sides:
            gained = len(agreed[0]) + len(agreed[1]) - 2 * len(cards)
            within_limits = self.may(who, "trade", self.rules["trading.per_nweek"])
            able = self.can_pay(who, fee) and cards <= {*self.hand(who)}
            if not (able and within_limits and self.has_room(who, gained)):
                return
        for giver, taker, cards in sides:
            for card in cards:
                self.receive(taker, card)
            self.points[giver] -= fee
            self.points[self.dealer] += fee
            self.endings[giver, taker] += 1
            self.done[self.nweek, giver, "trade"] += 1
        self.trades.drop(lambda pair, *_: pair == {player, partner})
