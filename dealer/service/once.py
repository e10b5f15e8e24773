"""Does the daemon's work once, in one thread: for cron, and before an nweek or a term ends."""

from datetime import datetime, timedelta

from dealer.errors import TryLater
from dealer.ledger import locks, memos
from dealer.play.store import GameStore
from dealer.service import alerts, drawing, housekeeping, receiving, schedule, sending, worker
from dealer.site.publishing import Publisher
from rules.errors import Refusal


def serve_once(desk: GameStore, since: datetime | None = None) -> None:
    """Fetch, act, keep time and send. Letters are sent even if the mailbox is out of reach."""
    with locks.daemon_lock(desk.config), locks.sending(desk.config):
        try:
            drawing.draw_all(desk)  # Waiting mail may need the cards that a draw holds.
            began = desk.clock()
            catch_up(desk, since)
            schedule.keep_time(desk, read_until=began if desk.config.imap else None)
        finally:
            drawing.draw_all(desk)
            alerts.alert_minister(desk, grace=timedelta())  # There may be no next run.
            sending.send_all(desk)
        housekeeping.prune_old_mail(desk)
        if fault := Publisher(desk).refresh():
            raise Refusal(fault)


def catch_up(desk: GameStore, since: datetime | None = None) -> None:
    """Fetch new mail, and act on all that is waiting, even if the fetch fails."""
    try:
        if desk.config.imap:
            receiving.mailbox(desk, since).fetch()
            memos.note(desk.ledger, memos.IMAP_FAULT, "")
    except (TryLater, Refusal) as error:
        memos.note(desk.ledger, memos.IMAP_FAULT, str(error))
        raise
    finally:
        worker.act_on_all(desk)
