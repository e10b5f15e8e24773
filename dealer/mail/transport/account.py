"""What IMAP and SMTP logins share: the secret, verified TLS, and the wording of errors."""

import os
import re
import ssl
import subprocess

from dealer import providers
from dealer.config import PORTS, Account
from rules.errors import Refusal

_COMMAND_SECONDS = 60
# Microsoft's reasons for refusing a login. It also gives 5.7.139 for a password that is wrong.
_SMTP_AUTH_OFF = re.compile(r"SmtpClientAuthentication", re.IGNORECASE)
_PASSWORDS_OFF = re.compile(r"basic ?auth|\b5\.7\.(?:30|139)\b", re.IGNORECASE)
_WRONG_PASSWORD = re.compile(r"credentials were incorrect", re.IGNORECASE)


def secret(account: Account, section: str) -> str:
    """The password or OAuth token, asked for anew at each login, since tokens expire."""
    if account.password is not None:
        return account.password.get_secret_value()
    if account.password_env:
        if password := os.environ.get(account.password_env):
            return password
        raise Refusal(
            f"{section}.password_env names {account.password_env}, which is not set. Set it."
        )
    if account.token_command:
        return _first_line(account.token_command, f"{section}.token_command")
    return _first_line(account.password_command or "", f"{section}.password_command")


def tls_context(account: Account, section: str) -> ssl.SSLContext:
    """A context that verifies certificates. Without one, smtplib and imaplib accept any."""
    try:
        return ssl.create_default_context(cafile=account.ca_file)
    except OSError as error:
        raise Refusal(
            f"Cannot load {account.ca_file}. Set {section}.ca_file to a PEM file."
        ) from error


def port(account: Account, section: str) -> int:
    """The port that the config gives, or else the usual one."""
    return account.port or PORTS[section][account.security]


def cause_in(reply: str, causes: dict[str, str]) -> str | None:
    """The cause whose pattern a server's reply matches, if any."""
    return next((cause for sign, cause in causes.items() if re.search(sign, reply, re.I)), None)


def bad_login(account: Account, section: str, reply: str) -> str:
    """The error text for a refused login. It omits the reply, which may repeat the password."""
    refused = f"{account.host} refused the login of {account.user}"
    if _SMTP_AUTH_OFF.search(reply):
        return (
            f"{refused}: SMTP AUTH is turned off for the mailbox. Have its administrator turn on "
            f"Authenticated SMTP, and log in by OAuth, with {section}.token_command."
        )
    if account.token_command:
        return (
            f"{refused}. Check {section}.user and {section}.token_command, and that "
            f"{section.upper()} is turned on for the mailbox."
        )
    says_so = _PASSWORDS_OFF.search(reply) and not _WRONG_PASSWORD.search(reply)
    if says_so or (section == "imap" and providers.is_microsoft(account)):
        return passwords_off(account, section)
    return (
        f"{refused}. Check {section}.user and the password "
        "(Gmail and Fastmail need an app password)."
    )


def passwords_off(account: Account, section: str) -> str:
    """The error text for a server that takes no password at all."""
    return (
        f"{account.host} refused the login of {account.user}: basic login is turned off there, "
        f"so no password will work. Log in by OAuth, with {section}.token_command."
    )


def unreachable(account: Account, section: str, error: Exception) -> str:
    """The error text for a connection that failed, was lost, or is not to be trusted."""
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"The certificate of {account.host} is not trusted: {error.verify_message.rstrip('.')}"
            f". Check {section}.host, or name your own authority in {section}.ca_file."
        )
    cause = getattr(error, "strerror", None) or "the connection was lost or timed out"
    return (
        f"Cannot talk to {account.host}:{port(account, section)}: {cause}. "
        f"If this lasts, check {section}.host, {section}.port and {section}.security."
    )


def _first_line(command: str, key: str) -> str:
    """Run the shell command of a config key, and return its first line of output."""
    try:
        done = subprocess.run(
            command,
            shell=True,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_COMMAND_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise Refusal(f"{key} took over {_COMMAND_SECONDS} seconds. It must not prompt.") from None
    lines = done.stdout.decode(errors="replace").splitlines()
    if done.returncode or not lines:
        outcome = f"failed with status {done.returncode}" if done.returncode else "printed nothing"
        raise Refusal(f"{key} {outcome}. Run it by hand to see why.")
    return lines[0]
