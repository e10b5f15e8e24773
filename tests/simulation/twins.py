"""Two games that differ only in the faces that one player holds, and get the same mail."""

import re
from contextlib import closing
from datetime import timedelta
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

from rules.games.attack_poker.events import Tables
from tests.simulation.driver import Driver, codes_in
from tests.simulation.lawmaking import MOVES, random_amendment, random_move
from tests.simulation.model.cards import back_of, face_of, pack
from tests.simulation.setting import Setting
from tests.simulation.wording import previewed, written
from tests.support.nomic import address_of

HOLDER = "Rob"
OTHERS = ("Bob", "Carol")
_QUESTIONS = ("hand", "trades", "history", "report", "points", "rules", "help", "attack show")
_SEAL = re.compile(r"\b[0-9a-f]{64}\b")
_CODE = re.compile(r"(\b|%20)[2-9][2-9A-Z]{9}(\b|(?=%))")


class Twins:
    def __init__(self, folder, seed):
        self.random, self.has_forum = Random(seed), seed % 2 == 1
        setting = Setting("nothing" if self.has_forum else None)
        self.games = [Driver(folder / name, setting) for name in ("one", "two")]
        self.public_route = "list" if self.has_forum else "private"
        self.letters, self.steps = [], 0
        backs = ("Red", "Blue", "Red", "Fish")
        cards = {back: self.random.sample(pack(back), 12) for back in sorted(set(backs))}
        self.hands = {player: [cards[back].pop() for back in backs] for player in OTHERS}
        self.secrets = [[cards[back].pop() for back in backs] for _ in self.games]
        # A pair in one game only, so that the holder's own letters differ widely.
        twin = f"Blue {face_of(self.secrets[0][0])}"
        if all(twin not in hand for hand in (*self.hands.values(), self.secrets[1])):
            self.secrets[0][1] = twin

    def play(self, steps):
        """Yields, for each step, its story and what the others saw of it in each game."""
        with closing(self.games[0].store.ledger), closing(self.games[1].store.ledger):
            yield "the opening", self._in_both(self._open)
            kinds = (
                self._write,
                self._forge,
                self._probe,
                self._attack,
                self._minister,
                self._wait,
            )
            for _ in range(steps):
                [kind] = self.random.choices(kinds, (8, 4, 4, 4, 2, 1))
                for story, act in kind():
                    seen = self._in_both(act)
                    if not all(map(self._is_still_secret, self.games, self.secrets)):
                        return
                    yield story, seen

    def _in_both(self, act):
        self.steps += 1
        # The same secret for a new table, in both.
        secrets = SimpleNamespace(token_bytes=lambda size: Random(self.steps).randbytes(size))
        with patch("dealer.play.transaction.secrets", secrets):
            letters = [act(game) for game in self.games]
        self.letters += letters[0]
        return [
            [_seen(each) for each in sent if each.recipient != address_of(HOLDER)]
            for sent in letters
        ]

    def _is_still_secret(self, game, secret):
        return game.hand(HOLDER) >= set(secret)

    def _open(self, game):
        for player in ("Orc", HOLDER, *OTHERS):
            game.minister("join", player, 10)
        game.minister("appoint", "Orc", bytes(32), False)
        # What deals find in the pool may differ, so they keep to a pack that is alike in both.
        game.minister("amend", {"dealing.backs": ["Corporate"]})
        for player, hand in {**self.hands, HOLDER: self.secrets[self.games.index(game)]}.items():
            game.minister("grant", player, hand)
        return game.letters()

    def _mail(self, author, text, *, proven=None, route=None):
        """Yields the message, and then most often the answer to its code."""
        random, asked = self.random, {}
        route = route or random.choice(("private", "list", "direct")[: 3 if self.has_forum else 1])
        proven = random.random() < 0.6 if proven is None else proven

        def send(game):
            letters = game.deliver(game.copy(author, text, route=route, proven=proven))
            asked[game] = codes_in(letters)
            return letters

        def confirm(game):
            [code] = asked[game] or ["2222222222"]
            return game.write(author, f"confirm {code}")

        yield f"{author}, {route}, proven {proven}: {text}", send
        if any(asked.values()) and random.random() < 0.7:
            yield f"{author} confirms", confirm

    def _card(self, player):
        """For the holder, one that e has in just one of the games."""
        hand = self.hands.get(player) or self.random.choice(self.secrets)
        return self.random.choice(hand)

    def _command(self, author, partner):
        random, card = self.random, self._card(author)
        reveal = ("reveal", (random.choice((card, face_of(card))),), None, author != HOLDER)
        offer = ("offer", partner, (card,), (self._card(partner),))
        pair = ("reveal", tuple(self.secrets[0][:2]), None, False)
        preview = previewed(random, random.choice((reveal, offer, pair)))
        choices = [reveal, offer, offer, ("state", partner), ("state", None), ("cancel", partner)]
        asks = [("ask", text) for text in (preview, *random.sample(_QUESTIONS, 3))]
        return random.choice(choices + asks)

    def _write(self):
        author, partner = self.random.sample((HOLDER, *OTHERS), 2)
        commands = [self._command(author, partner) for _ in range(self.random.randint(1, 3))]
        return self._mail(author, written(self.random, commands))

    def _forge(self):
        """A forger's question: does a statement get through, after a Reveal or its preview?"""
        random = self.random
        reveal = ("reveal", (self._card(HOLDER),), None, True)
        first = random.choice((reveal, ("ask", previewed(random, reveal))))
        text = written(random, [first, ("state", random.choice(OTHERS))])
        yield next(self._mail(HOLDER, text, proven=False, route=self.public_route))

    def _probe(self):
        """All four steps of a Trade that fails in both games, though not for the same cause."""
        prober, wanted = self.random.choice(OTHERS), self._card(HOLDER)
        bait = self.random.choice((self._card(prober), f"{back_of(wanted)} 2C"))
        asked = bait if bait not in self.hands[prober] else "Corporate 2C"
        offers = [(prober, HOLDER, bait, wanted), (HOLDER, prober, wanted, asked)]
        for author, partner, give, get in self.random.sample(offers, 2):
            text = f"trade with {partner}: give {give} for {get}"
            yield from self._mail(author, text, route=self.public_route)
        yield from self._mail(prober, "trades", route="private")

    def _attack(self):
        state, random = self.games[0].state, self.random
        table = next(iter(Tables.of(state).running.values()), None)
        if not table:
            author, text = "Bob", f"attack new with {HOLDER}, Carol"
        elif table.invited:
            author, text = state.name(table.invited[0]), "attack join"
        else:
            play = random.choice(("discard", f"cover {table.hands[table.mover][0]}"))
            moves = ["attack draw pile"] * (not table.source) + [f"attack {play}"]
            author, text = state.name(table.mover), "\n".join(moves[: random.randint(1, 2)])
        return self._mail(author, text, proven=True, route="private")

    def _minister(self):
        deed = self.random.choice((("report",), ("next_nweek", [])))

        def act(game):
            game.minister(*deed)
            return game.letters()

        yield f"The Minister: {deed}", act

    def _wait(self):
        def act(game):
            game.now += timedelta(hours=50)
            return game.wait()

        yield "50 hours pass", act


