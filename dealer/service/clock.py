"""Acts on the clock: the next nweek, time-outs and pruning, and mending what a wrong time did."""

import logging
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import groupby, pairwise

from dealer.config import Config
from dealer.duties.nweeks import advance
from dealer.ledger import inbox, journal, losses, outbox, pruning, stoppages
from dealer.oversight.health import next_advance
from dealer.play import duplicates, replay
from dealer.play.store import GameWriter
from dealer.play.transaction import Transaction
from rules.engine import game
from rules.games.scripts.actions import Ring
from rules.model.action import Action, Actor, MustWait
from rules.model.state import State
from rules.office import agenda
from rules.office.nweek import MendClock

log = logging.getLogger("dealer")
_WRONG = timedelta(days=1)  # A smaller error wears off by itself.
_RECENT_ENTRIES, _MOST_ENTRIES = 50, 5000


def note_time(store: GameWriter) -> None:
    """Record the time now and then, so that a quiet month is not mistaken for a wrong clock."""
    with store.ledger.read_only() as session:
        if not stoppages.is_time_to_note(session, store.clock()):
            return
    with store.ledger.writing() as session:
        stoppages.note_time(session, store.clock())


class Watch:
    """Sees the clock being set, by one that nobody can set and that counts through sleep."""

    def __init__(self, store: GameWriter) -> None:
        self._store, self._booted = store, _boot_time(store)

    def look(self) -> None:
        """Record a leap, if there has been one since the last look."""
        was, now = self._booted, self._store.clock()
        self._booted = _boot_time(self._store)
        if was and self._booted and abs(leap := self._booted - was) > _WRONG:
            with self._store.ledger.writing() as session:
                stoppages.note_leap(session, now - leap, now)


def _boot_time(store: GameWriter) -> datetime | None:
    """When the system began, by the game's clock. None where no clock counts through sleep."""
    name = "CLOCK_MONOTONIC" if sys.platform == "darwin" else "CLOCK_BOOTTIME"
    if not hasattr(time, name):
        return None
    return store.clock() - timedelta(seconds=time.clock_gettime(getattr(time, name)))


def keep_time(store: GameWriter, read_until: datetime | None = None) -> bool:
    """Do whatever has fallen due, and return whether anything had.

    A move made in time must count. So nothing is done while a message has yet to be run, nor for
    a deadline later than `read_until`, when mail was last read.
    """
    with store.ledger.read_only() as session:
        if stoppages.leapt_from(session, store.clock()) or stoppages.is_stopped(session):
            return False
    mend_deadlines(store)
    now = min(read_until or store.clock(), store.clock())
    with store.looking() as (session, state):
        due = _nweek_is_over(store.config, state, now) or any(game.due(state, now))
        due = due or agenda.ready(state) is not None  # as after a restore that has been vouched for
        due = due or bool(losses.of(session).turns)
        if not (due or inbox.to_chase(session, now)) or inbox.may_hold_a_move(session):
            return False
    with store.transaction() as transaction:
        if inbox.may_hold_a_move(transaction.session):
            return False
        transaction.take_up_agenda()
        replay.make_turns(transaction)
        for _, actions in groupby(list(game.due(transaction.state, now)), _post_of):
            with transaction.one_post():
                for action in actions:
                    with suppress(MustWait):
                        transaction.act(action, "daemon")
        if _nweek_is_over(store.config, transaction.state, now):
            next_nweek(transaction, "daemon")
            log.info("nweek %d has begun", transaction.state.nweek)
        duplicates.chase(transaction)
    return True


def next_nweek(transaction: Transaction, actor: Actor, left_out: Sequence[int] = ()) -> None:
    """End this nweek and begin the next. The players in `left_out` are dealt nothing."""
    schedule = transaction.config.schedule
    for action in advance(transaction.state, schedule, transaction.now, left_out):
        transaction.act(action, actor)


def _post_of(action: Action) -> object:
    """Timers that fall due together share a letter to the forum."""
    return Ring if isinstance(action, Ring) else action


def _nweek_is_over(config: Config, state: State, now: datetime) -> bool:
    due = next_advance(config, state)
    return due is not None and due <= now.replace(microsecond=0) and not agenda.is_held_up(state)


def mend_deadlines(store: GameWriter) -> None:
    """Move deadlines and queued letters back to the present, if a wrong clock had put them off."""
    now = store.clock()
    with store.ledger.read_only() as session:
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
def _dates(store: GameWriter, seal: bytes, last: int, most: int) -> list[datetime]:
    """The dates of the latest entries, since the clock was last mended."""
    dates: list[datetime] = []
    with store.ledger.read_only() as session:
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


def prune_old_mail(store: GameWriter) -> None:
    """Prune whatever is older than `limits.keep_mail_days`, unless the clock is in doubt."""
    with store.ledger.read_only() as session:
        if stoppages.leapt_from(session, store.clock()):
            return
    if days := store.config.limits.keep_mail_days:
        pruned = pruning.prune(store.ledger, store.clock() - timedelta(days=days))
        if any(pruned):
            log.info("pruned %d messages and %d letters", *pruned)
