"""A real IMAP server (pymap) on loopback, and a proxy that makes it misbehave."""

import gc
import socket
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

import pymap.config
import pymap.main
from imapclient import IMAPClient

from tests.support.daemons import listens
from tests.support.forks import forked
from tests.support.samples import free_port

USER, PASSWORD = "demouser", "demopass"


@dataclass(frozen=True)
class ImapServer:
    """A running server, and the means to put mail in it."""

    port: int
    password: str = PASSWORD

    @property
    def settings(self):
        """The config's [imap] section."""
        where = {"host": "127.0.0.1", "port": self.port, "security": "none"}
        return where | {"user": USER, "password": self.password}

    @contextmanager
    def client(self):
        with IMAPClient("127.0.0.1", self.port, ssl=False, timeout=10) as client:
            # Or each APPEND waits 40 ms for a delayed ACK.
            client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            client.login(USER, self.password)
            yield client

    def deliver(self, *messages, folder="INBOX", arrived=None):
        with self.client() as client:
            for raw in messages:
                client.append(folder, raw, msg_time=arrived)


@contextmanager
def imap_server(password=PASSWORD):
    """A server with one user, whose mailbox is empty."""
    port = free_port()
    options = ["--host", "127.0.0.1", "--port", str(port)]
    for service in ("admin", "managesieve", "swim"):
        options += ["--no-service", service]
    with forked(_pymap, *options, "--no-tls", "dict", "--demo-password", password) as process:
        while not listens(port):
            assert process.is_alive(), "pymap did not start"
            time.sleep(0.02)
        yield ImapServer(port, password)


def _pymap(*options):
    gc.disable()  # Now and then the collector destroys the task of an idle connection.
    # Or each login hashes the password for half a second.
    pymap.config.BuiltinHash = partial(pymap.config.BuiltinHash, rounds=1)
    sys.argv[1:] = options
    pymap.main.main()


class Proxy:
    """Stands between a client and an IMAP server, and misbehaves as a test tells it to.

    `intercept(command)` may return an answer of its own or SILENCE, or hang up by raising OSError.
    `rewrite(response)` may change each line that comes back.
    """

    SILENCE = b"neither answer the command nor pass it on"

    def __init__(self, server, tls=None):
        self.commands = []
        self.intercept = lambda command: None
        self.rewrite = lambda response: response
        self.drop_after = None  # It hangs up after a response that starts so.
        self._server, self._tls = server, tls
        self._sockets = []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]

    def __enter__(self):
        _in_background(self._accept)
        return self

    def __exit__(self, *_):
        _close(self._listener)
        self.hang_up()

    def hang_up(self):
        _close(*self._sockets)

    def _accept(self):
        while True:
            _in_background(self._pass_commands, self._listener.accept()[0])

    def _pass_commands(self, client):
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client = self._tls.wrap_socket(client, server_side=True) if self._tls else client
        server = socket.create_connection(("127.0.0.1", self._server.port))
        self._sockets += [client, server]
        _in_background(self._pass_responses, server, client)
        try:
            for command in client.makefile("rb"):
                self.commands.append(command)
                answer = self.intercept(command)
                if answer == self.SILENCE:
                    continue
                if answer:
                    client.sendall(command.split()[0] + b" " + answer + b"\r\n")
                else:
                    server.sendall(command)
        finally:
            _close(client, server)

    def _pass_responses(self, server, client):
        for response in server.makefile("rb"):
            rewritten = self.rewrite(response)
            client.sendall(rewritten)
            if self.drop_after and rewritten.startswith(self.drop_after):
                _close(client, server)


def _in_background(work, *arguments):
    def run():
        with suppress(OSError):
            work(*arguments)

    threading.Thread(target=run, daemon=True).start()


def _close(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
        each.close()
