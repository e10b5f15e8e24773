"""`dealer demo` and `play`: made-up games on a real ledger, played by mail in this process."""

import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Sequence
from contextlib import closing
from email.message import EmailMessage
from email.utils import make_msgid
from itertools import product
from pathlib import Path

import click

from dealer import config
from dealer.cli.access import carry_out
from dealer.cli.terminal import example, show, show_quoted
from dealer.config import Config
from dealer.duties.players import AddPlayer
from dealer.duties.term import Appoint
from dealer.games.registry import GAMES
from dealer.ledger import outbox
from dealer.ledger.schema import Letter
from dealer.play.store import GameWriter, create_game
from dealer.play.transaction import Transaction
from dealer.service import clock, receiving, worker
from rules.engine import views
from rules.errors import Refusal
from rules.model.cards import Card
from rules.office import by_hand, dealing

_DOMAIN = "example.test"
_DEMO_CONFIG = """\
[game]
name = "Demo Nomic"
ledger = "ledger.db"
address = "dealer@example.test"

[forum]
address = "business@lists.example.test"
list_id = "business.lists.example.test"

[listen]
port = 8025

[auth]
dkim = false
"""
_DEMO_NAMES = ("Orc", "Rob", "Bob")
_ROB, _BOB = 2, 3

Letters = dict[str, Letter]  # by the part of the address before the @
_HINT = (
    'Type what you would mail, such as "hand", "help" or a line from a letter.\n'
    'Here only, "next" begins the next nweek, and "quit" ends the game.'
)
_PRACTICE_CONFIG = """\
[game]
name = "Practice"
address = "dealer@example.test"

[auth]
dkim = false
trust = ["private"]

[limits]
replies_per_hour = 0
"""
_PRACTICE_NAMES = ("Orc", "Newcomer", "Ada", "Hal")
_PERSON, _ROBOTS = 2, (3, 4)
_FIRST_DEAL = 7
_MOST_ROUNDS = 20  # of the robots' messages, after each of the person's


def _enrol(transaction: Transaction, names: Sequence[str]) -> None:
    """Admit made-up players with ten points each, and make the first of them the Dealer."""
    for name in names:
        carry_out(transaction, AddPlayer(name, (_address_of(name),), points=10))
    carry_out(transaction, Appoint(1))


class MadeUpGame:
    """A new game, and the post office of its made-up players."""

    def __init__(self, config: Config) -> None:
        create_game(config)
        self.store = GameWriter(config)

    def mail(
        self, name: str, text: str, *, public: bool = False, replying_to: Letter | None = None
    ) -> None:
        """Mail the Dealer as a player, or post to the forum, and have the message acted on."""
        config = self.store.config
        message = EmailMessage()
        message["From"], message["Message-ID"] = _address_of(name), make_msgid(domain=_DOMAIN)
        if public and config.forum:  # as the list would pass it on
            message["To"], message["List-Id"] = config.forum.address, f"<{config.forum.list_id}>"
        else:
            message["To"] = config.game.address
        if replying_to:
            message["Subject"] = f"Re: {replying_to.subject.removeprefix('Re: ')}"
            message["In-Reply-To"] = replying_to.message_id
        else:
            message["Subject"] = "My move"
        message.set_content(text.encode(errors="replace").decode())
        receiving.receive(self.store, message.as_bytes(), "a made-up game")
        worker.act_on_all(self.store)

    def deliver(self) -> Sequence[Letter]:
        """Mark the new letters as sent, and return them."""
        with self.store.ledger.writing() as session:
            letters = outbox.unsent(session)
            outbox.mark_sent(session, [letter.id for letter in letters], self.store.clock())
        return letters

    def close(self) -> None:
        self.store.ledger.close()


