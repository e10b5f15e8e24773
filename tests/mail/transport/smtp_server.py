"""A real SMTP server on loopback, which can be told what to answer next."""

import base64
import re
from contextlib import closing, contextmanager

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from dealer.mail.transport.smtp import Sender
from tests.support.samples import configured, free_port, mail

LETTER = mail("From here on\n.\nRed AS\n")


class Server:
    """Keeps the letters that it takes. `answers["RCPT"]` replaces its next answer to RCPT."""

    def __init__(self):
        self.letters, self.connections, self.answers = [], [], {}

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        return self.answers.pop("MAIL", "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.answers.pop("RCPT", "250 OK")

    async def handle_DATA(self, server, session, envelope):
        if "DATA" not in self.answers:
            self.letters.append((envelope.mail_from, envelope.rcpt_tos, envelope.content))
            self.connections.append(server)
        return self.answers.pop("DATA", "250 OK")

    async def auth_XOAUTH2(self, server, arguments):
        said = base64.b64decode(arguments[1]) if arguments[1:] else await server.challenge_auth("")
        is_right = re.fullmatch(b"user=orc\1auth=Bearer (t0ken)+\1\1", said)
        return AuthResult(success=bool(is_right), handled=False)


@contextmanager
def serving(settings=None, **options):
    """Yields a Server, and a Sender whose [smtp] names it. `options` are for aiosmtpd."""
    server, port = Server(), free_port()
    controller = Controller(server, "127.0.0.1", port, server_hostname="smtp.test", **options)
    smtp = {"host": "127.0.0.1", "port": port, "security": "none"} | (settings or {})
    controller.start()
    try:
        with closing(Sender(configured(smtp=smtp))) as sender:
            yield server, sender
    finally:
        controller.stop()
