"""Does the daemon's work once, in one thread: for cron, and before an nweek or a term ends."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from dealer.errors import Damaged, TryLater
from dealer.ledger import journal, locks, memos
from dealer.play.store import GameWriter
from dealer.service import alerts, beacon, clock, receiving, sending, worker
from dealer.site.publishing import Publisher
from rules.errors import Refusal


@contextmanager
def serving(store: GameWriter) -> Iterator[None]:
    """Be the one process that serves a game, if its record is sound. If not, tell the Minister."""
    with locks.daemon_lock(store.config), locks.sending(store.config):
        try:
            with store.ledger.read_only() as session:
                journal.check_whole(session)
                store.head(session)
            yield
        except Damaged as damage:
            with suppress(TryLater):
                alerts.tell_of_damage(store, damage)
                sending.send_all(store)
            raise


def serve_once(store: GameWriter, since: datetime | None = None) -> None:
    """Fetch, act, keep time and send. Letters are sent even if the mailbox is out of reach."""
    with serving(store):
        try:
            clock.note_time(store)
            beacon.draw_all(store)  # Waiting mail may need the cards that a draw holds.
            began = store.clock()
            catch_up(store, since)
            clock.keep_time(store, read_until=began if store.config.imap else None)
        finally:
            beacon.draw_all(store)
            alerts.alert_minister(store, grace=timedelta())  # There may be no next run.
            sending.send_all(store)
        clock.prune_old_mail(store)
        if fault := Publisher(store).refresh():
            raise Refusal(fault)


def catch_up(store: GameWriter, since: datetime | None = None) -> None:
    """Fetch new mail, and act on all that is waiting, even if the fetch fails."""
    try:
        if store.config.imap:
            receiving.mailbox(store, since).fetch()
            memos.note(store.ledger, memos.IMAP_FAULT, "")
    except (TryLater, Refusal) as error:
        memos.note(store.ledger, memos.IMAP_FAULT, str(error))
        raise
    finally:
        worker.act_on_all(store)
