"""`dealer init` and `check`: making a game's config and ledger, and trying them out."""

import json
import re
import shlex
import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from importlib.resources import files

import click
from jinja2 import Environment, StrictUndefined

from dealer import config, providers
from dealer.address import plain_address
from dealer.cli.access import open_store, perform
from dealer.cli.terminal import config_path, example, show, show_table, warn, working
from dealer.duties import players, term
from dealer.errors import TryLater
from dealer.ledger import memos
from dealer.mail.transport import imap_envelope
from dealer.mail.transport.imap_session import ImapSession
from dealer.mail.transport.smtp import Sender
from dealer.mail.transport.smtp_faults import NOT_OUR_ADDRESS
from dealer.oversight import health
from dealer.play.store import GameWriter, create_game
from dealer.providers import PROVIDERS, Provider
from dealer.service import round_trip
from dealer.service.beacon import fetch_round
from rules.errors import Refusal
from rules.model.beacon import Beacon
from rules.model.ruleset import Newcomers, Ruleset
from rules.model.text import counted

_PASSWORD_ENV = ("password_env", "DEALER_PASSWORD")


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
@click.option(
    "--newcomers",
    nargs=2,
    type=click.IntRange(0, 1000),
    metavar="CARDS POINTS",
    help="Start each player with these. The original rules give none.",
)
@example('dealer init --name "B Nomic" --address dealer@example.org --minister Orc orc@example.org')
def init(
    minister: tuple[str, str] | None, beacon: bool, newcomers: tuple[int, int] | None, **game: str
) -> None:
    """Make the ledger, and the config file if there is none, and try the mailbox.

    At a terminal it asks for what it needs. It knows the large providers by their addresses.
    """
    path = config_path()
    interview = Interview(sys.stdin.isatty() and not (game["name"] and game["address"]))
    if not path.exists():
        text = interview.config_text(**game)
        config.parse(text, path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)  # It may hold a password.
        path.write_text(text, encoding="utf-8")
        show(f"Wrote {path}.")
    elif any(game.values()):
        raise Refusal(f"{path} exists already. Edit it, and run `dealer init` with no options.")
    settings = config.load(path)
    if settings.game.ledger.exists():
        raise Refusal(f"There is a ledger at {settings.game.ledger} already. Nothing was changed.")
    settings.game.ledger.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    opening = Newcomers(*newcomers) if newcomers else interview.newcomers()
    create_game(settings, ruleset=Ruleset(beacon=Beacon(enabled=bool(beacon)), newcomers=opening))
    if beacon:
        show("Every draw waits some seconds for drand's beacon, which `dealer serve` fetches.")
    store = open_store()
    is_sound = run_checks(store)
    if minister:
        _appoint(*minister)
    while not store.state().dealer and (answers := interview.minister()):
        try:
            _appoint(*answers)
        except Refusal as refusal:
            warn(str(refusal))
    _show_next_steps(store, path.name, is_connected=is_sound and settings.smtp is not None)


def _appoint(name: str, address: str) -> None:
    perform(players.AddPlayer(name, (address,)), term.Appoint(1, ""), yes=True, is_quiet=True)
    show(f"{name} is the Minister.")


def _show_next_steps(store: GameWriter, config_name: str, *, is_connected: bool) -> None:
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


@dataclass
class Interview:
    """Unless it `is_live`, every question gets its default answer."""

    is_live: bool

    def config_text(self, name: str | None, address: str | None, forum: str | None) -> str:
        """Ask for whatever has not been given, and return the text of the config."""
        name = name or self.ask("The nomic's name", "Nomic")
        address = address or self.ask(
            "The address that players will write to", "dealer@example.org", plain_address
        )
        forum = forum or self.ask("The mailing list's address (Enter for none)", "", plain_address)
        provider = providers.of_address(address.lower()) or self._provider(address)
        user = re.sub(r"\+[^@]*", "", address)  # orc+cards@ is read as orc@
        is_own = provider and not provider.domains
        ports = {key: self._port(key) for key in ("imap", "smtp") if is_own}
        environment = Environment(undefined=StrictUndefined, trim_blocks=True)
        environment.filters["toml"] = lambda text: json.dumps(text, ensure_ascii=False)
        template = files("dealer.cli").joinpath("config.toml.jinja").read_text(encoding="utf-8")
        return environment.from_string(f"{template}\n").render(
            name=name,
            address=address,
            forum=forum,
            provider=provider,
            ports=ports,
            user=user,
            login=self._login(provider, user) if provider else _PASSWORD_ENV,
        )

    def newcomers(self) -> Newcomers:
        """What each player is to start with."""
        question = (
            "The original rules give a new player nothing, so a first Pair takes about five nweeks "
            "and nobody can pay for a Trade till then. Start each with 5 cards and 5 points"
        )
        return Newcomers(5, 5) if self.is_live and click.confirm(question) else Newcomers()

    def minister(self) -> tuple[str, str] | None:
        """The name and address of the first Minister, if e is to be appointed now."""
        if not (name := self.ask("Your name, to be admitted and made Minister (Enter to skip)")):
            return None
        address = self.ask("Your own address, from which you will play", "", plain_address)
        return (name, address) if address else None

    def ask(self, question: str, default: str = "", check: Callable[[str], str] = str.strip) -> str:
        """The answer, as `check` tidies it. If that raises a ValueError, it asks again."""
        while self.is_live:
            typed: str = click.prompt(question, default=default, show_default=bool(default))
            try:
                return typed and check(typed)
            except ValueError as error:
                warn(f"{error}.")
        return default

    def _provider(self, address: str) -> Provider | None:
        """Who keeps the mailbox of an address whose domain does not say."""
        known = {each.name: each for each in PROVIDERS}
        answer = self.ask(
            f"Who keeps the mail of {address}? Type {', '.join(known)}, or the name of its IMAP "
            "server (Enter to try it out with no mail)"
        ).lower()
        if not answer or answer in known:
            return known.get(answer)
        smtp = self.ask("Its SMTP server", answer.replace("imap", "smtp"))
        return Provider(answer, (), answer, smtp, advice="")

    def _port(self, section: str) -> tuple[int, str]:
        """A server's port, and its kind of security."""
        usual = config.PORTS[section]
        security = click.prompt(
            f"Its security for {section.upper()}",
            type=click.Choice(list(usual), case_sensitive=False),
            default=next(iter(usual)),
        )
        return click.prompt("On port", usual[security], type=click.IntRange(1, 65535)), security

    def _login(self, provider: Provider, user: str) -> tuple[str, str]:
        """The config's key for logging in, and its value."""
        if provider.advice:
            show(provider.advice)
        if not provider.takes_passwords:
            usual = shlex.join(["oama", "access", user])
            return "token_command", self.ask("A command that prints an OAuth token", usual)
        password = self.is_live and click.prompt(
            "The password, to keep in the config (Enter to use $DEALER_PASSWORD)",
            default="",
            show_default=False,
            hide_input=True,
        )
        return ("password", password) if password else _PASSWORD_ENV


