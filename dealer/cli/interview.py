"""What `dealer init` asks, and the config that it writes from the answers."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files

import click
from jinja2 import Environment, StrictUndefined

from dealer import providers
from dealer.address import plain_address
from dealer.cli.terminal import show, warn
from dealer.providers import PROVIDERS, Provider

_PASSWORD_ENV = ("password_env", "DEALER_PASSWORD")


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
        environment = Environment(undefined=StrictUndefined, trim_blocks=True)
        environment.filters["toml"] = lambda text: json.dumps(text, ensure_ascii=False)
        template = files("dealer.cli").joinpath("config.toml.jinja").read_text(encoding="utf-8")
        return environment.from_string(f"{template}\n").render(
            name=name,
            address=address,
            forum=forum,
            provider=provider,
            user=re.sub(r"\+[^@]*", "", address),  # orc+cards@ is read as orc@
            login=self._login(provider) if provider else _PASSWORD_ENV,
        )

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

    def _login(self, provider: Provider) -> tuple[str, str]:
        """The config's key for logging in, and its value."""
        if provider.advice:
            show(provider.advice)
        if not provider.takes_passwords:
            command = self.ask("A command that prints an OAuth token", "print-oauth-token")
            return "token_command", command
        password = self.is_live and click.prompt(
            "The password, to keep in the config (Enter to use $DEALER_PASSWORD)",
            default="",
            show_default=False,
            hide_input=True,
        )
        return ("password", password) if password else _PASSWORD_ENV
