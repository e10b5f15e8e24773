"""dealer init, check and completion."""

import json
import sys
from collections.abc import Callable
from importlib.resources import files

import click
from click.shell_completion import get_completion_class
from jinja2 import Environment, StrictUndefined

from dealer import config, receiving
from dealer.cli.access import config_path, open_desk
from dealer.cli.terminal import show, show_table, warn
from dealer.errors import TryLater
from dealer.mail.smtp import Postman
from dealer.transaction import Desk, found
from rules.errors import Refusal

_NEXT = """\
Next:
  dealer player add NAME ADDRESS    for each player, yourself included
  dealer import FILE.csv            or take them all from a spreadsheet
  dealer minister appoint NAME      name the Dealer
  dealer check                      try the mail servers
  dealer nweek next                 publish a report, and deal
  dealer serve                      answer the players"""


@click.command()
@click.option("--name", help="The nomic's name.")
@click.option("--address", help="The address that players write to.")
@click.option("--forum", help="The mailing list's address, if there is one.")
def init(name: str | None, address: str | None, forum: str | None) -> None:
    """Make the ledger, and the config file if there is none.

    At a terminal it asks for what it needs.

    \b
    Example:
      dealer init --name "B Nomic" --address dealer@example.org
    """
    path = config_path()
    if not path.exists():
        answers = _ask(name, address, forum)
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
    found(settings)
    show(f"Made the ledger, {settings.game.ledger}.")
    if not settings.smtp:
        show(f"With no [smtp] in the config, letters go to the Maildir {settings.game.maildir}.")
    show(f"\n{_NEXT}")


def _ask(name: str | None, address: str | None, forum: str | None) -> dict[str, str]:
    asking = sys.stdin.isatty() and not (name and address)

    def answer(question: str, default: str, check: Callable[[str], str] = str.strip) -> str:
        while asking:
            typed: str = click.prompt(question, default=default, show_default=bool(default))
            try:
                return typed and check(typed)
            except ValueError as error:
                warn(f"{error}.")
        return default

    plain = config.plain_address
    name = name or answer("The nomic's name", "Nomic")
    address = address or answer("The address that players write to", "dealer@example.org", plain)
    forum = forum or answer("The mailing list's address (Enter for none)", "", plain)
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


@click.command()
def check() -> None:
    """Report every fault in the config, and try the IMAP and SMTP logins.

    It also shows the List-Ids on recent mail, one of which should be forum.list_id.

    \b
    Example:
      DEALER_PASSWORD=... dealer check
    """
    desk = open_desk()
    show(f"ok      {config_path()}")
    auth = desk.config.auth
    if auth.trust == ("forum",) and not auth.dkim and not auth.authserv_id:
        warn("Trusting the forum does nothing without auth.dkim or auth.authserv_id to know it by.")
    failed = False
    for trial in (_try_ledger, _try_receiving, _try_sending):
        try:
            show(f"ok      {trial(desk)}")
        except (Refusal, TryLater) as error:
            show(f"FAILED  {error}")
            failed = True
    if failed:
        sys.exit(1)


def _try_ledger(desk: Desk) -> str:
    return f"{desk.config.game.ledger}, up to entry {desk.state().entry}"


def _try_receiving(desk: Desk) -> str:
    imap, listen, forum = desk.config.imap, desk.config.listen, desk.config.forum
    if not imap:
        way = f"{listen.protocol.upper()} on {listen.host}:{listen.port}" if listen else None
        return f"mail comes in by {way or '`dealer ingest` alone: there is no [imap] or [listen]'}"
    if seen := receiving.mailbox(desk).list_ids():
        show_table(("List-Id on recent mail", "Messages"), seen.most_common())
    if forum and forum.list_id not in seen:
        warn(f"No recent mail bears the List-Id {forum.list_id}. Is the Dealer subscribed?")
    return f"logged in to IMAP at {imap.host}"


def _try_sending(desk: Desk) -> str:
    postman = Postman(desk.config)
    try:
        postman.check()
    finally:
        postman.close()
    if smtp := desk.config.smtp:
        return f"reached SMTP at {smtp.host}"
    return f"letters go to the Maildir {desk.config.game.maildir}: there is no [smtp]"


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands, options and players' names.

    \b
    Example, for ~/.bashrc:
      eval "$(dealer completion bash)"
    """
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(ctx.find_root().command, {}, "dealer", "_DEALER_COMPLETE").source())
