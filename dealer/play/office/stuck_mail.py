"""Finding a message or a letter by its number, 42 or L7, and retrying or dismissing it."""

import re
from datetime import datetime

from sqlmodel import Session

from dealer.ledger import outbox
from dealer.ledger.schema import InboxRow, Letter
from rules.errors import Refusal


def find(session: Session, number: str) -> InboxRow | Letter:
    """The message or letter with this number."""
    found: InboxRow | Letter | None = None
    if re.fullmatch(r"[0-9]{1,15}", number):
        found = session.get(InboxRow, int(number))
    elif re.fullmatch(r"[Ll][0-9]{1,15}", number):
        found = session.get(Letter, int(number[1:]))
    if found:
        return found
    raise Refusal(f"There is no message or letter {number!r}. `dealer mail list` shows them.")


def retry(item: InboxRow | Letter, now: datetime) -> None:
    """Queue a letter again, or let a set-aside message be run. One not yet fetched is left."""
    if isinstance(item, Letter):
        if not item.text:
            raise Refusal(f"Letter L{item.id} has been pruned, so it cannot be sent again.")
        outbox.requeue(item, now)
        return
    _require_status(item, "aside", "dismissed")
    if not item.place:
        item.status = "waiting"


def dismiss(item: InboxRow | Letter) -> None:
    """Give up on a letter, or on a message that has not been run."""
    if isinstance(item, InboxRow):
        _require_status(item, "waiting", "aside", "dismissed")
    item.status = "dismissed"


def _require_status(message: InboxRow, *allowed: str) -> None:
    if message.status not in allowed:
        raise Refusal(f"Message {message.id} is {message.status}, not set aside.")
