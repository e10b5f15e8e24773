"""What is known of the large mail providers."""

from dealer.address import domain, within
from dealer.config import Account, Config

_GMAIL = ("gmail.com", "googlemail.com")
_MICROSOFT_365, _OUTLOOK = "office365.com", "outlook.com"
# By the SMTP host's domain. Each is a tenth under the provider's limit, for the owner's own mail.
_LETTERS_PER_DAY = {**dict.fromkeys(_GMAIL, 450), _MICROSOFT_365: 9000, _OUTLOOK: 270}


def letters_per_day(config: Config) -> int:
    """The most letters to send in any 24 hours, as configured or by provider. 0 is no limit."""
    if config.limits.letters_per_day is not None:
        return config.limits.letters_per_day
    host = config.smtp.host.lower() if config.smtp else ""
    return next((most for name, most in _LETTERS_PER_DAY.items() if within(host, name)), 0)


def is_microsoft(account: Account) -> bool:
    """Whether the server is Microsoft 365's or Outlook.com's."""
    return any(within(account.host.lower(), name) for name in (_MICROSOFT_365, _OUTLOOK))


def hides_own_posts(config: Config) -> bool:
    """Whether the game's mailbox is Gmail's, which withholds a list's copy of its own posts."""
    names = (domain(config.game.address), config.imap.host.lower() if config.imap else "")
    return any(within(name, gmail) for name in names for gmail in _GMAIL)


def gmail_account(address: str) -> str:
    """The account behind a Gmail address, which ignores dots and +tags. "" for any other."""
    user, _, host = address.rpartition("@")
    return user.partition("+")[0].replace(".", "") if host in _GMAIL else ""
