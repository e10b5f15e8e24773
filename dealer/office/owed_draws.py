"""What waits for the beacon, in words for the Minister."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta

from dealer.ledger import memos
from dealer.ledger.database import Session
from rules.model.state import State
from rules.office import waiting

_LONG_OVERDUE = timedelta(minutes=10)


def owed(state: State) -> Iterator[str]:
    """A sentence for each draw that is owed, with its round."""
    draws = Counter((each.what, each.round, each.due) for each in waiting.draws(state))
    for (what, number, due), count in draws.items():
        times = f" ({count} times)" if count > 1 else ""
        yield (
            f"Owed: {what}{times}, by round {number} of the beacon, "
            f"due at {due:%Y-%m-%d %H:%M:%S} UTC. `dealer serve` fetches it."
        )


def warnings(session: Session, state: State) -> Iterator[str]:
    """What is owed, and why its round has not been had."""
    yield from owed(state)
    if waiting.draws(state) and (fault := memos.get(session, memos.BEACON_FAULT)):
        yield f"{fault} No other round is used, and turn clocks wait."


def long_overdue(session: Session, state: State, now: datetime) -> list[str]:
    """The `warnings`, but only once a round is so late that a human should look."""
    is_late = any(now > each.due + _LONG_OVERDUE for each in waiting.draws(state))
    return list(warnings(session, state)) if is_late else []
