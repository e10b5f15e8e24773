"""A made-up IMAP server whose one folder holds more messages than a real one could be given."""

import re
import socketserver
import threading
from contextlib import contextmanager

from tests.support.samples import LIST_ID, post

COUNT = 200_000


@contextmanager
def huge_mailbox():
    """Yields the config's [imap] section. Every message is a post, and UIDs run from 1."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Session) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        where = {"host": "127.0.0.1", "port": server.server_address[1], "security": "none"}
        yield where | {"user": "orc", "password": "secret"}
        server.shutdown()


class _Session(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        self.wfile.write(b"* OK ready\r\n")
        for line in self.rfile:
            tag, command = line.decode().strip().split(" ", 1)
            self.wfile.write("".join(f"{each}\r\n" for each in _answer(command)).encode())
            self.wfile.write(f"{tag} OK done\r\n".encode())


def _answer(command):
    if command == "CAPABILITY":
        yield "* CAPABILITY IMAP4rev1"
    elif command == "LOGOUT":
        yield "* BYE"
    elif command.startswith("LIST"):
        yield '* LIST () "/" INBOX'
    elif command.startswith("EXAMINE"):
        yield from (f"* {COUNT} EXISTS", "* OK [UIDVALIDITY 1] .", f"* OK [UIDNEXT {COUNT + 1}] .")
    elif command.startswith("UID SEARCH"):
        span = re.search(r"(\d+):(\d+|\*)", command.replace("ALL", "1:*"))
        first, last = span.groups() if span else (1, "*")
        uids = range(int(first), (COUNT if last == "*" else int(last)) + 1)
        yield f"* SEARCH {' '.join(map(str, uids))}"
    elif command.startswith("UID FETCH"):
        headers = post("", List_Id=f"<{LIST_ID}>").decode()
        for uid in command.split()[2].split(","):
            yield f"* {uid} FETCH (UID {uid} BODY[HEADER] {{{len(headers)}}}\r\n{headers})"
