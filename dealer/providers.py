"""What is known of the large mail providers."""

from typing import NamedTuple

from dealer.address import domain, within
from dealer.config import Account, Config


class Provider(NamedTuple):
    """A provider's servers and habits."""

    name: str
    domains: tuple[str, ...]  # of the addresses that it gives out
    imap: str
    smtp: str
    advice: str  # what must be done there before the Dealer can log in
    authserv_id: str = ""
    letters_per_day: int = 0  # a tenth under its limit, for the owner's own mail; 0 is none
    spam_folder: str = ""  # read too, if no filter can keep the game's mail out of it
    takes_passwords: bool = True


_ONMICROSOFT_PER_DAY = 90  # from the address that a tenant has until it brings its own domain

GMAIL = Provider(
    "gmail",
    ("gmail.com", "googlemail.com"),
    "imap.gmail.com",
    "smtp.gmail.com",
    "Turn on 2-Step Verification, and make an app password at myaccount.google.com/apppasswords.",
    "mx.google.com",
    450,
)
MICROSOFT_365 = Provider(
    "microsoft365",
    ("onmicrosoft.com",),
    "outlook.office365.com",
    "smtp.office365.com",
    "Microsoft takes no password, but a token from a tool such as oama: see docs/connecting.md.",
    "mx.microsoft.com",
    9000,
    "Junk Email",
    takes_passwords=False,
)
OUTLOOK = MICROSOFT_365._replace(
    name="outlook",
    domains=("outlook.com", "hotmail.com", "hotmail.co.uk", "live.com", "live.co.uk", "msn.com"),
    smtp="smtp-mail.outlook.com",
    advice="Outlook.com is a poor choice: a personal account cannot make the app that its login "
    "needs, and a new one may not send by SMTP. Give the Dealer a mailbox elsewhere.",
    letters_per_day=270,
)
PROVIDERS = (
    GMAIL,
    Provider(
        "fastmail",
        ("fastmail.com", "fastmail.fm"),
        "imap.fastmail.com",
        "smtp.fastmail.com",
        "Make an app password with access to IMAP and SMTP, under Privacy & Security.",
        "messagingengine.com",
    ),
    MICROSOFT_365,
    OUTLOOK,
    Provider(
        "icloud",
        ("icloud.com", "me.com", "mac.com"),
        "imap.mail.me.com",
        "smtp.mail.me.com",
        "Make an app-specific password at account.apple.com.",
        letters_per_day=180,
    ),
    Provider(
        "yahoo",
        ("yahoo.com", "yahoo.co.uk", "ymail.com"),
        "imap.mail.yahoo.com",
        "smtp.mail.yahoo.com",
        "Make an app password, under Account Security.",
        letters_per_day=450,
    ),
)


def of_address(address: str) -> Provider | None:
    """The provider that gives out such addresses, if it is one of the large ones."""
    return next((it for it in PROVIDERS if _is_in(domain(address), *it.domains)), None)


def letters_per_day(config: Config) -> int:
    """The most letters to send in any 24 hours, as configured or by provider. 0 is no limit."""
    if config.limits.letters_per_day is not None:
        return config.limits.letters_per_day
    host = config.smtp.host if config.smtp else ""
    if host and of_address(config.game.address) is MICROSOFT_365:
        return _ONMICROSOFT_PER_DAY
    return next((it.letters_per_day for it in PROVIDERS if _is_run_by(host, it)), 0)


def is_microsoft(account: Account) -> bool:
    """Whether the server is Microsoft 365's or Outlook.com's."""
    return _is_run_by(account.host, MICROSOFT_365) or _is_run_by(account.host, OUTLOOK)


def hides_own_posts(config: Config) -> bool:
    """Whether the game's mailbox is Gmail's, which withholds a list's copy of its own posts."""
    host = config.imap.host if config.imap else ""
    return of_address(config.game.address) is GMAIL or _is_run_by(host, GMAIL)


def gmail_account(address: str) -> str:
    """The account behind a Gmail address, which ignores dots and +tags. "" for any other."""
    user, _, host = address.rpartition("@")
    return user.partition("+")[0].replace(".", "") if host in GMAIL.domains else ""


def _is_run_by(host: str, provider: Provider) -> bool:
    return _is_in(host.lower(), provider.smtp.partition(".")[2], *provider.domains)


def _is_in(name: str, *domains: str) -> bool:
    return any(within(name, each) for each in domains)
