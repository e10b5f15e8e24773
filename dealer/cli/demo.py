"""`dealer demo`: a made-up game, played through the real daemon over SMTP on loopback."""

import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import click

from dealer import config
from dealer.cli.sandbox import Sandbox, open_sandbox
from dealer.cli.terminal import show
from dealer.office import enrolment
from dealer.play.store import GameStore, create_game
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
_ORC, _ROB, _BOB = 1, 2, 3


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
def demo(folder: Path | None) -> None:
    """Play a short made-up game through the real daemon, and show the mail.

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
    create_game(settings)
    with open_sandbox(settings) as sandbox:
        for scene in (_deal, _trade, _reveal, _attack, _report):
            scene(sandbox)
    _heading("Go on playing")
    program = Path(sys.executable).with_name("dealer")
    dealer = "dealer" if shutil.which("dealer") else shlex.quote(str(program))
    show(f"  export DEALER_CONFIG={shlex.quote(str(path.absolute()))}")
    for command in ('say Rob "hand"', 'say Bob "attack show"', "nweek next", "state", "audit"):
        show(f"  {dealer} {command}")
    show(f"\nLetters now go to the Maildir {settings.game.maildir}.")
    show("`dealer serve` takes mail for dealer@example.test at 127.0.0.1:8025.")


def _heading(text: str) -> None:
    click.secho(f"\n{'#' * 72}\n# {text}\n{'#' * 72}\n", bold=True)


def _set_up(store: GameStore) -> None:
    with store.transaction() as transaction:
        for name in ("Orc", "Rob", "Bob"):
            enrolment.admit(transaction, name, [f"{name.lower()}@example.test"], points=10)
        enrolment.appoint(transaction, _ORC)
        transaction.act(manual.Grant(_ROB, (Card("Red AS"), Card("Fish 7H")), "Proposal 1187"))
        transaction.act(manual.Grant(_BOB, (Card("Blue AS"),), "Proposal 1188"))


def _deal(sandbox: Sandbox) -> None:
    _heading("Orc is the Dealer. E grants three cards, and deals four each")
    _set_up(sandbox.store)
    sandbox.collect()
    with sandbox.store.transaction() as transaction:
        transaction.act(dealing.Deal((_ROB, _BOB), 4, ("Red", "Blue")))
    sandbox.show(sandbox.collect(), to="rob")


def _trade(sandbox: Sandbox) -> None:
    _heading("A Trade: two public statements, and two private offers")
    asked = sandbox.write("rob", "I am conducting a Trade with Bob.", public=True)
    offer = "trade with Bob: give Fish 7H for Blue AS"
    sandbox.write("rob", f"yes\n{offer}", replying_to=asked["rob"], quiet=True)
    asked = sandbox.write("bob", "I am conducting a Trade.", public=True, quiet=True)
    offer = "I give Rob the Blue Ace of Spades in exchange for the Fish 7 of Hearts."
    sandbox.write("bob", f"Yes. {offer}", replying_to=asked["bob"])


def _reveal(sandbox: Sandbox) -> None:
    _heading("A refusal, and a Reveal")
    sandbox.write("bob", "reveal Fish 7H")
    reveal = "I hereby Reveal the Red Ace of Spades and the Blue Ace of Spades."
    asked = sandbox.write("rob", reveal, quiet=True)
    sandbox.write("rob", "yes", replying_to=asked["rob"])


def _attack(sandbox: Sandbox) -> None:
    _heading("Attack Poker: a plain reply is a move")
    asked = sandbox.write("rob", "attack new with Bob", quiet=True)
    invited = sandbox.write("rob", "yes", replying_to=asked["rob"], quiet=True)
    letters = sandbox.write("bob", "join", replying_to=invited["bob"], quiet=True)
    for _ in range(3):
        mover = next(name for name, letter in letters.items() if "[turn " in letter["subject"])
        sandbox.show(letters, to=mover)
        offered = re.findall(r"^  (attack .*cover \w+)", sandbox.text(letters[mover]), re.MULTILINE)
        letters = sandbox.write(mover, offered[-1], replying_to=letters[mover], quiet=True)


def _report(sandbox: Sandbox) -> None:
    _heading("The Dealer publishes the report")
    asked = sandbox.write("orc", "minister report", quiet=True)
    sandbox.show(sandbox.write("orc", "yes", replying_to=asked["orc"], quiet=True), to="business")
