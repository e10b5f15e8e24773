"""The model's open Trades: who has made which step, and in which nweek."""


class Trades:
    def __init__(self):
        self.open = {}  # the pair -> {(player, "statement" or "offer"): nweek}
        self.offers = {}  # (player, partner) -> (give, get), oldest first
        self.spares = {}  # player -> the nweeks of statements that serve no Trade yet
        self.last_offered = {}  # player -> partner

    def __copy__(self):
        twin = Trades()
        twin.open = {pair: dict(steps) for pair, steps in self.open.items()}
        twin.offers = dict(self.offers)
        twin.last_offered = dict(self.last_offered)
        twin.spares = {player: list(nweeks) for player, nweeks in self.spares.items()}
        return twin

    def made_in(self, player, partner, step):
        """The nweek of a step, or None if it has not been made."""
        return self.open.get(frozenset((player, partner)), {}).get((player, step))

    def has(self, player, partner, step):
        return self.made_in(player, partner, step) is not None

    def waiting_for_statement(self, player):
        """The partner in the oldest Trade that has the player's offer, and not eir statement."""
        for giver, partner in self.offers:
            if giver == player and not self.has(player, partner, "statement"):
                return partner
        return None

    def unclear_partners(self, player, offered):
        """Those among whom the player must choose, if eir statement names nobody."""
        served = self.waiting_for_statement(player)
        others = [other for pair in self.open if player in pair for other in pair - {player}]
        partners = {*others, *offered}
        unstated = [other for other in partners if not self.has(player, other, "statement")]
        is_clear = not served or (unstated == [served] and self.last_offered[player] == served)
        return [] if is_clear else unstated

    def keep_spare(self, player, nweek):
        self.spares.setdefault(player, []).append(nweek)

    def step(self, player, partner, nweek, *, stated, offer=None):
        steps = self.open.setdefault(frozenset((player, partner)), {})
        if (player, "statement") not in steps and self.spares.get(player):
            steps[player, "statement"] = self.spares[player].pop(0)
        if stated:
            steps[player, "statement"] = nweek
        if offer:
            steps[player, "offer"] = nweek
            self.offers[player, partner] = offer
            self.last_offered[player] = partner

    def agreed(self, player, partner):
        """What the player gives and gets, if all four steps stand and the offers mirror."""
        if len(self.open[frozenset((player, partner))]) < 4:
            return None
        give, get = self.offers[player, partner]
        return (give, get) if self.offers[partner, player] == (get, give) else None

    def drop(self, is_dropped):
        """Takes away each step for which `is_dropped(pair, player, nweek)` holds."""
        for pair, steps in list(self.open.items()):
            for (player, step), nweek in list(steps.items()):
                if is_dropped(pair, player, nweek):
                    del steps[player, step]
            if not steps:
                del self.open[pair]
        self.offers = {key: offer for key, offer in self.offers.items() if self.has(*key, "offer")}

    def steps(self):
        named = [
            (player, *(pair - {player}), step, nweek)
            for pair, steps in self.open.items()
            for (player, step), nweek in steps.items()
        ]
        spares = [
            (who, "", "statement", nweek) for who in self.spares for nweek in self.spares[who]
        ]
        return sorted(named + spares)

    def lapse(self, last_nweek):
        self.drop(lambda pair, player, nweek: nweek <= last_nweek)
        for nweeks in self.spares.values():
            nweeks[:] = [nweek for nweek in nweeks if nweek > last_nweek]
