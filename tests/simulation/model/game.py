"""The game as the rulings tell it, in plain dicts and lists. It shares no code with the product."""

from collections import Counter
from itertools import product

from tests.simulation.model.cards import back_of, face_of
from tests.simulation.model.draws import Deal, Pinch
from tests.simulation.model.office import Office
from tests.simulation.model.position import EVERYONE
from tests.simulation.model.rules import hands_in, need


class Game(Office):
    """The players' moves."""

    def readings(self, player, named):
        """Each set of cards that may be meant, where some are named by their faces alone."""
        held = [card for card in self.hand(player) if back_of(card) in self.rules["pooker.backs"]]
        options = [
            [name] if back_of(name) else [card for card in held if face_of(card) == name]
            for name in named
        ]
        picks = list(product(*options))
        if len(picks) > 1:
            picks = [cards for cards in picks if len(set(cards)) == len(cards)]
        return list({frozenset(cards): cards for cards in picks}.values())

    def reveal(self, player, cards, claim=None, anyway=False):
        need(1 <= len(cards) <= 5 and len(set(cards)) == len(cards))
        need(all(back_of(card) in self.rules["pooker.backs"] for card in cards))
        need(self.may(player, "reveal", self.rules["pooker.per_nweek"]))
        rankings = hands_in(cards, self.rules)
        score = max(rankings.values(), default=0)
        need(claim in (None, *rankings) and (score or anyway))
        self.take(player, cards)
        self.shown += [(EVERYONE, card) for card in cards]
        self.points[player] += score
        self.done[player, "reveal"] += 1

    def make(self, player, partner, name, cards):
        """A named move. None of the simulation's both gives cards and gets them."""
        move = Counter(self.rules[f"moves.{name}"])
        need(self.can_hold(player) and partner != player)
        need(partner is None or self.can_hold(partner))
        need(self.may(player, name, move["per_nweek"]) and self.can_pay(player, move["pay"]))
        if move["deal"] or move["take"]:
            limit = self.rules["hand_limit"]
            need(self.salt is not None and not 0 < limit <= len(self.hand(player)) - len(cards))
            need(not move["deal"] or player not in self.inactive)
        self.done[player, name] += 1
        self.points[player] += move["gain"] - move["pay"]
        self.points[self.dealer] += move["pay"]
        self.take(player, cards)
        if move["give"]:
            self._give(partner, cards)
        if move["take"]:
            self.draw(Pinch(player, partner))
        if move["deal"]:
            self.draw(Deal([player], move["deal"], self.rules["dealing.backs"], but=cards))

    def _give(self, partner, cards):
        """A gift to a full hand is received, and goes back to the pool."""
        for card in cards:
            has_room = self.has_room(partner)
            self.receive(partner, card)
            if not has_room:
                self.take(partner, [card])

    def advertise(self, player, verb, card):
        self.adverts[player, verb, card] = self.nweek
        need(self.can_hold(player) and [who for who, *_ in self.adverts].count(player) <= 10)
        self.shown.append((EVERYONE, card))

    def withdraw_adverts(self, player, _):
        need(any(who == player for who, *_ in self.adverts))
        self.drop_adverts(lambda who, _: who == player)

    def may_trade(self, player, partner):
        may_be_partner = partner is None or (self.can_hold(partner) and partner != player)
        return self.can_hold(player) and may_be_partner

    def state_trade(self, player, partner=None):
        need(self.may_trade(player, partner))
        partner = partner or self.trades.waiting_for_statement(player)
        if partner is None:
            self.trades.keep_spare(player, self.nweek)
            return
        self.trades.step(player, partner, self.nweek, stated=True)
        self._try(player, partner)

    def offer(self, player, partner, give, get, stated):
        need(self.may_trade(player, partner))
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
            self.done[giver, "trade"] += 1
        self.trades.drop(lambda pair, *_: pair == {player, partner})
