"""Stores outgoing letters. Each is sent at least once, always under the same Message-ID."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from sqlalchemy import bindparam, text
from sqlmodel import Session, col, func, insert, select, update

from dealer.ledger import memos
from dealer.ledger.database import count_by_status, execute, scalar
from dealer.ledger.schema import InboxRow, Letter, Memo

HOUR = timedelta(hours=1)
MOST_ATTEMPTS = 130  # about five days, as mail servers allow
_POSTS_AWAITED = timedelta(days=7)

_QUEUE = insert(Letter)
_UNVOUCHED = select(Memo.key).where(Memo.key == memos.UNVOUCHED, Memo.value != "").exists()
_ALL_DUE = select(Letter).where(
    text("status = 'queued'"),
    Letter.due <= bindparam("now"),
    col(Letter.player).is_(None) | ~_UNVOUCHED,  # A player may have given the address up.
)
_DUE = _ALL_DUE.order_by(col(Letter.due), col(Letter.id)).limit(bindparam("most"))
_WITH_IDS = select(Letter.id).where(col(Letter.message_id).in_(bindparam("ids", expanding=True)))
_SPENT = """
    SELECT due FROM letter WHERE recipient = ? AND budget = ? AND due > ?
    ORDER BY due DESC LIMIT 1 OFFSET ?
"""


def queue(session: Session, **columns: object) -> None:
    """Add a letter, given the columns of `Letter`."""
    execute(session, _QUEUE, **columns)


def find(session: Session, number: int) -> Letter | None:
    """The letter with this number, if there is one."""
    return session.get(Letter, number)


def take_back(session: Session, letter: Letter) -> None:
    """Delete a letter that has not been sent."""
    session.delete(letter)


def due(session: Session, now: datetime, most: int) -> list[Letter]:
    """The queued letters whose time has come, oldest first."""
    return list(session.exec(_DUE, params={"now": now, "most": most}))


def most_urgent(session: Session, now: datetime, most: int | None) -> list[Letter]:
    """The queued letters whose time has come, by priority and then oldest first."""
    query = _ALL_DUE.order_by(col(Letter.priority).desc(), col(Letter.due), col(Letter.id))
    return list(session.exec(query.limit(most), params={"now": now}))


def others_due(session: Session, now: datetime, letter: Letter, most: int) -> list[Letter]:
    """Some due letters besides this one, those to other recipients first.

    They are picked at random, so that a few which never go cannot hide the rest for ever.
    """
    query = _ALL_DUE.where(Letter.id != letter.id)
    query = query.order_by(col(Letter.recipient) == letter.recipient, func.random())
    return list(session.exec(query.limit(most), params={"now": now}))


def count_sent_since(session: Session, since: datetime) -> int:
    """How many letters the mail server has taken after a moment."""
    return session.exec(select(func.count()).where(col(Letter.sent_at) > since)).one()


def next_slot(
    session: Session, recipient: str, budget: str, now: datetime, most: int, period: timedelta
) -> datetime:
    """When a recipient can have another letter, if a budget allows `most` in any `period`."""
    oldest = scalar(session, _SPENT, recipient, budget, (now - period).timestamp(), most - 1)
    return datetime.fromtimestamp(oldest, UTC) + period if oldest else now


def waiting_for_same(
    session: Session, recipient: str, budget: str, mail: int, now: datetime
) -> Letter | None:
    """A reply that a budget is holding back, to a message that asked and got what this one did."""
    asked = select(InboxRow.commands, InboxRow.outcomes).where(InboxRow.id == mail)
    commands, outcomes = session.exec(asked).one()
    query = (
        select(Letter)
        .join(InboxRow)
        .where(Letter.recipient == recipient, Letter.budget == budget, Letter.due > now)
        .where(Letter.status == "queued", Letter.attempts == 0)
        .where(InboxRow.commands == commands, InboxRow.outcomes == outcomes)
    )
    return session.exec(query.limit(1)).first()


def supersede(letter: Letter) -> None:
    """Give up a queued letter and its slot, since a later one says the same."""
    letter.status, letter.budget, letter.text, letter.html = "dismissed", None, "", None


def delayed_replies(session: Session, now: datetime) -> dict[str, int]:
    """How many replies to each recipient wait for the hourly limit."""
    query = select(Letter.recipient, Letter.budget).where(
        text("status = 'queued'"), Letter.due > now, Letter.attempts == 0
    )
    # Asked to do the counting, SQLite would walk the index of every reply ever sent.
    return Counter(recipient for recipient, budget in session.exec(query) if budget)


def put_off_past(session: Session, moment: datetime) -> Sequence[Letter]:
    """The queued letters that only a wrong clock can have made due after a moment."""
    query = select(Letter).where(text("status = 'queued'"), Letter.due > moment)
    return session.exec(query.where((col(Letter.written) > moment) | (Letter.attempts > 0))).all()


def redate_sent(session: Session, now: datetime) -> None:
    """Date from now the letters that went by a fast clock, which would use up budgets for long."""
    session.exec(update(Letter).where(col(Letter.sent_at) > now).values(sent_at=now, due=now))


def mark_sent(session: Session, letters: Sequence[int], now: datetime) -> None:
    """Record that the mail server has taken these letters."""
    queued = update(Letter).where(col(Letter.id).in_(letters), col(Letter.status) == "queued")
    # The text is the record. The HTML says the same at five times the size.
    execute(session, queued.values(status="sent", error="", html=None, sent_at=now))


def mark_refused(session: Session, letter: int, error: str, retry_from: datetime | None) -> None:
    """Record a failed attempt. The letter is tried again, ever later, only given `retry_from`."""
    if not (row := session.get(Letter, letter)):
        return  # It was taken back meanwhile, to be written on.
    row.attempts, row.error = row.attempts + 1, error
    if retry_from and row.attempts < MOST_ATTEMPTS:
        row.due = retry_from + min(HOUR, timedelta(seconds=15 * 2 ** min(row.attempts, 10)))
    else:
        row.status = "failed"


def set_aside_queued(session: Session, why: str) -> None:
    """Hold back every queued letter, until the Minister asks for it."""
    queued = update(Letter).where(col(Letter.status) == "queued")
    session.exec(queued.values(status="aside", error=why))


def requeue(letter: Letter, now: datetime) -> None:
    """Queue a letter afresh, whatever became of it before."""
    letter.status, letter.due, letter.attempts, letter.error = "queued", now, 0, ""


def unsend(session: Session, last: int) -> Sequence[Letter]:
    """The letters up to a number that count as sent, which now count against no day's budget."""
    session.exec(update(Letter).where(col(Letter.id) <= last).values(sent_at=None))
    query = select(Letter).where(Letter.id <= last, Letter.status == "sent", Letter.text != "")
    return session.exec(query).all()


