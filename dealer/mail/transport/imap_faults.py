"""Reads an IMAP server's refusals, and names their cause without quoting the server."""

import re

from imapclient.exceptions import IMAPClientAbortError

# Faults of the account or the connection, which no one message can cause.
# The codes are RFC 5530's, and the words Gmail's and Microsoft's.
_GENERAL = {
    r"\[OVERQUOTA\]|bandwidth": "the account is over its quota",
    r"\[(?:LIMIT|THROTTLED)\]|throttled|too many": "the account is throttled, after too much use",
    r"\[INUSE\]": "another program has locked the mailbox",
    r"authenticated but not connected": (
        "it took the login, but could not open the mailbox. If this lasts, check imap.user, "
        "and that IMAP is turned on for it"
    ),
}
_BUSY = re.compile(r"\[SERVERBUG\]|unavailable|temporar|try again|system error", re.IGNORECASE)


def general_cause(error: BaseException) -> str | None:
    """The cause, if the error shows that the account or the connection is at fault."""
    found = (cause for sign, cause in _GENERAL.items() if re.search(sign, str(error), re.I))
    return next(found, None)


def hung_up(error: BaseException) -> bool:
    """Whether the connection is lost. imapclient turns a hang-up at login into a LoginError."""
    causes = (error, error.__context__)
    return any(isinstance(cause, OSError | IMAPClientAbortError) for cause in causes)


def will_pass(error: BaseException) -> bool:
    """Whether a refused login or folder is a temporary fault, and not a wrong setting."""
    return hung_up(error) or bool(general_cause(error) or _BUSY.search(str(error)))
