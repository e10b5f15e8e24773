"""A made-up game on a real ledger, played by mail in this process under a clock of its own."""

import json
import re
import shlex
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import count

import tomli_w
from click.testing import CliRunner
from sqlmodel import select

from dealer import config
from dealer.cli import main
from dealer.language.cursor import read_cards
from dealer.ledger import addresses
from dealer.ledger.schema import Letter
from dealer.play.store import GameWriter, create_game
from dealer.service import clock, receiving, worker
from rules.games.attack_poker.events import Tables
from rules.office import amendment, by_hand, roster, term
from tests.support.samples import DEALER, FORUM, LIST_ID, mail, post

TRUSTING = {"dkim": False, "trust": ["private"]}
WARY = {"dkim": False}
PLAYERS = ("Orc", "Rob", "Bob", "Carol")

_FOUNDED = {}


def address_of(name):
    return f"{re.sub('[^a-z0-9]', '', name.lower()) or 'other'}@example.org"


def flat(text):
    """Without the line breaks, so that a test need not know where they fall."""
    return " ".join(text.split())


class Letters(list):
    """The letters that one step queued."""

    def to(self, name):
        recipient = FORUM if name == "forum" else address_of(name)
        return Letters(letter for letter in self if letter.recipient == recipient)

    @property
    def text(self):
        return flat(" ".join(letter.text for letter in self))

    @property
    def code(self):
        [code] = re.findall(r"\[confirm (\w+)\]", " ".join(letter.subject for letter in self))
        return code


class Nomic:
    """Its first player is the Dealer, and each starts with ten points.

    Keyword arguments are sections of the config; None leaves one out.
    """

    def __init__(self, folder, players=PLAYERS, **sections):
        usual = {
            "game": {"name": "B Nomic", "address": DEALER},
            "forum": {"address": FORUM, "list_id": LIST_ID},
            "auth": TRUSTING,
            "limits": {"replies_per_hour": 0},
            "beacon": {"urls": ["http://127.0.0.1:9"]},  # No test may reach a real relay.
        }
        folder.mkdir(exist_ok=True)
        self.folder, self.config_path = folder, folder / "config.toml"
        chosen = {name: keys for name, keys in (usual | sections).items() if keys is not None}
        self.config_path.write_text(tomli_w.dumps(chosen))
        self.config = config.load(self.config_path)
        self.ahead, self._ids, self._seen = timedelta(), count(1), 0
        self._found(players)
        self.store = GameWriter(self.config, self.clock)
        if players:
            with self.store.transaction() as transaction:
                transaction.act(term.Appoint(1, transaction.commit_to_secret()))
        self.letters()  # A test sees only those that follow.

    def _found(self, players):
        """Makes a ledger with its players, or copies one just made for the same config."""
        ledger, lately = self.config.game.ledger, self.clock().timestamp() // 20
        key = (*players, self.config_path.read_text(), lately)
        if key in _FOUNDED:
            ledger.touch(0o600)
            ledger.write_bytes(_FOUNDED[key])
            return
        create_game(self.config, self.clock)
        store = GameWriter(self.config, self.clock)
        with closing(store.ledger), store.transaction() as transaction:
            for number, name in enumerate(players, 1):
                transaction.act(roster.Join(name, points=10))
                state, address = transaction.state, [address_of(name)]
                addresses.assign(transaction.session, self.config, state, number, address)
        if players:
            _FOUNDED[key] = ledger.read_bytes()

    def clock(self):
        return datetime.now(UTC) + self.ahead

    def restart(self):
        self.store.ledger.close()
        self.store = GameWriter(self.config, self.clock)

    @property
    def state(self):
        return self.store.state()

    def number(self, name):
        return roster.find(self.state, name)

    def hand(self, name):
        return set(self.state.hand(self.number(name)))

    def points(self, name):
        return self.state.points[self.number(name)]

    def table(self, number=1):
        return Tables.of(self.state).get(number)

    def letters(self):
        """Those that have been queued since the last look."""
        letters = self.letters_after(self._seen)
        self._seen = letters[-1].id if letters else self._seen
        return letters

    def letters_after(self, number):
        """Those that were queued after the one with this number, in order."""
        query = select(Letter).where(Letter.id > number).order_by(Letter.id)
        with self.store.ledger.read_only() as session:
            return Letters(session.exec(query))

    def act(self, *actions):
        with self.store.transaction() as transaction:
            for action in actions:
                transaction.act(action)
        return self.letters()

    def grant(self, name, cards):
        return self.act(by_hand.Grant(self.number(name), read_cards(cards, self.state), "a test"))

    def amend(self, reason="Proposal 7", **changes):
        return self.act(amendment.Amend(amendment.amended(self.state.ruleset, changes), reason))

    def enact(self, toml, options="", *, status=0):
        """Amends the rules from a file, as the Minister would, and returns what was printed."""
        (file := self.folder / "amendment.toml").write_text(toml)
        return flat(self.cli(f"rules amend {file} --reason P9 --yes {options}", status=status))

    def message(self, name, text, *, public=False, **fields):
        usual = {"From": address_of(name), "Message_ID": f"<{next(self._ids)}@example.org>"}
        return (post if public else mail)(text, **{"Subject": "my move"} | usual | fields)

    def deliver(self, raw):
        receiving.receive(self.store, raw, "a test")
        worker.act_on_all(self.store)
        return self.letters()

    def write(self, name, text, **fields):
        return self.deliver(self.message(name, text, **fields))

    def write_and_confirm(self, name, text):
        return self.write(name, f"confirm {self.write(name, text).code}")

    def post(self, name, text, **fields):
        """A post to the forum, which is confirmed if the Dealer asks."""
        letters = self.write(name, text, public=True, **fields)
        if "[confirm " in "".join(letter.subject for letter in letters):
            return self.write(name, f"confirm {letters.code}")
        return letters

    def reply(self, name, letter, text, **fields):
        """As a mail client would, with the letter quoted underneath."""
        quoted = "".join(f"> {line}\n" for line in letter.text.splitlines())
        subject = f"Re: {letter.subject.removeprefix('Re: ')}"
        usual = {"Subject": subject, "In_Reply_To": letter.message_id}
        return self.write(name, f"{text}\n\nThe Dealer wrote:\n{quoted}", **usual | fields)

    def wait(self, **duration):
        self.ahead += timedelta(**duration)
        clock.keep_time(self.store)
        return self.letters()

    def cli(self, line, *, status=0, typed=None):
        """Runs a `dealer` command, by the real clock, and returns all that it printed."""
        arguments = ["--config", str(self.config_path), *shlex.split(line)]
        result = CliRunner().invoke(main, arguments, input=typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    def json(self, line):
        return json.loads(self.cli(f"{line} --json"))