@click.command()
@click.option("--send", is_flag=True, help="Also send the Dealer a real letter, and wait for it.")
@click.option("--post", is_flag=True, help="Also post a test to the forum, which everyone sees.")
@click.option(
    "--wait",
    type=click.IntRange(0, 3600),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="How long a test letter may take.",
)
@example("DEALER_PASSWORD=... dealer check")
@example("dealer check --send")
def check(send: bool, post: bool, wait: int) -> None:
    """Report every fault in the config, and try the IMAP and SMTP logins.

    It also shows the List-Ids on recent mail, one of which should be forum.list_id, and looks for
    the game's mail in the spam folder.
    """
    store = open_store()
    recipients = [store.config.game.address] if send else []
    if post:
        if not store.config.forum:
            raise Refusal("There is no [forum] in the config to post to.")
        recipients.append(store.config.forum.address)
    if not run_checks(store, *(partial(_try_round_trip, each, wait) for each in recipients)):
        sys.exit(1)


def run_checks(store: GameWriter, *more: Callable[[GameWriter], str]) -> bool:
    """Try the mail servers and any more trials, and return whether all passed."""
    auth = store.config.auth
    show(f"ok      {config_path()}")
    if auth.trust == ("forum",) and not auth.dkim and not auth.authserv_id:
        warn("Trusting the forum does nothing without auth.dkim or auth.authserv_id to know it by.")
    show(f"ok      {store.config.game.ledger}, up to entry {store.state().entry}")
    failed = False
    relays = [_try_relays] if store.state().ruleset.beacon.enabled else []
    for trial in (*more, _try_receiving, _try_sending, *relays):
        try:
            show(f"ok      {trial(store)}")
        except (Refusal, TryLater) as error:
            show(f"FAILED  {error}")
            failed = True
    return not failed


def _try_receiving(store: GameWriter) -> str:
    imap, listen, forum = store.config.imap, store.config.listen, store.config.forum
    if listen and not imap:
        return f"mail comes in by {listen.protocol.upper()} on {listen.host}:{listen.port}"
    if not imap:
        return "mail comes in by `dealer ingest` alone: there is no [imap] or [listen]"
    mailbox = ImapSession(imap)
    with mailbox.connected():
        seen = imap_envelope.list_ids(mailbox)
        spam = imap_envelope.ours_in_spam(mailbox, store.config)
    if mailbox.warning:
        warn(mailbox.warning)
    if seen:
        show_table(("List-Id on recent mail", "Messages"), seen.most_common())
    if forum and forum.list_id not in seen:
        ask = "Should forum.list_id be one of these?" if seen else "Has the list sent any yet?"
        warn(f"No recent mail bears the List-Id {forum.list_id}. {ask}")
    for folder, count in spam.items():
        warn(
            f"The spam folder {folder!r} holds {counted(count, 'message')} for the game, and is "
            "not read. Add it to imap.folders, or move them and make a filter."
        )
    # A login can succeed while downloads fail.
    with store.ledger.read_only() as session:
        if fault := memos.get(session, memos.IMAP_FAULT):
            warn(f"When mail was last fetched: {fault}")
    return f"logged in to IMAP at {imap.host}"


def _try_sending(store: GameWriter) -> str:
    with closing(Sender(store.config)) as sender:
        sender.check()
    # Providers refuse a spent quota, or our From, only once they have a whole letter.
    with store.ledger.read_only() as session:
        for delay in health.sending_delays(store.config, session, store.clock()):
            if NOT_OUR_ADDRESS in delay:  # Unlike the others, this will not pass by itself.
                raise Refusal(f"Letters are waiting: {delay}")
            warn(f"Letters are waiting: {delay}")
    if smtp := store.config.smtp:
        return f"reached SMTP at {smtp.host}; only --send shows whether it takes a whole letter"
    return f"letters go to the Maildir {store.config.game.maildir}: there is no [smtp]"


def _try_relays(store: GameWriter) -> str:
    rules = store.state().ruleset.beacon
    number = rules.round_after(store.clock() - timedelta(seconds=rules.delay_seconds + 60)) - 1
    fetch_round(store.config.beacon, rules.public_key, max(number, 1))
    return "a relay gave a round of the beacon"


def _try_round_trip(recipient: str, seconds: int, store: GameWriter) -> str:
    with working(f"Waiting for a test letter to {recipient}"):
        round_trip.prove(store, recipient, seconds)
    return f"a test letter to {recipient} was sent, and came back"
