"""A Minister who keeps enacting the vocabulary at random, and players who use what e enacts."""

from tests.simulation.minister import Minister
from tests.simulation.players import Players

MOVES = {
    "buy": {"deal": 1},
    "toss": {"discard": 2, "deal": 1},
    "gift": {"give": 1},
    "pinch": {"take": 1},
}
TWINS = [{"count": 2, "same": ["rank", "suit"]}]


def random_move(random, name):
    prices = {key: random.choice((0, 0, 1, 3)) for key in ("pay", "gain", "per_nweek")}
    return {f"moves.{name}": MOVES[name] | prices}


def random_amendment(random, cards):
    """One change. A wild card is chosen from these, so that it is likely to be in a hand."""
    choices = [
        {"hand_limit": random.choice((0, 6, 9, 12))},
        {"points.negative": random.random() < 0.6},
        {"trading.unequal": random.random() < 0.7},
        {"trading.per_nweek": random.randint(0, 2)},
        {"pooker.per_nweek": random.randint(0, 2)},
        {"pooker.wild": [random.choice([card for card in cards if "Red" in card] or ["Red 2S"])]},
        {"pooker.hands": {"Twins": {"score": random.randint(1, 9), "groups": TWINS}}},
        random_move(random, random.choice(list(MOVES))),
    ]
    return random.choice(choices)


class Lawmaker(Minister):
    def first_laws(self, setting):
        yield from super().first_laws(setting)
        yield from (("amend", random_move(self.random, name)) for name in MOVES)

    def deed(self):
        if self.random.random() < 0.4:
            return "amend", random_amendment(self.random, list(self.game.holders))
        return super().deed()


class Movers(Players):
    def message(self):
        if self.random.random() < 0.6:
            return super().message()
        author, name = self.anyone(), self.random.choice(list(MOVES))
        if name == "pinch" and self.game.rules["beacon.enabled"]:
            name = "gift"  # Moves could wait behind its draw, and the model has no agenda.
        partner = self._partner(author) if name in ("gift", "pinch") else None
        cards = self._some(author, MOVES[name].get("discard") or MOVES[name].get("give", 0))
        return author, [("make", partner, name, tuple(cards))]

    def offer(self, player):
        _, partner, give, get = super().offer(player)
        return "offer", partner, give, get[: self.random.randint(1, 3)]
