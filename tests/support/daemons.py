"""The real `dealer serve` in a process of its own, and a real SMTP server for it to send to."""

import smtplib
import socket
import sys
import time
from contextlib import closing, contextmanager
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from dealer.cli import main
from dealer.ledger import outbox
from dealer.ledger.database import Ledger
from dealer.ledger.game_reader import wall_clock
from tests.support.forks import forked
from tests.support.nomic import flat
from tests.support.samples import DEALER, free_port


def eventually(check, seconds=30):
    """Wait for a check's first true result. The limit catches a hang, and measures no speed."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def text_of(letter):
    return flat(letter.get_body(("plain",)).get_content())


class Sink:
    """An SMTP server that keeps what it is sent, and can be told to misbehave."""

    HANG_UP = "hang up"

    def __init__(self):
        self.letters, self.raws, self.connections = [], [], set()
        self.refusals = {}  # the answer to RCPT, by address
        self.verdict = lambda raw: None  # an answer to DATA, in place of taking the letter
        self.pass_on = lambda raw: None
        self.port = free_port()
        self.settings = {"host": "127.0.0.1", "port": self.port, "security": "none"}

    def __enter__(self):
        self._server = Controller(self, "127.0.0.1", self.port, server_hostname="sink.test")
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        self.connections.add(server)
        envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        raw = envelope.original_content
        if answer := self.verdict(raw):
            if answer == self.HANG_UP:
                server.transport.abort()
            return answer
        self.raws.append(raw)
        self.letters.append(message_from_bytes(raw, policy=policy.default))
        self.pass_on(raw)
        return "250 OK"

    def forget(self, nomic):
        """Drop the letters so far, once all are here. A late one could pass for the next answer."""

        def all_sent():
            with ledger.read_only() as session:
                return not outbox.due(session, wall_clock(), 1)

        with closing(Ledger(nomic.config.game.ledger)) as ledger:
            eventually(all_sent)
        self.letters.clear()

    def wait_for(self, recipient, words):
        def found():
            mine = (letter for letter in self.letters if letter["to"] == recipient)
            return [letter for letter in mine if words in text_of(letter)]

        return eventually(found)[-1]


def command(nomic, *arguments):
    return [sys.executable, "-m", "dealer", "--config", str(nomic.config_path), *arguments]


def hand_over(nomic, raw):
    """Gives a message to the daemon's listener."""
    kind = smtplib.LMTP if nomic.config.listen.protocol == "lmtp" else smtplib.SMTP
    with kind("127.0.0.1", nomic.config.listen.port, "client.test", timeout=30) as client:
        client.sendmail("player@example.org", [DEALER], raw)


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serving(nomic):
    """Yields the file of its log. It must stop cleanly on SIGTERM."""
    log = nomic.folder / "daemon.log"
    log.write_text("")
    with forked(_dealer, "--config", str(nomic.config_path), "serve", log=log) as process:
        eventually(lambda: log.read_text() or not process.is_alive())
        assert process.is_alive(), log.read_text()
        if nomic.config.listen:
            eventually(lambda: listens(nomic.config.listen.port))
        yield log
        process.terminate()
        process.join(30)
        assert process.exitcode == 0, log.read_text()


def _dealer(*arguments):
    main(arguments)
