"""One read-only conversation with an IMAP server, with its failures put into our words."""

import re
import socket
import ssl
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from imapclient import IMAPClient, SocketTimeout
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from dealer.config import Imap
from dealer.errors import TryLater
from dealer.mail.transport import account
from rules.errors import Refusal

Items = dict[bytes, Any]

_TIMEOUT = SocketTimeout(connect=10, read=60)
_FETCH_TRIES = 3
_GLANCE_SECONDS = 0.25
# The codes of RFC 5530, and the words of Gmail and Microsoft.
_PASSING_TROUBLE = re.compile(
    r"\[(?:INUSE|LIMIT)\]|unavailable|throttled|temporar|try again|system error", re.IGNORECASE
)
_FAILURES = (OSError, IMAPClientError)


class ImapSession:
    def __init__(self, settings: Imap) -> None:
        self._settings = settings
        self._port = settings.port or (993 if settings.security == "tls" else 143)
        self._client: Any = None
        self._selected = ("", 0)
        self._interrupted = False

    @contextmanager
    def connected(self) -> Iterator[None]:
        try:
            with self._in_our_words():
                self._connect()
                yield
            with suppress(*_FAILURES):
                self._client.logout()
        finally:
            self._hang_up()

    def interrupt(self) -> None:
        """From another thread: make whatever waits for the server fail now."""
        self._interrupted = True
        if client := self._client:
            with suppress(OSError):
                socket.socket.shutdown(client.socket(), socket.SHUT_RDWR)

    def select(self, folder: str) -> tuple[int, int]:
        """Open a folder afresh. Returns its UIDVALIDITY and the highest UID it has given out."""
        with self._refusing(f"Cannot open the folder {folder!r}. Check imap.folders."):
            status = self._client.select_folder(folder, readonly=True)
        self._selected = (folder, status[b"UIDVALIDITY"])
        return status[b"UIDVALIDITY"], status.get(b"UIDNEXT", 1) - 1

    def resume(self, folder: str, validity: int) -> None:
        """Return to a folder whose UIDs are already known."""
        if self._selected != (folder, validity) and self.select(folder)[0] != validity:
            raise TryLater(f"The folder {folder!r} was renumbered while it was being read.")

    def search(self, *criteria: object) -> list[int]:
        self._client.noop()  # Dovecot shows new mail only after one
        return sorted(self._client.search(list(criteria)))

    def fetch(self, uids: Sequence[int], items: list[str]) -> dict[int, Items]:
        """The items of each message, less any that the server cannot give though it is up."""
        found: dict[int, Items] = {}
        busy = False
        for group in [uids, *([uid] for uid in uids for _ in range(_FETCH_TRIES))]:
            if not all(uid in found for uid in group):
                try:
                    found |= self._try_fetch(group, items)
                except IMAPClientError as error:
                    busy |= _will_pass(error)
        # "Not now" is believed until other messages come and this one still does not.
        if busy and not found:
            raise TryLater(f"{self._settings.host} cannot hand over mail just now.")
        return found

    def wait(self, seconds: float, idle_seconds: float, stop: threading.Event) -> None:
        """Until there may be new mail: by IDLE where the server has it, or else by the clock."""
        if not self._client.has_capability("IDLE"):
            stop.wait(seconds)
            return
        self._client.idle()
        deadline = time.monotonic() + idle_seconds
        while not stop.is_set() and (began := time.monotonic()) < deadline:
            news = self._client.idle_check(_GLANCE_SECONDS)
            # After a hang-up it returns nothing, at once, for ever.
            if news or time.monotonic() - began < _GLANCE_SECONDS / 2:
                break
        self._client.idle_done()

    def _try_fetch(self, uids: Sequence[int], items: list[str]) -> dict[int, Items]:
        try:
            answer = self._client.fetch(uids, items)
        except (OSError, IMAPClientAbortError):
            # Dovecot hangs up on a damaged message. If the server is down, this raises.
            folder, validity = self._selected
            self._hang_up()
            with self._in_our_words():
                self._connect()
                self.resume(folder, validity)
            return {}
        return {uid: found for uid, found in answer.items() if content(found) is not None}

    def _connect(self) -> None:
        if self._interrupted:
            raise ConnectionAbortedError
        settings = self._settings
        secret = account.secret(settings, "imap")
        context = None if settings.security == "none" else account.tls_context(settings, "imap")
        self._client = client = IMAPClient(
            settings.host,
            self._port,
            ssl=settings.security == "tls",
            ssl_context=context,
            timeout=_TIMEOUT,
        )
        client.normalise_times = False
        if settings.security == "starttls":
            with self._refusing(f"{settings.host} offers no STARTTLS. Check imap.security."):
                client.starttls(context)
        with self._refusing(account.bad_login(settings, "imap")):
            if settings.token_command:
                client.oauth2_login(settings.user, secret)
            elif (settings.user + secret).isascii():
                client.login(settings.user, secret)
            else:
                client.plain_login(settings.user, secret)

    def _hang_up(self) -> None:
        client, self._client, self._selected = self._client, None, ("", 0)
        if client:
            with suppress(*_FAILURES):
                client.shutdown()

    @contextmanager
    def _in_our_words(self) -> Iterator[None]:
        try:
            yield
        except ssl.SSLCertVerificationError as error:
            raise Refusal(account.bad_certificate(self._settings, "imap", error)) from None
        except _FAILURES as error:
            raise TryLater(account.unreachable(self._settings, "imap", self._port, error)) from None

    @contextmanager
    def _refusing(self, advice: str) -> Iterator[None]:
        """Turn the server's "no" into a Refusal, unless it only means "not now"."""
        try:
            yield
        except IMAPClientError as error:
            if _will_pass(error):
                raise
            raise Refusal(advice) from None


def content(items: Items) -> bytes | None:
    """The one BODY[...] item. Servers differ in how they spell its name back."""
    return next((value for name, value in items.items() if name.startswith(b"BODY[")), None)


def _will_pass(error: BaseException) -> bool:
    # imapclient turns even a hang-up during login into a LoginError.
    hung_up = any(isinstance(cause, IMAPClientAbortError) for cause in (error, error.__context__))
    return hung_up or bool(_PASSING_TROUBLE.search(str(error)))
