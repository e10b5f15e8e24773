"""Reads an SMTP server's refusals: is the letter at fault, or the account, or the connection?

Errors give a reply's codes and never its words, which may quote the letter or the password.
"""

import re
import smtplib

from dealer.config import Smtp
from dealer.errors import TryLater
from dealer.mail.transport import account
from rules.errors import Refusal

_CLOSING = "421"
_STATUS = re.compile(r"[245]\.\d{1,3}\.\d{1,3}")
_CHECK_SENDER = "Check that smtp.user is set, and may send as game.address."
_QUOTA = "the account's sending quota is used up. If this is frequent, lower limits.letters_per_day"
_FULL = "the account's own mailbox is full. Empty its folder of sent mail"
NOT_OUR_ADDRESS = (
    "the account may not send as game.address. Add that to the account's own sending addresses, "
    "or change game.address"
)

# Replies that can only be about the account: Fastmail's, Gmail's, and then Microsoft's.
_ACCOUNT = {
    r"^551 5\.7\.1\b": NOT_OUR_ADDRESS,
    r"^\d+ 5\.4\.5\b": _QUOTA,
    r"^\d+ 5\.(?:1\.90|7\.23[23])\b|SubmissionQuotaExceeded": _QUOTA,
    r"^\d+ 5\.2\.251\b|STOREDRV.*QuotaExceeded": _FULL,
    r"^\d+ 5\.(?:2\.252|7\.60)\b|SendAsDenied": NOT_OUR_ADDRESS,
    r"^\d+ 5\.2\.25[345]\b": "the account is throttled, after many errors",
}
# Replies that are mostly about the account, but that some server may give for one letter.
_LIKELY_ACCOUNT = {
    r"not (?:authori[sz]ed|allowed|permitted) to send (?:mail )?(?:from|as)\b|not owned by user"
    r"|from address is not one of": NOT_OUR_ADDRESS,
    r"^554 5\.2\.2\b": _FULL,
    r"^554 5\.2\.0\b|bad outbound sender": "the provider has restricted the account",
    r"\b(?:daily|hourly|sending|submission)\b.{0,30}\b(?:limit|quota)|rate.?limit"
    r"|too many (?:messages|e?mails)": _QUOTA,
}
_LOGIN_OFF = re.compile(r"^\d+ 5\.7\.(?:30|139)\b")  # Microsoft may say so only after the login.
_ABOUT_THE_LETTER = re.compile(r"^552 |^\d+ 5\.3\.4\b|InvalidRecipients", re.IGNORECASE)
# Some servers wait for the recipient before they refuse to relay for us.
_RELAY_DENIED = re.compile(
    r"^530 |relay(?:ing| access)? (?:is )?(?:denied|not)|unable to relay|authenticat"
    r"|(?:sender address|client host|helo command) rejected",
    re.IGNORECASE,
)


class LetterRejected(Exception):
    """This letter will never be taken."""


class LetterDeferred(Exception):
    """This letter was not taken now. Others may be."""


class LetterInterrupted(TryLater):
    """Sending failed, perhaps through this letter's fault. Trying another letter will show."""


def of_letter(settings: Smtp, recipient: str, error: OSError) -> Exception:
    """What to raise for an error that smtplib met while it was sending a letter."""
    if not isinstance(error, smtplib.SMTPSenderRefused | smtplib.SMTPDataError):
        return LetterInterrupted(f"{settings.host} hung up, or stopped answering.")
    reply = _text(error.smtp_code, error.smtp_error)
    refused = f"{settings.host} refused the letter to {recipient} ({_codes(reply)})."
    if cause := account.cause_in(reply, _ACCOUNT):
        return TryLater(_not_taking(settings, reply, cause))
    if _ABOUT_THE_LETTER.search(reply):
        return LetterRejected(refused)
    if isinstance(error, smtplib.SMTPSenderRefused):
        return TryLater(of_connection(settings, error))
    if _LOGIN_OFF.match(reply):
        return TryLater(account.bad_login(settings, "smtp", reply))
    cause = account.cause_in(reply, _LIKELY_ACCOUNT)
    if cause or reply.startswith(_CLOSING):
        return LetterInterrupted(_not_taking(settings, reply, cause))
    if _RELAY_DENIED.search(reply):
        # A server that will not relay to one player may still reach the others.
        return LetterDeferred(f"{refused} {_CHECK_SENDER}")
    return LetterRejected(refused) if reply.startswith("5") else LetterDeferred(refused)


def is_about_sender(code: int, words: bytes) -> bool:
    """Whether an answer to RCPT refuses our own address, and not the recipient's."""
    reply = _text(code, words)
    will_not_relay = code >= 500 and _RELAY_DENIED.search(reply)
    return bool(will_not_relay or account.cause_in(reply, _ACCOUNT | _LIKELY_ACCOUNT))


def of_connection(settings: Smtp, error: OSError | Refusal) -> str:
    """The error text for a failure to connect, to log in, or to have our address accepted."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, smtplib.SMTPNotSupportedError):
        return f"{settings.host}: {error} Check smtp.port, smtp.security and smtp.user."
    if not isinstance(error, smtplib.SMTPResponseException) or error.smtp_code < 400:
        return account.unreachable(settings, "smtp", error)
    reply = _text(error.smtp_code, error.smtp_error)
    if cause := account.cause_in(reply, _ACCOUNT | _LIKELY_ACCOUNT):
        return _not_taking(settings, reply, cause)
    if reply.startswith("4"):
        return _not_taking(settings, reply, "it is busy, or has had too many tries")
    if isinstance(error, smtplib.SMTPAuthenticationError) or _LOGIN_OFF.match(reply):
        return account.bad_login(settings, "smtp", reply)
    if isinstance(error, smtplib.SMTPSenderRefused):
        sender = error.sender
        return f"{settings.host} refused mail from {sender} ({_codes(reply)}). {_CHECK_SENDER}"
    return _not_taking(settings, reply, "it refuses connections from this machine")


def _not_taking(settings: Smtp, reply: str, cause: str | None) -> str:
    stopped = f"{settings.host} is not taking mail now ({_codes(reply)})"
    return f"{stopped}: {cause}." if cause else f"{stopped}."


def _text(code: int, words: bytes | str) -> str:
    """A reply on one line."""
    text = words.decode(errors="replace") if isinstance(words, bytes) else words
    return " ".join((str(code), *text.split()))


def _codes(reply: str) -> str:
    """A reply's code, and its enhanced status (RFC 3463) if it has one: `550 5.4.5`."""
    code, _, words = reply.partition(" ")
    status = _STATUS.match(words)
    return f"{code} {status[0]}" if status else code
