"""Notices that the host's clock has jumped, and mends the deadlines that it has left wrong."""

import time
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import pairwise

from dealer.ledger import journal, outbox
from dealer.play.store import GameStore
from dealer.play.transaction import is_handed_over
from rules.office.nweek import MendClock

_WRONG = timedelta(days=1)  # A smaller error wears off by itself.
_LEAP = timedelta(days=30)  # more than a host is likely to have slept
_SETTLE_SECONDS = 600
_RECENT_ENTRIES, _MOST_ENTRIES = 50, 5000


class LeapWatch:
    """Compares the clock with the time that has really passed, while the daemon runs."""

    def __init__(self, clock: Callable[[], datetime]) -> None:
        self._clock = clock
        self._origin = self._current_origin()
        self._trusted_from: float | None = None

    def is_steady(self) -> bool:
        """False while the clock is a leap away from where it was, until it has stayed so long."""
        origin = self._current_origin()
        if abs(origin - self._origin) > _LEAP:
            self._trusted_from = self._trusted_from or time.monotonic() + _SETTLE_SECONDS
            if time.monotonic() < self._trusted_from:
                return False
        self._origin, self._trusted_from = origin, None
        return True

    def _current_origin(self) -> datetime:
        return self._clock() - timedelta(seconds=time.monotonic())


def mend(store: GameStore) -> None:
    """Bring back the schedule, the turns and the letters, if a wrong clock has put them off."""
    now = store.clock()
    with store.ledger.reading() as session:
        state, seal = store.head(session)
        recent = dates = _dates(store, seal, state.entry, _RECENT_ENTRIES)
        if max(recent[0], state.clock.kept_until or now) > now + _WRONG:
            dates = _dates(store, seal, state.entry, _MOST_ENTRIES)
        was_wrong = _ran_ahead(dates, now) or _fell_behind(recent, now)
        was_wrong = was_wrong and not is_handed_over(session, state)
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
    """Whether an entry is dated long before the one that it follows, whose time is now past."""
    return any(later + _WRONG < earlier <= now for earlier, later in pairwise(dates))
