"""The model's Ministry: what the Minister does, and what the passing of time does."""

from collections import Counter
from datetime import timedelta

from tests.simulation.model.cards import back_of
from tests.simulation.model.draws import Deal, Debt, round_after
from tests.simulation.model.position import EVERYONE, Position
from tests.simulation.model.rules import Refused, need
from tests.simulation.model.trades import Trades


class Office(Position):
    def attempt(self, deed, *arguments):
        """Calls the method of this name. If it is refused, nothing has changed."""
        before = self.copy()
        try:
            getattr(self, deed)(*arguments)
            still_owed = [debt for debt in before.debts if debt in self.debts]
            need(not any(debt.is_disturbed(before, self) for debt in still_owed))
        except Refused:
            vars(self).update(vars(before))
            raise

    def join(self, player, points):
        need(player not in self.points)
        self.numbers[player], self.points[player] = len(self.numbers) + 1, points
        self.names[player] = player

    def import_position(self, rows, nweek):
        """Imported cards were not received."""
        self.nweek = nweek
        for player, points, cards in rows:
            self.join(player, points)
            self.holders |= dict.fromkeys(cards, player)
            self.shown += [(player, card) for card in cards]

    def rename(self, player, name):
        self.names[player] = name

    def leave(self, player):
        need(player != self.dealer)
        self.take(player, self.hand(player))
        self.trades.drop(lambda pair, *_: player in pair)
        self.trades.spares.pop(player, None)
        self.drop_adverts(lambda who, _: who == player)
        del self.points[player], self.names[player]

    def set_active(self, player, active):
        self.inactive = self.inactive - {player} if active else self.inactive | {player}

    def add_points(self, player, points):
        need(points >= 0 or self.can_pay(player, -points))
        self.points[player] += points

    def import_points(self, rows, are_totals):
        for player, points in rows:
            self.add_points(player, points - self.points[player] if are_totals else points)

    def vacate(self):
        need(self.dealer)
        self.dealer, self.holders, self.trades = None, {}, Trades()
        self.deferred, self.debts, self.adverts = [], [], {}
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
        while self.deferred:
            self._deal(self.deferred.pop(0))

    def amend(self, changes):
        if any(key.startswith("trading.") and self.rules[key] != changes[key] for key in changes):
            self.trades = Trades()
        self.amendments.append((self.rules, self.rules | changes))
        self.rules = self.rules | changes
        packs = self.rules["packs"]
        self.holders = {card: who for card, who in self.holders.items() if back_of(card) in packs}
        self.shown += [(EVERYONE, card) for card in self.rules["pooker.wild"]]

    def amend_later(self, nweek, changes):
        """It is not entered if the rules are due to be like that by then."""
        expected = dict(self.rules)
        for due, earlier in sorted(self.pending, key=lambda each: each[0]):
            if self.nweek < due <= nweek:
                expected |= earlier
        if expected | changes != expected:
            self.pending.append((nweek, changes))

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
        self.attempt("take", player, cards)
        self.holders |= dict.fromkeys(cards, player)

    def deal(self, players, count=1, backs=None, suit=None, rank=None):
        need(all(map(self.can_hold, players)) and self.salt is not None)
        self._deal(Deal(players, count, backs or self.rules["packs"], suit, rank))

    def _deal(self, deal, date=None):
        players = [who for who in deal.players if self.can_hold(who) and who not in self.inactive]
        if players and deal.rounds:
            self.draw(deal._replace(players=players), date)

    def draw(self, draw, date=None):
        """Makes a draw, or owes it. `date` is that of a scheduled deal."""
        if self.rules["beacon.enabled"] or self.debts:
            self.debts.append(Debt(draw, self.copy(), round_after(date or self.now)))
        else:
            draw.make(self)

    def report(self):
        self.reports.append(self.received)
        self.received = Counter()

    def next_nweek(self, left_out=(), date=None):
        self.report()
        self.nweek, self.done = self.nweek + 1, Counter()
        if self.schedule:
            self.schedule.advance(self.now)
        if self.rules["trading.open_nweeks"]:
            self.trades.lapse(self.nweek - self.rules["trading.open_nweeks"])
        self.drop_adverts(lambda _, nweek: nweek + 3 <= self.nweek)
        for nweek, changes in self.pending:
            if nweek == self.nweek:
                self.amend(changes)
        players = [player for player in self.points if player not in {*left_out, *self.inactive}]
        deal = Deal(players, self.rules["dealing.per_nweek"], self.rules["dealing.backs"])
        if self.dealer and self.salt is None:
            self.deferred.append(deal)
        elif self.dealer:
            self._deal(deal, date)

    def pause(self, is_paused):
        need(self.schedule.is_paused != is_paused)
        self.schedule.is_paused = is_paused
        if not is_paused:
            self.schedule.skip_to(self.now)

    def keep_time(self, randomness_of):
        """`randomness_of` gives a round's number its value, or is None if no round can be had."""
        self._bring_rounds(randomness_of)
        if self.schedule and self.schedule.is_due(self.now):
            self.next_nweek(date=self.schedule.next)
        self._bring_rounds(randomness_of)

    def _bring_rounds(self, randomness_of):
        while randomness_of and self.debts and self.debts[0].due <= self.now:
            debt = self.debts.pop(0)
            debt.settle(self, randomness_of(debt.round))

    def mend_clock(self):
        """The clock was far ahead, and is right again."""
        if self.schedule:
            self.schedule.mend(self.now)
        for debt in self.debts:
            if debt.then.now > self.now and debt.due > self.now + timedelta(days=1):
                debt.round = round_after(self.now)
