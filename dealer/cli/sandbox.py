"""The demo's small world: the real daemon, a mail server for it to send to, and its players."""

import smtplib
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import make_msgid

import click
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import Envelope

from dealer.cli.terminal import show_quoted
from dealer.config import Config, Listen, Smtp
from dealer.errors import TryLater
from dealer.ledger import inbox, outbox
from dealer.play.store import GameStore
from dealer.service.daemon import Daemon

LOOPBACK = "127.0.0.1"

Letters = dict[str, EmailMessage]  # by the part of the address before the @


class _Sink:
    """The mail server's handler. It keeps the last letter to each address."""

    def __init__(self) -> None:
        self.letters: Letters = {}

    async def handle_DATA(self, server: object, session: object, envelope: Envelope) -> str:
        letter = message_from_bytes(envelope.original_content or b"", policy=policy.default)
        self.letters[envelope.rcpt_tos[0].partition("@")[0]] = letter
        return "250 OK"


class Sandbox:
    """Sends the players' mail to the daemon, and prints what comes back."""

    def __init__(self, store: GameStore, sink: _Sink) -> None:
        self.store, self._sink = store, sink

    def write(
        self,
        name: str,
        text: str,
        *,
        public: bool = False,
        replying_to: EmailMessage | None = None,
        quiet: bool = False,
    ) -> Letters:
        """Mail the Dealer as a player, and show what e and the forum get back."""
        config = self.store.config
        assert config.forum and config.listen
        message = EmailMessage()
        message["From"] = f"{name}@example.test"
        message["To"] = config.forum.address if public else config.game.address
        message["Message-ID"] = make_msgid(domain="example.test")
        message["Subject"] = "Cards"
        verb = "writes"
        if public:  # as the list would pass it on
            message["List-Id"] = f"<{config.forum.list_id}>"
            verb = "posts to the forum"
        if replying_to:
            message.replace_header("Subject", f"Re: {replying_to['subject'].removeprefix('Re: ')}")
            message["In-Reply-To"] = replying_to["message-id"]
            verb = "replies"
        message.set_content(text)
        click.secho(f"{name.title()} {verb}: {text}\n", fg="cyan")
        with smtplib.SMTP(LOOPBACK, config.listen.port, "demo.example.test", timeout=10) as client:
            client.send_message(message, to_addrs=[config.game.address])
        letters = self.collect()
        if not quiet:
            self.show(letters, name)
            self.show(letters, "business")
        return letters

    def collect(self) -> Letters:
        """The last letter to each address, once the daemon has no more to do."""
        for _ in range(1000):
            with self.store.ledger.reading() as session:
                if not inbox.waiting_numbers(session, 1) and not outbox.unsent(session):
                    letters, self._sink.letters = self._sink.letters, {}
                    return letters
            time.sleep(0.02)
        raise TryLater("The demo's daemon did not answer in time.")

    def show(self, letters: Letters, to: str) -> None:
        """Print the letter to one reader, if there is one."""
        if letter := letters.get(to):
            show_quoted(f"To: {letter['to']}\nSubject: {letter['subject']}\n\n{self.text(letter)}")

    @staticmethod
    def text(letter: EmailMessage) -> str:
        """A letter's plain text."""
        body = letter.get_body(("plain",))
        return str(body.get_content()).replace("\r\n", "\n") if body else ""


@contextmanager
def open_sandbox(config: Config) -> Iterator[Sandbox]:
    """Run the daemon and a mail server on free loopback ports, for a `with` block."""
    sink = _Sink()
    server = Controller(sink, LOOPBACK, _free_port(), server_hostname="mx.example.test")
    server.start()
    wiring = {
        "listen": Listen(port=_free_port()),
        "smtp": Smtp(host=LOOPBACK, port=server.port, security="none"),
    }
    config = config.model_copy(update=wiring)
    ours, daemons = GameStore(config), GameStore(config)
    try:
        with Daemon(daemons).running():
            yield Sandbox(ours, sink)
    finally:
        server.stop()
        ours.ledger.close()
        daemons.ledger.close()


def _free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])
