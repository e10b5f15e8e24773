"""Checking that the ledger still has the very messages whose hashes its entries sealed."""

from collections.abc import Iterable, Iterator
from hashlib import sha256

from sqlalchemy import text
from sqlmodel import Session

from dealer.ledger import journal, memos
from rules.engine.audit import Finding
from rules.model.action import Entry


def faults(session: Session, entries: Iterable[Entry]) -> Iterator[Finding]:
    """A fault for each entry whose message has been changed, swapped or lost."""
    rows = session.connection().execute(text("SELECT id, CAST(raw AS BLOB) FROM mail"))
    hashes = {number: sha256(raw or b"").hexdigest() for number, raw in rows}
    kept, elsewhere = set(hashes.values()), taken_over_at(session)
    filed = {
        entry: hashes.get(mail)
        for mail, numbers in journal.entries_by_mail(session).items()
        for entry in numbers
    }
    for entry in entries:
        if not entry.messages or (entry.number <= elsewhere and entry.number not in filed):
            continue
        if filed.get(entry.number) != entry.messages[0] or not kept.issuperset(entry.messages):
            yield Finding(entry.number, "The message that it sealed has been changed or lost.")


def taken_over_at(session: Session) -> int:
    """The last entry that was made on an earlier host, which has kept its messages. Else 0."""
    return int(memos.get(session, memos.TAKEN_OVER) or 0)
