"""`dealer demo`: a made-up game, played by mail, with the letters shown."""

import re
import shlex
import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import click

from dealer import config
from dealer.cli.terminal import show, show_quoted
from dealer.cli.throwaway import ThrowawayGame, enrol
from dealer.ledger import outbox
from dealer.ledger.schema import Letter
from rules.errors import Refusal
from rules.model.cards import Card
from rules.office import dealing, manual

_CONFIG = """\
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
_NAMES = ("Orc", "Rob", "Bob")
_ROB, _BOB = 2, 3

Letters = dict[str, Letter]  # by the part of the address before the @


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
def demo(folder: Path | None) -> None:
    """Play a short made-up game, and show the mail.

    No mail leaves this machine. The game is left in DIR, or in a new temporary folder.

    \b
    Example:
      dealer demo my-first-game
    """
    folder = folder or Path(tempfile.mkdtemp(prefix="dealer-demo-"))
    path = folder / "config.toml"
    if path.exists() or (folder / "ledger.db").exists():
        raise Refusal(f"{folder} holds a game already. Name another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(_CONFIG, encoding="utf-8")
    settings = config.load(path)
    with closing(_Demo(settings)) as game:
        for scene in (_deal, _trade, _reveal, _attack, _report):
            scene(game)
    _heading("Go on playing")
    program = Path(sys.executable).with_name("dealer")
    dealer = "dealer" if shutil.which("dealer") else shlex.quote(str(program))
    show(f"  export DEALER_CONFIG={shlex.quote(str(path.absolute()))}")
    for command in ('say Rob "hand"', 'say Bob "attack show"', "nweek next", "state", "audit"):
        show(f"  {dealer} {command}")
    show(f"\nLetters now go to the Maildir {settings.game.maildir}.")
    show("`dealer serve` takes mail for dealer@example.test at 127.0.0.1:8025.")


class _Demo(ThrowawayGame):
    """Prints the players' mail, and what comes back."""

    def write(
        self,
        name: str,
        text: str,
        *,
        public: bool = False,
        replying_to: Letter | None = None,
        quiet: bool = False,
    ) -> Letters:
        """Mail as a player and, unless `quiet`, show what e and the forum get back."""
        verb = "posts to the forum" if public else "replies" if replying_to else "writes"
        click.secho(f"{name.title()} {verb}: {text}\n", fg="cyan")
        self.mail(name, text, public=public, replying_to=replying_to)
        letters = self.collect()
        if not quiet:
            _show(letters, to=name)
            _show(letters, to="business")
        return letters

    def collect(self) -> Letters:
        """Mark the new letters as sent, and return the last to each address."""
        letters = self.new_letters()
        with self.store.ledger.writing() as session:
            outbox.mark_sent(session, [letter.id for letter in letters])
        return {letter.recipient.partition("@")[0]: letter for letter in letters}


def _show(letters: Letters, to: str) -> None:
    if letter := letters.get(to):
        show_quoted(f"To: {letter.recipient}\nSubject: {letter.subject}\n\n{letter.text}")


def _heading(text: str) -> None:
    click.secho(f"\n{'#' * 72}\n# {text}\n{'#' * 72}\n", bold=True)


def _deal(game: _Demo) -> None:
    _heading("Orc is the Dealer. E grants three cards, and deals four each")
    with game.store.transaction() as transaction:
        enrol(transaction, _NAMES)
        transaction.act(manual.Grant(_ROB, (Card("Red AS"), Card("Fish 7H")), "Proposal 1187"))
        transaction.act(manual.Grant(_BOB, (Card("Blue AS"),), "Proposal 1188"))
    with game.store.transaction() as transaction:
        transaction.act(dealing.Deal((_ROB, _BOB), 4, ("Red", "Blue")))
    _show(game.collect(), to="rob")


def _trade(game: _Demo) -> None:
    _heading("A Trade: two public statements, and two private offers")
    asked = game.write("rob", "I am conducting a Trade with Bob.", public=True)
    offer = "trade with Bob: give Fish 7H for Blue AS"
    game.write("rob", f"yes\n{offer}", replying_to=asked["rob"], quiet=True)
    asked = game.write("bob", "I am conducting a Trade.", public=True, quiet=True)
    offer = "I give Rob the Blue Ace of Spades in exchange for the Fish 7 of Hearts."
    game.write("bob", f"Yes. {offer}", replying_to=asked["bob"])


def _reveal(game: _Demo) -> None:
    _heading("A refusal, and a Reveal")
    game.write("bob", "reveal Fish 7H")
    reveal = "I hereby Reveal the Red Ace of Spades and the Blue Ace of Spades."
    asked = game.write("rob", reveal, quiet=True)
    game.write("rob", "yes", replying_to=asked["rob"])


def _attack(game: _Demo) -> None:
    _heading("Attack Poker: a plain reply is a move")
    asked = game.write("rob", "attack new with Bob", quiet=True)
    invited = game.write("rob", "yes", replying_to=asked["rob"], quiet=True)
    letters = game.write("bob", "join", replying_to=invited["bob"], quiet=True)
    for _ in range(3):
        mover = next(name for name, letter in letters.items() if "[turn " in letter.subject)
        _show(letters, to=mover)
        offered = re.findall(r"^  (attack .*cover \w+)", letters[mover].text, re.MULTILINE)
        letters = game.write(mover, offered[-1], replying_to=letters[mover], quiet=True)


def _report(game: _Demo) -> None:
    _heading("The Dealer publishes the report")
    asked = game.write("orc", "minister report", quiet=True)
    _show(game.write("orc", "yes", replying_to=asked["orc"], quiet=True), to="business")
