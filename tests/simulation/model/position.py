"""The model's position: who has what, and what follows from that at a glance."""

from collections import Counter
from copy import copy
from datetime import UTC, datetime

from tests.simulation.model.cards import back_of, pack
from tests.simulation.model.rules import RULES
from tests.simulation.model.trades import Trades

START = datetime(2027, 1, 4, tzinfo=UTC)
EVERYONE = "everyone"


class Position:
    """A player is known for ever by the name that e joined under."""

    def __init__(self):
        self.rules, self.nweek, self.now, self.schedule = dict(RULES), 1, START, None
        self.numbers, self.names, self.points, self.inactive = {}, {}, {}, set()
        self.holders, self.trades = {}, Trades()
        self.adverts = {}  # the nweek of each (player, verb, card)
        self.pending = []  # amendments, each as its nweek and its changes
        self.dealer, self.secret, self.salt = None, None, None
        self.dealt = Counter()  # how many cards each player has drawn in this term
        self.deferred = []  # the deals that wait for the salt
        self.debts = []  # the draws that wait for the beacon
        self.received = Counter()  # since the last report, by (player, Back)
        self.reports = []  # each as what had been received
        self.shown = []  # each (reader, card) that the rules have lately shown
        self.era = 0  # moves on with each term
        self.amendments = []  # each as the rules before it and after it
        self.done = Counter()  # in this nweek, by (player, deed)
        self.offers_made = Counter()  # by (player, partner)
        self.endings = Counter()  # the same, for eir cancellations and the pair's settlements

    def copy(self):
        twin = copy(self)
        vars(twin).update({name: copy(part) for name, part in vars(self).items()})
        return twin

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
        return not limit or self.done[player, deed] < limit

    def receive(self, player, card):
        self.holders[card] = player
        self.received[player, back_of(card)] += 1
        self.shown.append((player, card))

    def drop_adverts(self, is_dropped):
        """Takes down each advert for which `is_dropped(player, nweek)` holds."""
        self.adverts = {key: at for key, at in self.adverts.items() if not is_dropped(key[0], at)}

    def summary(self):
        """What the product's state must come to, with players under their present names."""
        name = self.names | {"": ""}
        return {
            "holders": {card: name[holder] for card, holder in self.holders.items()},
            "points": {name[player]: points for player, points in self.points.items()},
            "steps": sorted((name[a], name[b], *rest) for a, b, *rest in self.trades.steps()),
            "adverts": {(name[who], *claim): at for (who, *claim), at in self.adverts.items()},
            "rounds": [debt.round for debt in self.debts],
            "office": [("nweek", self.nweek), ("dealer", name.get(self.dealer, ""))],
        }
