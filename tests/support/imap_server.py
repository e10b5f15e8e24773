"""A real IMAP server (pymap) on loopback, and a proxy that makes it misbehave."""

import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from imapclient import IMAPClient

from tests.support.daemons import listens
from tests.support.samples import free_port

USER, PASSWORD = "demouser", "demopass"

# pymap as it is, but for the half second of password hashing at each login, and the collector,
# which now and then destroys the task of an idle connection.
_PYMAP = """
import functools, gc, pymap.config, pymap.main
gc.disable()
pymap.config.BuiltinHash = functools.partial(pymap.config.BuiltinHash, rounds=1)
pymap.main.main()
"""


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
    command = [sys.executable, "-c", _PYMAP, "--host", "127.0.0.1", "--port", str(port)]
    for service in ("admin", "managesieve", "swim"):
        command += ["--no-service", service]
    command += ["--no-tls", "dict", "--demo-password", password]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            while not listens(port):
                assert process.poll() is None, "pymap did not start"
                time.sleep(0.05)
            yield ImapServer(port, password)
        finally:
            process.kill()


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
