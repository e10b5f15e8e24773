"""Small things that the ledger remembers by name."""

from datetime import datetime

from sqlmodel import Session

from dealer.ledger.database import Ledger
from dealer.ledger.schema import Memo

FOUNDED = "founded"
RESTORED = "restored"
LAST_REPORT = "last report"
IMAP_FAULT = "imap fault"
SMTP_FAULT = "smtp fault"


def get(session: Session, key: str) -> str:
    memo = session.get(Memo, key)
    return memo.value if memo else ""


def moment(session: Session, key: str) -> datetime | None:
    value = get(session, key)
    return datetime.fromisoformat(value) if value else None


def put(session: Session, key: str, value: object) -> None:
    session.merge(Memo(key=key, value=str(value)))


def note(ledger: Ledger, key: str, value: str) -> None:
    """For what seldom changes, such as a mail server's health: it writes only if it must."""
    with ledger.reading() as session:
        if get(session, key) == value:
            return
    with ledger.writing() as session:
        put(session, key, value)
