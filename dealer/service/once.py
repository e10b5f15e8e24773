"""The daemon's work done once, in one thread: for cron, and before an nweek or a term ends."""

from datetime import datetime

from dealer.errors import TryLater
from dealer.ledger import locks, memos
from dealer.play.store import GameStore
from dealer.service import receiving, schedule, sending, worker


def serve_once(desk: GameStore, since: datetime | None = None) -> None:
    """Whatever can be done is done, even if the mailbox is out of reach."""
    with locks.daemon_lock(desk.config), locks.sending(desk.config):
        try:
            catch_up(desk, since)
            schedule.keep_time(desk)
        finally:
            sending.send_all(desk)


def catch_up(desk: GameStore, since: datetime | None = None) -> None:
    """Act on all the mail that has reached the Dealer."""
    try:
        if desk.config.imap:
            receiving.mailbox(desk, since).fetch()
            memos.note(desk.ledger, memos.IMAP_FAULT, "")
    except TryLater as error:
        memos.note(desk.ledger, memos.IMAP_FAULT, str(error))
        raise
    finally:
        worker.act_on_all(desk)