def with_message_ids(session: Session, message_ids: Sequence[str]) -> Sequence[Letter]:
    """The letters that have any of these Message-IDs."""
    rows = execute(session, _WITH_IDS, ids=list(message_ids)).all() if message_ids else ()
    return [session.get_one(Letter, row.id) for row in rows]


def replied_to(session: Session, references: Sequence[str]) -> Sequence[Letter]:
    """The letter that a message with these References answers, or none, as a sequence.

    The last reference is the letter's Message-ID, unless the provider replaced that. Then it is
    the one before, since a private letter ends its own References with its Message-ID.
    """
    last, before = references[-1:], references[-2:-1]
    return with_message_ids(session, last) or with_message_ids(session, before)


def posts_not_back(session: Session, forum: str, now: datetime) -> Sequence[Letter]:
    """The past week's posts to the forum of which the list has sent no copy, oldest first."""
    query = select(Letter).where(
        col(Letter.sent_at) > now - _POSTS_AWAITED,
        col(Letter.came_back).is_(None),
        Letter.recipient == forum,
        Letter.status == "sent",
    )
    return session.exec(query.order_by(col(Letter.sent_at), col(Letter.id))).all()


def any_came_back(session: Session) -> bool:
    """Whether the list's copy of any of our posts has ever arrived."""
    query = select(Letter.id).where(col(Letter.came_back).is_not(None))
    return session.exec(query.limit(1)).first() is not None


def answering(session: Session, mail: int) -> Sequence[Letter]:
    """The letters that a message led to."""
    return session.exec(select(Letter).where(Letter.mail == mail).order_by(col(Letter.id))).all()


def unsent(session: Session) -> Sequence[Letter]:
    """The letters that have neither been delivered nor dismissed, oldest first."""
    query = select(Letter).where(text("status != 'sent'"), Letter.status != "dismissed")
    # Asked to do the sorting, SQLite would walk every letter, and not the index of the unsent.
    return sorted(session.exec(query), key=lambda letter: letter.id)


def counts(session: Session) -> dict[str, int]:
    """How many letters have each status."""
    return count_by_status(session, Letter, commonest="sent")
