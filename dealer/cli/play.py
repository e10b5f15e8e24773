"""`dealer play`: a throwaway game in the terminal, against robots."""

import sys
import tempfile
from contextlib import closing
from pathlib import Path

import click

from dealer.cli.practice import Practice
from dealer.cli.terminal import show, show_quoted
from dealer.ledger.schema import Letter

_HINT = (
    'Type what you would mail, such as "hand", "help" or a line from a letter.\n'
    'Here only, "next" begins the next nweek, and "quit" ends the game.'
)


@click.command()
def play() -> None:
    """Play a throwaway game against robots, and see the letters that a player gets.

    It needs no config, and sends no mail. Each line that you type is one message to the Dealer.

    \b
    Example:
      dealer play
    """
    scratch = tempfile.TemporaryDirectory(prefix="dealer-play-")
    with scratch as folder, closing(Practice(Path(folder))) as game:
        _show(game.begin())
        show(_HINT)
        while (line := _typed()) is not None:
            _show(game.next_nweek() if line.lower() == "next" else game.write(line))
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


def _show(letters: list[Letter]) -> None:
    for letter in letters:
        show()
        show_quoted(f"Subject: {letter.subject}\n\n{letter.text}")
