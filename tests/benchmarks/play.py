"""The game that is measured, and the mail that its players send."""

from collections import Counter
from itertools import cycle, islice

from dealer.ledger import journal
from rules.model.cards import listed
from rules.office import by_hand, dealing
from tests.benchmarks.wire import message_id
from tests.support.nomic import Nomic, address_of
from tests.support.samples import free_port, mail, post
from tests.support.signing import sign

PLAYERS = ("Rob", "Bob", "Carol", "Dave", "Erin", "Frank", "Grace", "Heidi", "Ivan", "Judy")
HAND = 8
TRUST_ALL = {"dkim": False, "trust": ["private", "forum"]}
_TRADES_EACH = 4  # between two deals
_FOOTER = b"_" * 47 + b"\r\nBusiness mailing list\r\n"


def new_game(folder, sink, **sections):
    listen = {"protocol": "lmtp", "port": free_port()}
    game = Nomic(folder, ("Orc", *PLAYERS), smtp=sink.settings, **{"listen": listen} | sections)
    game.act(*(by_hand.Adjust(game.number(name), 100_000, "for fees") for name in PLAYERS))
    fill_hands(game)
    return game


def fill_hands(game):
    """It writes no letters, which the daemon would be sending while it is timed."""
    with game.store.transaction() as transaction:
        for player in dealing.everyone(transaction.state):
            if (short := HAND - len(transaction.state.hand(player))) > 0:
                transaction.act(dealing.Deal((player,), short, ("Red", "Blue")))
        transaction.letters.drafts.clear()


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
        fill_hands(game)
        self._write = write = signed if game.config.auth.dkim else written
        self._game, self._first_entry = game, game.state.entry + 1
        self._hands = {name: sorted(game.hand(name)) for name in PLAYERS}
        self.messages = []
        for turn in range(_TRADES_EACH):
            for pair in zip(PLAYERS[::2], PLAYERS[1::2], strict=True):
                self._trade(*pair)
                self._reveal(pair[turn % 2])
                self.messages += [write(name, "hand") for name in pair]

    def check(self):
        """A refusal is a reply too, and a cheaper one."""
        with self._game.store.ledger.read_only() as session:
            entries = list(journal.entries(session, self._first_entry))
        kinds = Counter(event.label for entry in entries for event in entry.events)
        assert kinds["trading.traded"] == kinds["pooker.revealed"] == len(self.messages) // 7, kinds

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
