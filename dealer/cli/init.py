"""`dealer init`: makes a new game's config and ledger."""

import json
import sys
from collections.abc import Callable
from importlib.resources import files

import click
from jinja2 import Environment, StrictUndefined

from dealer import config
from dealer.address import plain_address
from dealer.cli.terminal import config_path, show, warn
from dealer.play.store import create_game
from rules.errors import Refusal
from rules.model.beacon import Beacon
from rules.model.ruleset import Ruleset

_OFFER = (
    "Should drand's public beacon decide every draw, so that not even the Dealer foresees one? "
    "It needs the web"
)
_WITH_BEACON = "Every draw waits some seconds for drand's beacon, which `dealer serve` fetches."
_WITHOUT_BEACON = "The Dealer can foresee deals. To end that, amend in `beacon.enabled = true`."
_NEXT = """\
Next:
  edit {config:<28} connect a mailbox, so that letters are mailed
  dealer check                      try the config and the mail servers
  dealer player add NAME ADDRESS    for each player, yourself included
  dealer import FILE.csv            or take them all from a spreadsheet
  dealer minister appoint NAME      name the Dealer
  dealer nweek next                 publish a report, and deal
  dealer serve                      answer the players"""


@click.command()
@click.option("--name", help="The nomic's name.")
@click.option("--address", help="The address that players write to.")
@click.option("--forum", help="The mailing list's address, if there is one.")
@click.option(
    "--beacon/--no-beacon",
    default=None,
    help="Have drand's public beacon decide every draw, so that not even the Dealer foresees one.",
)
def init(name: str | None, address: str | None, forum: str | None, beacon: bool | None) -> None:
    """Make the ledger, and the config file if there is none.

    At a terminal it asks for what it needs.

    \b
    Example:
      dealer init --name "B Nomic" --address dealer@example.org
    """
    path, asking = config_path(), sys.stdin.isatty() and not (name and address)
    if not path.exists():
        answers = _ask(name, address, forum, asking)
        if asking and beacon is None:
            beacon = click.confirm(_OFFER)
        text = _config_text(answers)
        config.parse(text, path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)  # A password may be put in it.
        path.write_text(text, encoding="utf-8")
        show(f"Wrote {path}. Read it over: it says what else can be set.")
    elif name or address or forum:
        raise Refusal(f"{path} exists already. Edit it, and run `dealer init` with no options.")
    settings = config.load(path)
    if settings.game.ledger.exists():
        raise Refusal(f"There is a ledger at {settings.game.ledger} already. Nothing was changed.")
    settings.game.ledger.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    create_game(settings, ruleset=Ruleset(beacon=Beacon(enabled=True)) if beacon else None)
    show(f"Made the ledger, {settings.game.ledger}.")
    if not settings.smtp:
        show(f"With no [smtp] in the config, letters go to the Maildir {settings.game.maildir}.")
    show(_WITH_BEACON if beacon else _WITHOUT_BEACON)
    show(f"\n{_NEXT.format(config=path.name)}")


def _ask(name: str | None, address: str | None, forum: str | None, asking: bool) -> dict[str, str]:
    def answer(question: str, default: str, check: Callable[[str], str] = str.strip) -> str:
        while asking:
            typed: str = click.prompt(question, default=default, show_default=bool(default))
            try:
                return typed and check(typed)
            except ValueError as error:
                warn(f"{error}.")
        return default

    name = name or answer("The nomic's name", "Nomic")
    address = address or answer(
        "The address that players write to", "dealer@example.org", plain_address
    )
    forum = forum or answer("The mailing list's address (Enter for none)", "", plain_address)
    list_id = forum and answer("The List-Id header of its posts", forum.replace("@", "."))
    imap = answer("The IMAP server of the Dealer's mailbox (Enter for none yet)", "")
    smtp = answer("The SMTP server", imap.replace("imap", "smtp")) if imap else ""
    return {
        "name": name,
        "address": address,
        "forum": forum,
        "list_id": list_id,
        "imap": imap,
        "smtp": smtp,
    }


def _config_text(answers: dict[str, str]) -> str:
    environment = Environment(undefined=StrictUndefined, trim_blocks=True)
    environment.filters["toml"] = lambda text: json.dumps(text, ensure_ascii=False)
    template = files("dealer.cli").joinpath("config.toml.jinja").read_text(encoding="utf-8")
    return environment.from_string(template).render(answers) + "\n"
