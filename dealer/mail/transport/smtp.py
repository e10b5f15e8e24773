"""Sending letters, and telling a letter's fault from the server's."""

import base64
import re
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from dealer.config import Config, Smtp
from dealer.errors import TryLater
from dealer.mail.parsing.headers import domain
from dealer.mail.transport import account, maildir
from rules.errors import Refusal

_PORTS = {"tls": 465, "starttls": 587, "none": 25}
_TIMEOUT_SECONDS = 30
_CLOSING = 421
_CHECK_SENDER = "Check that smtp.user is set, and may send as game.address."
_STATUS = re.compile(rb"[245]\.\d{1,3}\.\d{1,3}")
# Some servers wait for the recipient before they refuse us.
_ABOUT_US = re.compile(
    rb"relay(?:ing| access)? (?:is )?(?:denied|not)|unable to relay|authenticat"
    rb"|(?:sender address|client host|helo command) rejected",
    re.IGNORECASE,
)


class LetterRejected(Exception):
    """This letter will never be taken."""


class LetterDeferred(Exception):
    """This letter was not taken now. Others may be."""


class Sender:
    """Raises TryLater when no letter at all can be sent."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._client: smtplib.SMTP | None = None

    def send(self, recipient: str, raw: bytes) -> None:
        """`raw` is as `compose` makes it, with CRLF after every line."""
        settings = self._config.smtp
        if settings is None:
            with self._writing():
                maildir.deliver(self._config.game.maildir, raw)
            return
        with self._talking(settings):
            try:
                self._submit(settings, recipient, raw)
            except smtplib.SMTPSenderRefused as error:
                status = _status(*error.args[:2])
                refused = f"{settings.host} refused mail from {error.sender} ({status})."
                raise TryLater(f"{refused} {_CHECK_SENDER}") from None
            except smtplib.SMTPRecipientsRefused as error:
                raise _failure(settings, recipient, *error.recipients[recipient]) from None
            except smtplib.SMTPDataError as error:
                raise _failure(settings, recipient, *error.args) from None

    def check(self) -> None:
        """Connect and log in, and send nothing."""
        if settings := self._config.smtp:
            self.close()
            with self._talking(settings):
                self._connect(settings)
        else:
            with self._writing():
                maildir.create(self._config.game.maildir)

    def close(self) -> None:
        if self._client:
            with suppress(OSError):
                self._client.quit()
        self._hang_up()

    def _submit(self, settings: Smtp, recipient: str, raw: bytes) -> None:
        """Send on the open connection, or on a new one if that has gone stale."""
        sender = self._config.game.address
        if self._client:
            with suppress(smtplib.SMTPServerDisconnected, smtplib.SMTPSenderRefused):
                self._client.sendmail(sender, recipient, raw)
                return
            self._hang_up()
        self._connect(settings).sendmail(sender, recipient, raw)

    def _connect(self, settings: Smtp) -> smtplib.SMTP:
        secret = account.secret(settings, "smtp") if settings.user else ""
        # Given no name for this machine, smtplib asks DNS.
        where = (settings.host, _port(settings), domain(self._config.game.address))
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
        return self._client

    def _hang_up(self) -> None:
        if self._client:
            self._client.close()
        self._client = None

    @contextmanager
    def _talking(self, settings: Smtp) -> Iterator[None]:
        try:
            yield
        except (OSError, Refusal, TryLater) as error:  # smtplib's exceptions are OSErrors
            self._hang_up()
            raise TryLater(_explain(settings, error)) from None

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            folder = self._config.game.maildir
            raise TryLater(
                f"Cannot write to {folder}: {error.strerror}. Check game.maildir."
            ) from None


def _log_in(client: smtplib.SMTP, settings: Smtp, user: str, secret: str) -> None:
    if settings.token_command:
        mechanism, response = "XOAUTH2", f"user={user}\1auth=Bearer {secret}\1\1"
    elif not (user + secret).isascii():  # which smtplib cannot send
        mechanism, response = "PLAIN", f"\0{user}\0{secret}"
    else:
        client.login(user, secret)
        return
    code, answer = client.docmd(
        "AUTH", f"{mechanism} {base64.b64encode(response.encode()).decode()}"
    )
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, answer)


def _failure(settings: Smtp, recipient: str, code: int, answer: bytes) -> Exception:
    refused = f"{settings.host} refused the letter to {recipient} ({_status(code, answer)})."
    if code == _CLOSING:
        return TryLater(f"{settings.host} is not taking mail now ({_status(code, answer)}).")
    if code == 530 or _ABOUT_US.search(answer):
        # Not TryLater: a server that will not relay to one player may still reach the others.
        return LetterDeferred(f"{refused} {_CHECK_SENDER}")
    return LetterRejected(refused) if code // 100 == 5 else LetterDeferred(refused)


def _status(code: int, answer: bytes) -> str:
    """Only the codes: a server's words may quote the letter."""
    status = _STATUS.match(answer)
    return f"{code} {status[0].decode()}" if status else str(code)


def _explain(settings: Smtp, error: Exception) -> str:
    match error:
        case Refusal() | TryLater():
            return str(error)
        case ssl.SSLCertVerificationError():
            return account.bad_certificate(settings, "smtp", error)
        case smtplib.SMTPAuthenticationError():
            return account.bad_login(settings, "smtp")
        case smtplib.SMTPNotSupportedError():
            return f"{settings.host}: {error} Check smtp.port, smtp.security and smtp.user."
    return account.unreachable(settings, "smtp", _port(settings), error)


def _port(settings: Smtp) -> int:
    return settings.port or _PORTS[settings.security]
