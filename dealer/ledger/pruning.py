"""Empties old messages that asked for nothing, and letters long since sent.

The rows stay, with their hashes and Message-IDs, so a pruned message is still known if it comes
again, and a reply to a pruned letter is still matched to it. A message that led to an entry or a
code is kept.
"""

from datetime import datetime

from sqlmodel import col, func, select, update

from dealer.ledger.database import Ledger
from dealer.ledger.schema import Code, InboxRow, JournalRow, Letter, Outcome

_ROWS_AT_ONCE = 200  # so that the write lock is never held for long


def prune(ledger: Ledger, before: datetime) -> tuple[int, int]:
    """Prune what is older than a moment, and return how many messages and letters that was."""
    idle = select(InboxRow.id, InboxRow.outcomes).where(
        InboxRow.status == "done",
        InboxRow.arrived < before,
        InboxRow.commands == "",
        func.length(InboxRow.raw) > 0,
        col(InboxRow.id).not_in(select(JournalRow.mail).where(col(JournalRow.mail).is_not(None))),
        col(InboxRow.id).not_in(select(Code.mail).where(col(Code.mail).is_not(None))),
    )
    sent = select(Letter.id).where(
        Letter.status == "sent",
        func.coalesce(Letter.sent_at, Letter.due) < before,
        Letter.text != "",
    )
    with ledger.read_only() as session:
        messages, letters = session.exec(idle).all(), session.exec(sent).all()
    for start in range(0, max(len(messages), len(letters)), _ROWS_AT_ONCE):
        some = slice(start, start + _ROWS_AT_ONCE)
        with ledger.writing() as session:
            for number, outcomes in messages[some]:
                message = update(InboxRow).where(col(InboxRow.id) == number)
                session.exec(message.values(raw=b"", outcomes=(*outcomes, Outcome.PRUNED)))
            still_sent = col(Letter.id).in_(letters[some]) & (col(Letter.status) == "sent")
            session.exec(update(Letter).where(still_sent).values(text=""))
    return len(messages), len(letters)
