"""The load generator and the sink. They share the cores with what is measured, so both are bare."""

import re
import socket
import socketserver
import threading
from itertools import count

PATIENCE_SECONDS = 300

_SERIAL = re.compile(rb"<(\d+)@load\.test>")
_serials = count(1)
_OK = b"250 OK\r\n"
_REPLIES = {
    b"EHLO": b"250 sink.test\r\n",
    b"DATA": b"354 Go on\r\n",
    b"QUIT": b"221 Bye\r\n",
}


def message_id():
    """The sink knows a reply by this, since the Dealer and Mailman both quote it."""
    return f"<{next(_serials)}@load.test>"


class Client:
    """One LMTP connection, without pipelining. No line of a message may start with a dot."""

    def __init__(self, port):
        self._socket = socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._lines = self._socket.makefile("rb")
        self._say(b"")
        self._say(b"LHLO load.test\r\n")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._lines.close()
        self._socket.close()

    def send(self, recipient, raw):
        self._say(b"MAIL FROM:<player@example.org>\r\n")
        self._say(b"RCPT TO:<%s>\r\n" % recipient.encode())
        self._say(b"DATA\r\n")
        self._say(raw + b".\r\n")

    def _say(self, words):
        self._socket.sendall(words)
        last = next((line for line in self._lines if line[3:4] != b"-"), b"it hung up")
        assert last[:1] in (b"2", b"3"), last


class Sink(socketserver.ThreadingTCPServer):
    """An SMTP server that notes which messages have been answered, and keeps nothing else."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Session)
        self.port = self.server_address[1]
        self.settings = {"host": "127.0.0.1", "port": self.port, "security": "none"}
        self._awaited, self._answered = set(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.1], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that is stopped may reset its connection. A lost reply shows as a time-out."""

    def take(self, letter):
        if (serial := _SERIAL.search(letter)) and serial[1] in self._awaited:
            self._awaited.remove(serial[1])
            if not self._awaited:
                self._answered.set()

    def expect(self, messages):
        self._answered.clear()
        self._awaited = {_SERIAL.search(raw)[1] for raw in messages}

    def wait(self):
        """Until each of the expected messages has its reply."""
        assert self._answered.wait(PATIENCE_SECONDS), f"{len(self._awaited)} got no reply"


class _Session(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        self.wfile.write(b"220 sink.test\r\n")
        for chunk in iter(self.rfile.read1, b""):
            verbs = [line[:4].upper() for line in chunk.splitlines()]
            self.wfile.write(b"".join(_REPLIES.get(verb, _OK) for verb in verbs))
            if verbs[-1] == b"DATA":
                self.server.take(self._data())
                self.wfile.write(_OK)

    def _data(self):
        data = b""
        for chunk in iter(self.rfile.read1, b""):
            data += chunk
            if data.endswith(b"\r\n.\r\n"):
                break
        return data
