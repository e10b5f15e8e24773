"""`dealer init`: makes a new game's config and ledger, tries them, and appoints the Minister."""

import sys

import click

from dealer import config
from dealer.cli.access import open_store
from dealer.cli.check import run_checks
from dealer.cli.duties import perform
from dealer.cli.interview import Interview
from dealer.cli.terminal import config_path, show, warn
from dealer.office import players, term
from dealer.play.store import GameStore, create_game
from rules.errors import Refusal
from rules.model.beacon import Beacon
from rules.model.ruleset import Ruleset


@click.command()
@click.option("--name", help="The nomic's name.")
@click.option("--address", help="The address that players write to.")
@click.option("--forum", help="The mailing list's address, if there is one.")
@click.option(
    "--minister", nargs=2, metavar="NAME ADDRESS", help="Admit this player, and appoint em."
)
@click.option(
    "--beacon/--no-beacon",
    help="Have drand's public beacon decide every draw, so that not even the Dealer foresees one.",
)
def init(
    name: str | None,
    address: str | None,
    forum: str | None,
    minister: tuple[str, str] | None,
    beacon: bool,
) -> None:
    """Make the ledger, and the config file if there is none, and try the mailbox.

    At a terminal it asks for what it needs. It knows the large providers by their addresses.

    \b
    Example:
      dealer init --name "B Nomic" --address dealer@example.org --minister Orc orc@example.org
    """
    path, interview = config_path(), Interview(sys.stdin.isatty() and not (name and address))
    if not path.exists():
        text = interview.config_text(name, address, forum)
        config.parse(text, path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)  # It may hold a password.
        path.write_text(text, encoding="utf-8")
        show(f"Wrote {path}.")
    elif name or address or forum:
        raise Refusal(f"{path} exists already. Edit it, and run `dealer init` with no options.")
    settings = config.load(path)
    if settings.game.ledger.exists():
        raise Refusal(f"There is a ledger at {settings.game.ledger} already. Nothing was changed.")
    settings.game.ledger.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    create_game(settings, ruleset=Ruleset(beacon=Beacon(enabled=True)) if beacon else None)
    if beacon:
        show("Every draw waits some seconds for drand's beacon, which `dealer serve` fetches.")
    store = open_store()
    is_connected = run_checks(store) and settings.smtp is not None
    if minister:
        _appoint(store, *minister)
    while not store.state().dealer and (answers := interview.minister()):
        try:
            _appoint(store, *answers)
        except Refusal as refusal:
            warn(str(refusal))
    _show_next_steps(store, path.name, is_connected=is_connected)


def _appoint(store: GameStore, name: str, address: str) -> None:
    perform(
        store, players.AddPlayer(name, (address,)), term.Appoint(1, ""), yes=True, is_quiet=True
    )
    show(f"{name} is the Minister.")


def _show_next_steps(store: GameStore, config_name: str, *, is_connected: bool) -> None:
    steps = {}
    if not is_connected:
        steps[f"edit {config_name}"] = "connect the mailbox, so that letters are mailed"
        steps["dealer check"] = "try it again"
    if forum := store.config.forum:
        steps[f"subscribe {store.config.game.address}"] = f"to {forum.address}"
    if not store.state().dealer:
        steps["dealer minister appoint NAME --address ADDRESS"] = "admit and appoint yourself"
    steps["dealer player add NAME ADDRESS"] = "for each player; or: dealer import FILE"
    steps["dealer nweek next"] = "publish a report, and deal"
    steps["dealer serve"] = "answer the players"
    show("\nNext:")
    for step, why in steps.items():
        show(f"  {step:<{max(map(len, steps))}}  {why}")
