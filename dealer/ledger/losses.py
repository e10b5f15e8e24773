"""What a restore has lost and may be made again, as the replaced ledger had it."""

import msgspec
from sqlmodel import Session

from dealer.ledger import memos
from rules.office.agenda import Job


class Loss(msgspec.Struct):
    """An action whose entry was lost."""

    job: Job
    nweek: int  # in which it was taken
    setting: str  # a hash of what gave it its meaning


class Losses(msgspec.Struct):
    """All that the last restore lost."""

    nweek: int = 0  # the one that the replaced ledger had reached
    players_before: int = 0  # how many the backup has had
    turns: list[Loss] = []  # of the nweek, those that are still to be made again
    by_mail: dict[str, list[Loss]] = {}  # for each message that had been run, by its hash
    addresses: dict[str, list[str]] = {}  # of those admitted since, by name


def of(session: Session) -> Losses:
    """The losses. They are decoded once in a session."""
    if Losses not in session.info:
        stored = memos.get(session, memos.LOSSES) or "{}"
        session.info[Losses] = msgspec.json.decode(stored, type=Losses)
    known: Losses = session.info[Losses]
    return known


def keep(session: Session, losses: Losses) -> None:
    """Store the losses."""
    session.info[Losses] = losses
    memos.put(session, memos.LOSSES, msgspec.json.encode(losses).decode())
