"""Letters on their way out. Each is sent at least once, always under the same Message-ID."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import bindparam, text
from sqlmodel import Session, col, func, select, update

from dealer.ledger.prepared import Prepared
from dealer.ledger.schema import Letter

HOUR = timedelta(hours=1)
MOST_ATTEMPTS = 130  # about five days, as mail servers allow

_QUEUE = Prepared.insert(Letter)
_DUE = Prepared(
    select(Letter)
    .where(text("status = 'queued'"), Letter.due <= bindparam("now", None))
    .order_by(col(Letter.due), col(Letter.id))
    .limit(bindparam("most", 0))
)
_SPENT = Prepared(
    select(Letter.due)
    .where(Letter.recipient == bindparam("to", ""), Letter.budget == bindparam("budget", ""))
    .where(Letter.due > bindparam("since", None))
    .order_by(col(Letter.due).desc())
    .offset(bindparam("later", 0))
    .limit(1)
)
# The text is the record. The HTML says the same at five times the size.
_SENT = Prepared(
    update(Letter)
    .where(col(Letter.id) == bindparam("letter", 0), col(Letter.status) == "queued")
    .values(status="sent", error="", html=None)
)


def queue(session: Session, **columns: object) -> None:
    _QUEUE.run(session, **columns)


def due(session: Session, now: datetime, most: int) -> list[Letter]:
    return _DUE.rows(session, now=now, most=most)


def next_slot(
    session: Session, recipient: str, budget: str, now: datetime, most: int, period: timedelta
) -> datetime:
    """When one more letter can go, if only `most` of this budget may in any `period`."""
    oldest = _SPENT.first(session, to=recipient, budget=budget, since=now - period, later=most - 1)
    return oldest.due + period if oldest else now


def mark_sent(session: Session, letters: Sequence[int]) -> None:
    for letter in letters:
        _SENT.run(session, letter=letter)


def mark_refused(session: Session, letter: int, error: str, retry_from: datetime | None) -> None:
    row = session.get_one(Letter, letter)
    row.attempts, row.error = row.attempts + 1, error
    if retry_from and row.attempts < MOST_ATTEMPTS:
        row.due = retry_from + min(HOUR, timedelta(seconds=15 << min(row.attempts, 10)))
    else:
        row.status = "failed"


def requeue(letter: Letter, now: datetime) -> None:
    letter.status, letter.due, letter.attempts, letter.error = "queued", now, 0, ""


def with_message_ids(session: Session, message_ids: Sequence[str]) -> Sequence[Letter]:
    return session.exec(select(Letter).where(col(Letter.message_id).in_(message_ids))).all()


def answering(session: Session, mail: int) -> Sequence[Letter]:
    return session.exec(select(Letter).where(Letter.mail == mail).order_by(col(Letter.id))).all()


def unsent(session: Session) -> Sequence[Letter]:
    query = select(Letter).where(col(Letter.status).in_(("queued", "failed", "bounced", "aside")))
    return session.exec(query.order_by(col(Letter.id))).all()


def counts(session: Session) -> dict[str, int]:
    return dict(session.exec(select(Letter.status, func.count()).group_by(Letter.status)).all())
