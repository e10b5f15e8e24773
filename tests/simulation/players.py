"""What players choose to write: mostly what will work, given the model's game, and some slips."""

from tests.simulation.model.cards import back_of, contained, face_of, pack, rank_of, suit_of
from tests.simulation.model.rules import SCORES

QUESTIONS = ("hand", "trades", "history", "points", "report", "rules", "help", "market")


class Players:
    def __init__(self, random, game):
        self.random, self.game = random, game

    def anyone(self):
        return self.random.choice(list(self.game.points))

    def message(self):
        """An author and eir commands."""
        random, author = self.random, self.anyone()
        if random.random() < 0.4:  # Or few Trades would get all four steps in time.
            steps = [(player, step) for player in self.game.points for step in self._owed(player)]
            if steps:
                author, step = random.choice(steps)
                return author, [step]
        kinds = (self.reveal, self.go_on, self.offer, self.state, self.cancel, self.ask)
        chosen = random.choices(kinds, (6, 4, 4, 1, 1, 2), k=random.choice((1, 1, 1, 2, 3)))
        return author, [kind(author) for kind in chosen]

    def reveal(self, player):
        random, rules = self.random, self.game.rules
        held = [card for card in self.game.hand(player) if back_of(card) in rules["pooker.backs"]]
        cards = self._likely_to_score(held) if held else []
        if random.random() < 0.1:  # One card alone may have a twin, and get a choice.
            return "reveal", tuple(map(face_of, cards[:1] or ["Red 2C"])), None, True
        if not cards or random.random() < 0.15:
            cards += self._some(player, random.randint(1, 2))
        rankings = contained(cards[:5], rules["pooker.ace_low"])
        claim = random.choice([None, None, None, *rankings, random.choice(list(SCORES))])
        if random.random() < 0.3:
            cards = [self._without_back(card) for card in cards]
        return "reveal", tuple(cards), claim, random.random() < 0.3

    def _without_back(self, card):
        """Only Red is named among faces. Another pack may be retired, and be read as a typo."""
        return card if back_of(card) == "Red" and self.random.random() < 0.7 else face_of(card)

    def _likely_to_score(self, held):
        tries = []
        for _ in range(6):
            first, second = self.random.choices(held, k=2)
            ranks = {rank_of(first), rank_of(second)}
            suited = [card for card in held if suit_of(card) == suit_of(first)]
            tries += [[card for card in held if rank_of(card) in ranks][:5], suited[:5]]
            tries.append(self.random.sample(held, min(5, len(held))))
        return max(tries, key=lambda cards: len(contained(cards, ace_low=True)))

    def go_on(self, player):
        return self.random.choice(self._owed(player) or [self.offer(player)])

    def _owed(self, player):
        """The steps that the player's open Trades lack."""
        trades, steps = self.game.trades, []
        for (giver, partner), (give, get) in trades.offers.items():
            if partner == player and trades.offers.get((player, giver)) != (get, give):
                steps.append(("offer", giver, tuple(sorted(get)), tuple(sorted(give))))
            if giver == player and not trades.has(player, partner, "statement"):
                steps.append(("state", self.random.choice((partner, None))))
        return steps

    def offer(self, player):
        partner, count = self._partner(player), self.random.choice((1, 1, 1, 2, 3))
        give, get = (
            self._some(player, count),
            self._some(partner, count + 1 if self._slips() else count),
        )
        return "offer", partner, tuple(give), tuple(get)

    def state(self, player):
        return "state", self.random.choice((None, self._partner(player)))

    def cancel(self, player):
        steps = self.game.trades.steps()
        partners = [partner for who, partner, *_ in steps if who == player and partner]
        return "cancel", self.random.choice([*partners, self._partner(player)])

    def advert(self):
        if self.random.random() < 0.1:
            return "withdraw_adverts", None
        return "advertise", self.random.choice(("want", "have")), self.random.choice(pack("Red"))

    def ask(self, player):
        if self.random.random() < 0.6:
            return "ask", self.random.choice(QUESTIONS)
        command = self.random.choice((self.reveal, self.offer, self.cancel))(player)
        return "preview", command

    def _slips(self):
        return self.random.random() < 0.05

    def _partner(self, player):
        others = [other for other in self.game.points if other not in (player, self.game.dealer)]
        return self.anyone() if self._slips() or not others else self.random.choice(others)

    def _some(self, player, count):
        """Mostly cards that the player holds."""
        cards = self.game.hand(player)
        if len(cards) < count or self._slips():
            cards = pack(self.random.choice(self.game.rules["packs"]))
        return self.random.sample(cards, count)
