"""Errors that come from the host or the disk, and not from what a user asked for."""

from rules.errors import Refusal


class TryLater(Exception):
    """Something outside is down, locked or full. Nothing was done, and asking again may work."""

    EXIT_STATUS = 75  # EX_TEMPFAIL, at which a mail server keeps the message and tries again


class Damaged(Refusal):
    """The game's record is not as it was written, so nothing may be built on it."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"{what} Keep the ledger, and go back to the latest sound backup with "
            "`dealer restore FILE`, which keeps the mail that has come since. `dealer audit` lists "
            "all the damage."
        )
        self.what = what
