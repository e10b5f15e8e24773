"""Sends letters through the SMTP server, or to the Maildir if the config names none."""

import base64
import secrets
import smtplib
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dealer.address import domain
from dealer.config import Config, Smtp
from dealer.errors import TryLater
from dealer.files import put_in_place
from dealer.mail.transport import account, smtp_faults
from dealer.mail.transport.smtp_faults import LetterDeferred
from rules.errors import Refusal

_TIMEOUT_SECONDS = 30
_VERDICT_SECONDS = 600  # after the final dot (RFC 5321, 4.5.3.2.6)
_LOGGED_IN, _OK, _WILL_FORWARD, _CHALLENGE = 235, 250, 251, 334


class Sender:
    """Sends letters over one connection, which stays open until `close`."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._our_name = domain(config.game.address)  # Given none, smtplib asks DNS.
        self._client = smtplib.SMTP(local_hostname=self._our_name)  # not yet connected
        self._interrupted = False

    def send(self, recipient: str, raw: bytes) -> None:
        """Send a letter that `compose` made.

        Raises LetterRejected or LetterDeferred if the letter is at fault, TryLater if the account
        or the connection is, and LetterInterrupted, a kind of TryLater, if it could be either.
        """
        settings = self._config.smtp
        if settings is None:
            _deliver_to_maildir(self._config.game.maildir, raw)
            return
        try:
            self._submit(settings, recipient, raw)
        except OSError as error:  # smtplib's exceptions are OSErrors
            self._client.close()
            raise smtp_faults.of_letter(settings, recipient, error) from None

    def check(self) -> None:
        """Log in and address a letter from the game to itself, but send nothing."""
        settings, address = self._config.smtp, self._config.game.address
        if settings is None:
            with _writing_to(self._config.game.maildir):
                return
        self.close()
        with self._connecting(settings):
            self._connect(settings)
            self._begin(size=0)
            # Many servers judge the sender only once they have a recipient.
            code, words = self._client.rcpt(address)
            if code != _OK and smtp_faults.is_about_sender(code, words):
                raise smtplib.SMTPSenderRefused(code, words, address)
            self._client.rset()

    def close(self) -> None:
        """End the connection. The next letter opens another."""
        with suppress(OSError):
            self._client.quit()
        self._client.close()

    def interrupt(self) -> None:
        """Make whatever waits for the server fail now. It is called from another thread."""
        self._interrupted = True
        if connection := self._client.sock:
            with suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)

    def _submit(self, settings: Smtp, recipient: str, raw: bytes) -> None:
        try:
            self._begin(len(raw))
        except (smtplib.SMTPServerDisconnected, smtplib.SMTPSenderRefused):
            # There is no connection yet, or it has gone stale.
            with self._connecting(settings):
                self._connect(settings)
            self._begin(len(raw))
        client = self._client
        code, words = client.docmd(f"RCPT TO:<{recipient}>")
        if code not in (_OK, _WILL_FORWARD):
            raise smtplib.SMTPDataError(code, words)
        assert client.sock
        client.sock.settimeout(_VERDICT_SECONDS)
        try:
            code, words = client.data(raw)
        except smtplib.SMTPServerDisconnected:
            # It may have gone, so to send it again at once would be to send it twice.
            raise LetterDeferred(f"{settings.host} hung up, or never said if it took it.") from None
        client.sock.settimeout(_TIMEOUT_SECONDS)
        if code != _OK:
            raise smtplib.SMTPDataError(code, words)

    def _begin(self, size: int) -> None:
        """Begin a letter of so many bytes."""
        address = self._config.game.address
        option = f" SIZE={size}" if self._client.has_extn("size") else ""
        code, words = self._client.docmd(f"MAIL FROM:<{address}>{option}")
        if code != _OK:
            raise smtplib.SMTPSenderRefused(code, words, address)

    def _connect(self, settings: Smtp) -> None:
        self._client.close()
        if self._interrupted:
            raise ConnectionAbortedError
        secret = account.secret(settings, "smtp") if settings.user else ""
        where = (settings.host, account.port(settings, "smtp"), self._our_name)
        if settings.security == "tls":
            context = account.tls_context(settings, "smtp")
            self._client = smtplib.SMTP_SSL(*where, timeout=_TIMEOUT_SECONDS, context=context)
        else:
            self._client = smtplib.SMTP(*where, timeout=_TIMEOUT_SECONDS)
        if settings.security == "starttls":
            self._client.starttls(context=account.tls_context(settings, "smtp"))
        self._client.ehlo_or_helo_if_needed()
        if settings.user:
            _log_in(self._client, settings, settings.user, secret)

    @contextmanager
    def _connecting(self, settings: Smtp) -> Iterator[None]:
        """Turn any failure into TryLater, so that even a wrong setting loses no letter."""
        try:
            yield
        except (Refusal, OSError) as error:
            self._client.close()
            raise TryLater(smtp_faults.of_connection(settings, error)) from None


def _log_in(client: smtplib.SMTP, settings: Smtp, user: str, secret: str) -> None:
    """Log in with one try where possible.

    smtplib's own login sends only ASCII, and tries each mechanism in turn, so that a provider's
    "too many tries" is lost behind the next one's error.
    """
    offered = client.esmtp_features.get("auth", "").upper().split()
    plain_is_best = "PLAIN" in offered and "CRAM-MD5" not in offered
    if settings.token_command:
        mechanism, response = "XOAUTH2", f"user={user}\1auth=Bearer {secret}\1\1"
    elif offered and not {"PLAIN", "LOGIN", "CRAM-MD5"}.intersection(offered):
        raise Refusal(account.passwords_off(settings, "smtp"))
    elif plain_is_best or not (user + secret).isascii():
        mechanism, response = "PLAIN", f"\0{user}\0{secret}"
    else:
        client.login(user, secret)
        return
    code, words = client.docmd("AUTH", mechanism)  # A token may not fit on this line.
    if code == _CHALLENGE:
        code, words = client.docmd(base64.b64encode(response.encode()).decode())
    if code == _CHALLENGE:  # Gmail gives its reason only after an empty line.
        code, words = client.docmd("")
    if code != _LOGGED_IN:
        raise smtplib.SMTPAuthenticationError(code, words)


@contextmanager
def _writing_to(maildir: Path) -> Iterator[None]:
    """Make the Maildir's folders, for their owner only, and raise any failure as TryLater."""
    try:
        for folder in (maildir, maildir / "tmp", maildir / "new", maildir / "cur"):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise TryLater(
            f"Cannot write to {maildir}: {error.strerror}. Check game.maildir."
        ) from error


def _deliver_to_maildir(maildir: Path, raw: bytes) -> None:
    """Add a letter. Unlike `mailbox.Maildir.add`, it keeps the file private to its owner."""
    seconds, nanoseconds = divmod(time.time_ns(), 10**9)
    scratch = maildir / "tmp" / f"{seconds}.{nanoseconds:09}R{secrets.token_hex(8)}.dealer"
    with _writing_to(maildir):
        try:
            scratch.touch(mode=0o600, exist_ok=False)
            scratch.write_bytes(raw.replace(b"\r\n", b"\n"))
            put_in_place(scratch, maildir / "new" / scratch.name)
        finally:
            scratch.unlink(missing_ok=True)
