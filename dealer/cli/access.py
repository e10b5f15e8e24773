"""How a command gets at the game, and at the players and cards that its arguments name."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from dealer import config
from dealer.cli.terminal import config_path, show, warn
from dealer.errors import TryLater
from dealer.office import owed_draws
from dealer.play.store import GameStore
from dealer.play.transaction import Transaction
from dealer.service import beacon_draws, sending
from rules.errors import Refusal
from rules.office import roster

reason_option = click.option(
    "--reason", required=True, help="Why: cite the proposal. It is published."
)


def open_store() -> GameStore:
    """Open the game. It is closed when the command ends."""
    store = GameStore(config.load(config_path()))
    click.get_current_context().call_on_close(store.ledger.close)
    return store


@contextmanager
def acting(store: GameStore) -> Iterator[Transaction]:
    """Open a transaction, and send its letters after the commit."""
    with store.transaction() as transaction:
        owed = set(owed_draws.owed(transaction.state))
        yield transaction
    for line in owed_draws.owed(transaction.state):
        if line not in owed:
            show(line)
    beacon_draws.publish_schedule(store)
    send(store)


def send(store: GameStore) -> None:
    """Send what is queued. A mail server's fault is only a warning, since the deed is done."""
    try:
        sending.send_unless_running(store)
    except TryLater as error:
        warn(f"{error}\nThe letters are queued. `dealer mail retry` or the daemon will send them.")


def complete_player(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    """The players' names that begin as typed, for the shell's completion."""
    try:
        names = roster.names(GameStore(config.load(ctx.find_root().params["config"])).state())
    except (Refusal, TryLater):
        return []
    return [name for name in names if name.casefold().startswith(typed.casefold())]


player_argument = click.argument("name", metavar="PLAYER", shell_complete=complete_player)
players_argument = click.argument(
    "names", nargs=-1, metavar="[PLAYER]...", shell_complete=complete_player
)
