"""Mail that has come in. It is kept here, whole, before anyone is told that it arrived."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from hashlib import sha256

from sqlalchemy import text
from sqlalchemy.orm import defer
from sqlmodel import Session, col, func, select

from dealer.ledger.schema import Mail, Signature

LIST_DELAY = timedelta(hours=1)  # how long the list's copy of a message is waited for

_WITHOUT_RAW = select(Mail).options(defer(Mail.raw))  # type: ignore[arg-type]
_WAITING = select(Mail).where(text("status = 'waiting'")).order_by(col(Mail.id)).limit(1)


def receive(
    session: Session,
    raw: bytes,
    *,
    source: str,
    believed: bool,
    now: datetime,
    fault: str | None = None,
    aside: str | None = None,
) -> Mail:
    """`aside` is the reason, if it is to wait for the Minister rather than be acted on."""
    mail = Mail(
        arrived=now,
        source=source,
        believed=believed,
        digest=sha256(raw).digest(),
        fault=fault,
        status="waiting",
        raw=raw,
    )
    same = session.exec(select(Mail.id).where(Mail.digest == mail.digest).limit(1)).first()
    if same and raw:
        mail.status, mail.outcome, mail.raw = "done", f"a copy of message {same}", b""
    elif aside:
        mail.status, mail.outcome = "aside", aside
    session.add(mail)
    session.flush()
    return mail


def next_waiting(session: Session) -> Mail | None:
    return session.exec(_WAITING).first()


def copies(session: Session, identity: bytes) -> Sequence[Mail]:
    """The messages already dealt with that are the same message, by another route."""
    return session.exec(_WITHOUT_RAW.where(Mail.identity == identity).order_by(col(Mail.id))).all()


def latest(
    session: Session, most: int | None, player: int | None = None, status: str | None = None
) -> Sequence[Mail]:
    """Newest first."""
    query = _WITHOUT_RAW.order_by(col(Mail.id).desc()).limit(most)
    if player:
        query = query.where(Mail.player == player)
    if status:
        query = query.where(Mail.status == status)
    return session.exec(query).all()


def to_chase(session: Session, now: datetime) -> Sequence[Mail]:
    return session.exec(_WITHOUT_RAW.where(col(Mail.chase_at) <= now)).all()


def counts(session: Session) -> dict[str, int]:
    return dict(session.exec(select(Mail.status, func.count()).group_by(Mail.status)).all())


def accept_once(session: Session, signatures: Sequence[str]) -> bool:
    """False if any of these signatures has been accepted before."""
    if any(session.get(Signature, digest) for digest in signatures):
        return False
    session.add_all(Signature(digest=digest) for digest in set(signatures))
    return True
