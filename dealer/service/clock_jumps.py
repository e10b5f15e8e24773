"""Mends the deadlines that a wrong clock has left, once the clock is right again."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import pairwise

from dealer.ledger import journal, outbox
from dealer.play.store import GameStore
from rules.office.nweek import MendClock

_WRONG = timedelta(days=1)  # A smaller error wears off by itself.
_RECENT_ENTRIES, _MOST_ENTRIES = 50, 5000


def mend(store: GameStore) -> None:
    """Move deadlines and queued letters back to the present, if a wrong clock had put them off."""
    now = store.clock()
    with store.ledger.reading() as session:
        state, seal = store.head(session)
        recent = dates = _dates(store, seal, state.entry, _RECENT_ENTRIES)
        if max(recent[0], state.clock.kept_until or now) > now + _WRONG:
            dates = _dates(store, seal, state.entry, _MOST_ENTRIES)
        was_wrong = _ran_ahead(dates, now) or _fell_behind(recent, now)
        if not was_wrong and not outbox.put_off_past(session, now + _WRONG):
            return
    with store.transaction() as transaction:
        for letter in outbox.put_off_past(transaction.session, now + _WRONG):
            letter.written, letter.due = min(letter.written, now), now
        if was_wrong:
            outbox.redate_sent(transaction.session, now)
            transaction.act(MendClock(), "daemon")


@lru_cache(maxsize=2)  # The daemon asks twice a second. The seal stands for the whole journal.
def _dates(store: GameStore, seal: bytes, last: int, most: int) -> list[datetime]:
    """The dates of the latest entries, since the clock was last mended."""
    dates: list[datetime] = []
    with store.ledger.reading() as session:
        for entry in journal.entries(session, max(last - most, 1)):
            if isinstance(entry.action, MendClock):
                dates.clear()
            dates.append(entry.at)
    return dates


def _ran_ahead(dates: Sequence[datetime], now: datetime) -> bool:
    """Whether some entries are bunched far in the future.

    If they are spread out instead, or are all there is, it is the present time that is wrong.
    """
    ahead = [date for date in dates if date > now + _WRONG]
    if not ahead or min(dates) > now:
        return False
    return max(ahead) - min(ahead) < min(ahead) - now


def _fell_behind(dates: Sequence[datetime], now: datetime) -> bool:
    """Whether the clock was set back: an entry is dated long before the one that it follows."""
    return any(later + _WRONG < earlier <= now for earlier, later in pairwise(dates))
