"""The game that is measured, and the mail that its players send."""

import shlex
import sys
from itertools import cycle, islice

from rules.model.cards import listed
from tests.benchmarks.wire import message_id
from tests.servers.processes import run
from tests.support.daemons import command, eventually
from tests.support.nomic import Nomic, address_of
from tests.support.samples import free_port, mail, post
from tests.support.signing import sign

PLAYERS = ("Rob", "Bob", "Carol", "Dave", "Erin", "Frank", "Grace", "Heidi", "Ivan", "Judy")
HAND = 8
TRUST_ALL = {"dkim": False, "trust": ["private", "forum"]}
_TRADES_EACH = 4  # between two deals
_FOOTER = b"_" * 47 + b"\r\nBusiness mailing list\r\n"


class OtherGame(Nomic):
    """A game of another release. Only that release's own `dealer` command touches its ledger."""

    def __init__(self, source, folder, **sections):
        super().__init__(folder, (), **sections)
        self.store.ledger.close()
        self.config.game.ledger.unlink()
        # Its bytecode is kept with the game, so that nothing is written in its checkout.
        python = [sys.executable, "-P", "-X", f"pycache_prefix={folder / 'bytecode'}"]
        self.python = ["env", "-u", "PYTHONDONTWRITEBYTECODE", f"PYTHONPATH={source}", *python]
        self.cli("init")

    def cli(self, line):
        return run(*self.python, *command(self, *shlex.split(line))[1:])


def new_game(folder, sink, source=None, **sections):
    """A game of this release, or else of the one whose `source` is given."""
    sections = {
        "smtp": sink.settings,
        "listen": {"protocol": "lmtp", "port": free_port()},
    } | sections
    game = OtherGame(source, folder, **sections) if source else Nomic(folder, (), **sections)
    rows = (f"{name},{address_of(name)},100000" for name in ("Orc", *PLAYERS))
    (roster := folder / "roster.csv").write_text("\n".join(["name,address,points", *rows]))
    game.cli(f"import {roster} --yes")
    game.cli("minister appoint Orc")
    fill_hands(game)
    return game


def fill_hands(game):
    """Deals every hand full, and returns the hands once the letters that tell of it have gone."""
    short = {}
    for name, hand in _hands(game).items():
        short.setdefault(HAND - len(hand), []).append(name)
    for count in filter(None, short):
        game.cli(f"deal {' '.join(short[count])} --count {count} --back Red --back Blue --yes")
    eventually(lambda: "queued" not in game.json("status")["letters"])
    return _hands(game)


def _hands(game):
    players = game.json("state")["players"]
    return {name: sorted(players[name]["hand"]) for name in PLAYERS}


def written(name, text, form=mail, **fields):
    usual = {"From": f"{name} <{address_of(name)}>", "Date": "Fri, 01 Jan 2027 12:00:00 +0000"}
    return form(f"{text}\n", Message_ID=message_id(), **usual | fields)


def signed(name, text, form=mail):
    """The same with its author's signature. A post then gets the list's footer, which breaks it."""
    return sign(written(name, text, form)) + (_FOOTER if form is post else b"")


def questions(count, text="hand", write=written, **fields):
    return [write(name, text, **fields) for name in islice(cycle(PLAYERS), count)]


class Mix:
    """In every seven messages: a Trade's two statements and two offers, a Reveal, two hands."""

    def __init__(self, game):
        self._game, self._hands = game, fill_hands(game)
        self._write = write = signed if game.config.auth.dkim else written
        self.messages = []
        for turn in range(_TRADES_EACH):
            for pair in zip(PLAYERS[::2], PLAYERS[1::2], strict=True):
                self._trade(*pair)
                self._reveal(pair[turn % 2])
                self.messages += [write(name, "hand") for name in pair]

    def check(self):
        """A refusal is a reply too, and a cheaper one."""
        assert _hands(self._game) == {name: sorted(hand) for name, hand in self._hands.items()}

    def _trade(self, one, other):
        cards = {name: self._hands[name].pop(0) for name in (one, other)}
        for name, partner in ((one, other), (other, one)):
            offer = f"trade with {partner}: give {cards[name]} for {cards[partner]}"
            statement = f"I am conducting a Trade with {partner}."
            self.messages += [self._write(name, statement, post), self._write(name, offer)]
            self._hands[name].append(cards[partner])

    def _reveal(self, name):
        cards = [self._hands[name].pop(0) for _ in range(2)]
        self.messages.append(self._write(name, f"reveal {listed(cards)} anyway"))