def _address_of(name: str) -> str:
    return f"{name.lower()}@{_DOMAIN}"


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@example("dealer demo my-first-game")
def demo(folder: Path | None) -> None:
    """Play a short made-up game, and show the mail.

    No mail leaves this machine. The game is left in DIR, or in a new temporary folder.
    """
    folder = folder or Path(tempfile.mkdtemp(prefix="dealer-demo-"))
    path = folder / "config.toml"
    if path.exists() or (folder / "ledger.db").exists():
        raise Refusal(f"{folder} holds a game already. Name another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(_DEMO_CONFIG, encoding="utf-8")
    settings = config.load(path)
    with closing(_Demo(settings)) as game:
        _act_out(game)
    _heading("Go on playing")
    program = Path(sys.executable).with_name("dealer")
    dealer = "dealer" if shutil.which("dealer") else shlex.quote(str(program))
    show(f"  export DEALER_CONFIG={shlex.quote(str(path.absolute()))}")
    for command in ('say Rob "hand"', 'say Bob "attack show"', "nweek next", "state", "audit"):
        show(f"  {dealer} {command}")
    show(f"\nLetters now go to the Maildir {settings.game.maildir}.")
    show("`dealer serve` takes mail for dealer@example.test at 127.0.0.1:8025.")


class _Demo(MadeUpGame):
    """Prints the players' mail."""

    def write(
        self, name: str, text: str, replying_to: Letter | None = None, *, public: bool = False
    ) -> Letters:
        """Mail as a player, and return the letters that it leads to."""
        verb = "posts to the forum" if public else "replies" if replying_to else "writes"
        click.secho(f"{name.title()} {verb}: {text}\n", fg="cyan")
        self.mail(name, text, public=public, replying_to=replying_to)
        return self.collect()

    def collect(self) -> Letters:
        """Deliver the new letters, and return the last to each address."""
        return {letter.recipient.partition("@")[0]: letter for letter in self.deliver()}


def _show_letters_to(letters: Letters, *readers: str) -> None:
    for letter in filter(None, map(letters.get, readers)):
        show_quoted(f"To: {letter.recipient}\nSubject: {letter.subject}\n\n{letter.text}")


def _heading(text: str) -> None:
    click.secho(f"\n{'#' * 72}\n# {text}\n{'#' * 72}\n", bold=True)


def _act_out(game: _Demo) -> None:
    """The demo's story, scene by scene."""
    _heading("Orc is the Dealer. E grants three cards, and deals four each")
    with game.store.transaction() as transaction:
        _enrol(transaction, _DEMO_NAMES)
        transaction.act(by_hand.Grant(_ROB, (Card("Red AS"), Card("Fish 7H")), "Proposal 1187"))
        transaction.act(by_hand.Grant(_BOB, (Card("Blue AS"),), "Proposal 1188"))
    with game.store.transaction() as transaction:
        transaction.act(dealing.Deal((_ROB, _BOB), 4, ("Red", "Blue")))
    _show_letters_to(game.collect(), "rob")

    _heading("A Trade: two public statements, and two private offers")
    asked = game.write("rob", "I am conducting a Trade with Bob.", public=True)
    _show_letters_to(asked, "rob", "business")
    game.write("rob", "yes\ntrade with Bob: give Fish 7H for Blue AS", asked["rob"])
    asked = game.write("bob", "I am conducting a Trade.", public=True)
    offer = "I give Rob the Blue Ace of Spades in exchange for the Fish 7 of Hearts."
    _show_letters_to(game.write("bob", f"Yes. {offer}", asked["bob"]), "bob", "business")

    _heading("A refusal, and a Reveal")
    _show_letters_to(game.write("bob", "reveal Fish 7H"), "bob")
    asked = game.write("rob", "I hereby Reveal the Red Ace of Spades and the Blue Ace of Spades.")
    _show_letters_to(game.write("rob", "yes", asked["rob"]), "rob", "business")

    _heading("Attack Poker: a plain reply is a move")
    asked = game.write("rob", "attack new with Bob")
    invited = game.write("rob", "yes", asked["rob"])
    letters = game.write("bob", "join", invited["bob"])
    for _ in range(3):
        mover = next(name for name, letter in letters.items() if "[turn " in letter.subject)
        _show_letters_to(letters, mover)
        offered = re.findall(r"^  (attack .*cover \w+)", letters[mover].text, re.MULTILINE)
        letters = game.write(mover, offered[-1], letters[mover])

    _heading("The Dealer publishes the report")
    asked = game.write("orc", "minister report")
    _show_letters_to(game.write("orc", "yes", asked["orc"]), "business")


@click.command()
@example("dealer play")
def play() -> None:
    """Play a throwaway game against robots, and see the letters that a player gets.

    It needs no config, and sends no mail. Each line that you type is one message to the Dealer.
    """
    scratch = tempfile.TemporaryDirectory(prefix="dealer-play-")
    with scratch as folder, closing(Practice(Path(folder))) as game:
        _show_letters(game.begin())
        show(_HINT)
        while (line := _typed()) is not None:
            _show_letters(game.next_nweek() if line.lower() == "next" else game.write(line))
    show("The game is over, and nothing was kept. `dealer init` starts a real one.")


def _typed() -> str | None:
    """The next line that has anything on it, or None if the player has finished."""
    while True:
        try:
            line = input("\n> ").strip()
        except (EOFError, KeyboardInterrupt):
            show()
            return None
        if not sys.stdin.isatty():
            show(line)
        if line:
            return None if line.lower() in ("quit", "exit") else line


def _show_letters(letters: list[Letter]) -> None:
    for letter in letters:
        show()
        show_quoted(f"Subject: {letter.subject}\n\n{letter.text}")


class Practice(MadeUpGame):
    """Each step lets the robots answer, and returns the person's new letters."""

    def __init__(self, folder: Path) -> None:
        super().__init__(config.parse(_PRACTICE_CONFIG, folder / "config.toml"))
        self._last: Letter | None = None  # the person's latest letter

    def begin(self) -> list[Letter]:
        """Admit everyone, and deal the first hands."""
        with self.store.transaction() as transaction:
            _enrol(transaction, _PRACTICE_NAMES)
            backs = transaction.state.ruleset.dealing.backs
            transaction.act(dealing.Deal((_PERSON, *_ROBOTS), _FIRST_DEAL, backs))
        # The rest is public news of the setting up.
        return [letter for letter in self._go_on() if "Welcome" in letter.subject]

    def write(self, text: str) -> list[Letter]:
        """Mail the Dealer as the person. It is a reply if eir last letter asked for one."""
        asks = self._last and self._last.subject.endswith("]")
        self.mail(_PRACTICE_NAMES[_PERSON - 1], text, replying_to=self._last if asks else None)
        return self._go_on()

    def next_nweek(self) -> list[Letter]:
        """Publish the report, and deal for the next nweek."""
        with self.store.transaction() as transaction:
            clock.next_nweek(transaction, "minister")
        return self._go_on()

    def _go_on(self) -> list[Letter]:
        for _ in range(_MOST_ROUNDS):
            before = self.store.state().entry
            for robot, game in product(_ROBOTS, GAMES.values()):
                with self.store.read_only() as transaction:
                    view = views.private(transaction.state, robot, transaction.secret)
                if text := game.robot(view, robot):
                    self.mail(_PRACTICE_NAMES[robot - 1], text)
            if self.store.state().entry == before:
                break
        letters = [letter for letter in self.deliver() if letter.player == _PERSON]
        self._last = letters[-1] if letters else self._last
        return letters
