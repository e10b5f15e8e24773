"""What the Minister chooses to do. A deed is a method of the model's game, and its arguments."""

from tests.simulation.model.cards import RANKS, SUITS, pack
from tests.simulation.model.rules import RULES, SCORES
from tests.support import relay

_PACKS = (*RULES["packs"], "Gold", "Sea Green")
_SYLLABLES = ("ba", "de", "fi", "go", "ku", "la", "me", "ni", "po", "ru", "sa", "ti")
_BACKS = ("dealing.backs", "trading.backs", "pooker.backs")
_ONLY_AT_THE_SHELL = ("appoint", "take_and_undo", "import_points", "amend_later")


def _always_fits(changes):
    """Whether an amendment only sets numbers, and so fits the rules however late it comes."""
    return all(isinstance(value, int) for value in changes.values())


class Minister:
    def __init__(self, random, game):
        self.random, self.game = random, game
        self._names_used = set()

    def first_laws(self, setting):
        if setting.beacon:
            yield "amend", {f"beacon.{key}": value for key, value in relay.RULES.items()}

    def deed_by_mail(self):
        while True:
            name, *arguments = deed = self.deed()
            if name not in _ONLY_AT_THE_SHELL and (name != "amend" or _always_fits(*arguments)):
                return deed

    def deed(self):
        schedule = self.game.schedule
        # Little can happen in a vacancy or without salt, so neither lasts long.
        weights = {
            self.deal: 20,
            self.next_nweek: 2 if self.game.schedule else 7,
            self.pause: 0 if not schedule else 20 if schedule.is_paused else 3,
            self.report: 4,
            self.grant: 8,
            self.take: 5,
            self.add_points: 8,
            self.import_points: 1,
            self.amend: 7,
            self.roster: 8,
            self.vacate: 1,
            self.appoint: 2 if self.game.dealer else 150,
            self.add_salt: 40 if self.game.salt is None else 1,
        }
        [choose] = self.random.choices(list(weights), list(weights.values()))
        return choose()

    def _anyone(self):
        return self.random.choice(list(self.game.points))

    def _some(self, things, most):
        return self.random.sample(things, self.random.randint(1, min(most, len(things))))

    def _seldom(self, things):
        return self.random.choice(things) if self.random.random() < 0.25 else None

    def _new_name(self):
        name = "".join(self.random.sample(_SYLLABLES, 4)).title()
        if name in self._names_used:
            return self._new_name()
        self._names_used.add(name)
        return name

    def deal(self):
        random, game = self.random, self.game
        players = [who for who in game.points if who != game.dealer or random.random() < 0.05]
        backs = random.choice(([], game.rules["pooker.backs"], self._some(game.rules["packs"], 2)))
        limits = self._seldom(SUITS), self._seldom(RANKS)
        return "deal", self._some(players, 9), random.randint(1, 6), tuple(backs), *limits

    def next_nweek(self):
        return "next_nweek", [player for player in self.game.points if self.random.random() < 0.1]

    def pause(self):
        return "pause", not self.game.schedule.is_paused

    def import_points(self):
        are_totals, players = self.random.random() < 0.5, self._some(list(self.game.points), 5)
        lowest = 0 if are_totals else -5
        rows = [(player, self.random.randint(lowest, 20)) for player in players]
        return "import_points", rows, are_totals

    def report(self):
        return ("report",)

    def grant(self):
        cards = pack(self.random.choice(self.game.rules["packs"]))
        # Five in a row, going round the corner, make the straights that chance seldom does.
        ranks = (RANKS * 2)[self.random.choice((0, 0, 4, 9, 9, 11)) :][:5]
        suits = self.random.choice((SUITS, SUITS[:1], SUITS[-1:]))
        run = [f"Red {rank}{self.random.choice(suits)}" for rank in ranks]
        return "grant", self._anyone(), self.random.choice((run, self._some(cards, 2)))

    def take(self):
        player = self._anyone()
        cards = self._some([*self.game.hand(player), "Red AS"], 3)
        return self.random.choice(("take", "take", "take_and_undo")), player, sorted(set(cards))

    def add_points(self):
        player = self._anyone()
        everything = -self.game.points[player]
        return "add_points", player, self.random.choice((5, 10, -3, everything, everything - 1))

    def amend(self):
        random, rules = self.random, self.game.rules
        ranking = random.choice(list(SCORES))
        choices = [
            {"pooker.scores": rules["pooker.scores"] | {ranking: random.randint(0, 25)}},
            {"pooker.ace_low": random.random() < 0.5},
            {"trading.fee": random.randint(0, 3)},
            {"trading.open_nweeks": random.randint(0, 3)},
            {"dealing.per_nweek": random.randint(0, 3)},
            {random.choice(_BACKS): ["Red", *self._some(rules["packs"], 4)]},
            self._repack(),
            self._repack(),
        ]
        changes = random.choice(choices)
        lists = {key: list(dict.fromkeys(changes[key])) for key in _BACKS if key in changes}
        if _always_fits(changes) and random.random() < 0.4:
            return "amend_later", self.game.nweek + random.randint(1, 3), changes
        return "amend", changes | lists

    def _repack(self):
        """Adds a pack or retires one. The Red Pack stays, so that there is always a game."""
        back, rules = self.random.choice(_PACKS[1:]), self.game.rules
        if back in rules["packs"]:
            return {
                key: [each for each in rules[key] if each != back] for key in ("packs", *_BACKS)
            }
        return {key: [*rules[key], back] for key in ("packs", *self._some(_BACKS, 3))}

    def roster(self):
        player, players = self._anyone(), len(self.game.points)
        if self.random.random() < 0.25:
            return "rename", player, self._new_name()
        if self.random.random() < 0.5:
            return "set_active", player, player in self.game.inactive
        if players > self.random.randint(4, 8):
            return "leave", player
        return "join", self._new_name(), self.random.randint(0, 10)

    def vacate(self):
        return ("vacate",)

    def appoint(self):
        return "appoint", self._anyone(), self.random.randbytes(32), self.random.random() < 0.4

    def add_salt(self):
        return "add_salt", self.random.randbytes(8).hex()