class AmendedTwins(Twins):
    """The same, under random amendments, with moves that come near the secret and stop short."""

    def _open(self, game):
        letters = super()._open(game)
        for name in MOVES:
            game.minister("amend", random_move(Random(self.steps), name))
        game.minister("amend", {"moves.peek": {"look": "all"}})
        return [*letters, *game.letters()]

    def _write(self):
        changes = random_amendment(self.random, self.secrets[0])

        def amend(game):
            game.minister("amend", changes)
            return game.letters()

        yield f"The Minister: {changes}", amend
        yield from super()._write()
        author, card = self.random.choice(OTHERS), self._card(HOLDER)
        tries = [
            (author, f"gift {HOLDER} {self._card(author)}"),
            (author, f"gift {HOLDER} {card}"),
            (author, f"buy\npreview pinch {HOLDER}\npreview peek {HOLDER}\nrules"),
            (HOLDER, f"preview gift {author} {card}\nbuy"),
        ]
        for writer, text in self.random.sample(tries, 2):
            yield from self._mail(writer, text)
        # Held for a code that never comes back, so it is only rehearsed.
        yield next(self._mail(author, f"pinch {HOLDER}", proven=False, route="private"))


def _seen(letter):
    parts = (letter.recipient, letter.subject, letter.text, letter.html or "")
    return _CODE.sub("CODE", _SEAL.sub("SEAL", "\n".join(parts)))
