"""Letters on their way out. Each is sent at least once, always under the same Message-ID."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import text
from sqlmodel import Session, col, func, select, update

from dealer.ledger.schema import Letter

HOUR = timedelta(hours=1)
MOST_ATTEMPTS = 130  # about five days, as mail servers allow
TROUBLED = ("failed", "bounced", "aside")


def due(session: Session, now: datetime, most: int) -> Sequence[Letter]:
    queued = select(Letter).where(text("status = 'queued'"), Letter.due <= now)
    return session.exec(queued.order_by(col(Letter.due), col(Letter.id)).limit(most)).all()


def next_slot(
    session: Session, recipient: str, budget: str, now: datetime, most: int, period: timedelta
) -> datetime:
    """When one more letter can go, if only `most` of this budget may in any `period`."""
    spent = select(Letter.due).where(Letter.recipient == recipient, Letter.budget == budget)
    spent = spent.where(Letter.due > now - period).order_by(col(Letter.due).desc())
    oldest = session.exec(spent.offset(most - 1).limit(1)).first()
    return oldest + period if oldest else now


def mark_sent(session: Session, letters: Sequence[int]) -> None:
    # The text is the record. The HTML says the same at five times the size.
    sent = update(Letter).where(col(Letter.id).in_(letters), col(Letter.status) == "queued")
    session.exec(sent.values(status="sent", error="", html=None))


def mark_refused(session: Session, letter: int, error: str, retry_from: datetime | None) -> None:
    row = session.get_one(Letter, letter)
    row.attempts, row.error = row.attempts + 1, error
    if retry_from and row.attempts < MOST_ATTEMPTS:
        row.due = retry_from + min(HOUR, timedelta(seconds=15 << min(row.attempts, 10)))
    else:
        row.status = "failed"


def requeue(letter: Letter, now: datetime) -> None:
    letter.status, letter.due, letter.attempts, letter.error = "queued", now, 0, ""


def bearing(session: Session, message_ids: Sequence[str]) -> Sequence[Letter]:
    return session.exec(select(Letter).where(col(Letter.message_id).in_(message_ids))).all()


def answering(session: Session, mail: int) -> Sequence[Letter]:
    return session.exec(select(Letter).where(Letter.mail == mail).order_by(col(Letter.id))).all()


def unsent(session: Session) -> Sequence[Letter]:
    query = select(Letter).where(col(Letter.status).in_(("queued", *TROUBLED)))
    return session.exec(query.order_by(col(Letter.id))).all()


def counts(session: Session) -> dict[str, int]:
    return dict(session.exec(select(Letter.status, func.count()).group_by(Letter.status)).all())
