"""Takes mail by SMTP or LMTP. A message is acknowledged only after it is committed."""

import asyncio
import ipaddress
import logging
import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from socket import AF_INET, AF_INET6
from typing import NamedTuple

from aiosmtpd.lmtp import LMTP
from aiosmtpd.smtp import SMTP, Envelope, syntax

from dealer.address import domain, stored_form
from dealer.config import Config
from dealer.mail.parsing import limits
from dealer.mail.transport.fetched import without_bom
from rules.errors import Refusal

Accept = Callable[[bytes, bool], None]

_PATH = re.compile(r"""\s*<?(?:@[^:]*:)?((?:"[^"]*"|[^\s<>"])*)(?:>|\s|$)\s*(.*)""")
_END_OF_DATA = b"\r\n.\r\n"

log = logging.getLogger(__name__)


@contextmanager
def listening(config: Config, accept: Accept) -> Iterator[None]:
    """Call `accept(raw, via_our_server)` for each message in turn, on a thread of its own."""
    listen = config.listen
    assert listen
    # aiosmtpd logs what clients send, which can be a player's cards.
    logging.getLogger("mail.log").setLevel(logging.CRITICAL)
    connection = partial(
        _Lmtp if listen.protocol == "lmtp" else _Smtp,
        _Handler(config.game.address, accept),
        hostname=domain(config.game.address),  # or else it asks DNS
        ident="Dealer",
        data_size_limit=limits.MESSAGE_BYTES,
        enable_SMTPUTF8=True,
    )
    # Leaving the runner cancels the open connections.
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        loop = runner.get_loop()
        family = AF_INET6 if ":" in listen.host else AF_INET
        binding = loop.create_server(connection, listen.host, listen.port, family=family)
        try:
            server = loop.run_until_complete(binding)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
            raise Refusal(
                f"Cannot listen on {listen.host}:{listen.port}: {cause}. "
                "Stop any other `dealer serve`, or change listen.host or listen.port."
            ) from None
        thread = threading.Thread(target=loop.run_forever, name="listener", daemon=True)
        thread.start()
        try:
            yield
        finally:
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            server.close()


class _Handler(NamedTuple):
    """Accepts mail for the game's address only, and hands each message on."""

    address: str
    accept: Accept

    async def handle_RCPT(
        self, server: SMTP, session: object, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if stored_form(address) != self.address:
            return "550 5.1.1 There is no such mailbox here."
        envelope.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    async def handle_exception(self, error: Exception) -> str:
        """Ask the sender to try later. aiosmtpd would answer 500, with the exception's text."""
        log.warning("Asked a sender to try again later, after %s.", type(error).__name__)
        return "451 4.3.0 The Dealer cannot take mail just now. Try again later."

    async def take(self, raw: bytes, sender: str | None, peer: str) -> str:
        """Hand a message on, and return the reply for its sender."""
        raw = without_bom(raw)
        if sender in ("<>", ""):
            raw = b"Return-Path: <>\r\n" + raw
        try:
            self.accept(raw, ipaddress.ip_address(peer).is_loopback)
        except Exception as error:
            return await self.handle_exception(error)
        return "250 2.0.0 OK"


class _Smtp(SMTP):
    """An SMTP session that reads DATA in bulk, because aiosmtpd refuses long lines."""

    line_length_limit = 65536

    def _getaddr(self, arg: str) -> tuple[str, str]:
        """The address in MAIL or RCPT, and the rest. aiosmtpd's own takes as long as a commit."""
        path = _PATH.match(arg)
        return (path[1] or "<>", path[2]) if path else ("", "")

    @syntax("DATA")
    async def smtp_DATA(self, arg: str) -> None:
        envelope, session = self.envelope, self.session
        if not (envelope and session and session.peer and envelope.rcpt_tos):
            await self.push("503 5.5.1 RCPT must come first.")
            return
        await self.push("354 End data with <CR><LF>.<CR><LF>")
        raw = await self._read_data()
        if raw is None:
            status = f"552 5.3.4 {limits.TOO_LARGE}"
        else:
            status = await self.event_handler.take(raw, envelope.mail_from, session.peer[0])
        self.envelope = Envelope()
        # LMTP answers once for each recipient (RFC 2033, 4.2).
        answers = len(envelope.rcpt_tos) if isinstance(self, LMTP) else 1
        for _ in range(answers):
            await self.push(status)

    async def _read_data(self) -> bytes | None:
        """The message, or None if it is too large."""
        data, too_large = bytearray(b"\r\n"), False
        while not data.endswith(_END_OF_DATA):
            if len(data) > limits.MESSAGE_BYTES + len(_END_OF_DATA):
                too_large = True
                del data[: -len(_END_OF_DATA)]
            try:
                data += await self._reader.readuntil(b".\r\n")
            except asyncio.LimitOverrunError as overrun:
                data += await self._reader.readexactly(overrun.consumed)
        # It may be 25 MiB, so no more than two copies are held at once.
        del data[-3:], data[:2]
        raw = bytes(data)
        data.clear()
        raw = raw.removeprefix(b".")
        raw = raw.replace(b"\r\n.", b"\r\n")  # RFC 5321, 4.5.2
        return None if too_large or len(raw) > limits.MESSAGE_BYTES else raw


class _Lmtp(_Smtp, LMTP):
    pass
