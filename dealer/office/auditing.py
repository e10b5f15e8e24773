"""Auditing the ledger: its journal, its secrets, and the messages behind its entries."""

from collections.abc import Iterable, Iterator, Sequence

from dealer.ledger import inbox, journal, memos
from dealer.ledger.database import Session
from dealer.office.findings import ranges, verdict
from rules.engine import audit as checks
from rules.engine.findings import Audit, Finding, SavedLetter
from rules.model.action import Entry


def audit(session: Session, saved: Sequence[SavedLetter] = ()) -> tuple[Audit, list[str]]:
    """Check the whole ledger, against any saved letters. Returns the result, and that in words."""
    # SQLite lets any column hold any type.
    vault = {k: v for k, v in journal.all_secrets(session).items() if isinstance(v, bytes)}
    result = checks.audit(journal.links(session), vault, saved)
    result.faults += _changed_messages(session, result.entries)
    result.faults += _losses(result, journal.highest_number(session))
    lines = []
    if last := _taken_over_at(session):
        lines.append(f"The messages behind entries 1-{last} stayed with an earlier host.")
    if result.undecided:
        lines.append(f"Not decided again, since they rest on a fault: {ranges(result.undecided)}.")
    return result, [*lines, *verdict(result)]


def _losses(result: Audit, highest: int) -> Iterator[Finding]:
    """A fault for each thing that a disclosure may leave out, but that this ledger has lost."""
    if result.links and highest > (last := result.links[-1].number):
        yield Finding(last + 1, f"It is missing: the journal once ran to {highest}.")
    for number, commitment in result.commitments():
        if commitment not in result.secrets:
            yield Finding(number, "The secret that it committed to is missing.")


def _changed_messages(session: Session, entries: Iterable[Entry]) -> Iterator[Finding]:
    """A fault for each entry whose message has been changed, swapped or lost."""
    hashes = inbox.hashes(session)
    kept, elsewhere = set(hashes.values()), _taken_over_at(session)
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


def _taken_over_at(session: Session) -> int:
    """The last entry that was made on an earlier host, which has kept its messages. Else 0."""
    return int(memos.get(session, memos.TAKEN_OVER) or 0)
