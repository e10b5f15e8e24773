"""The daemon's work done once, in one thread: for cron, and before an nweek or a term ends."""

from datetime import datetime

from dealer import receiving, schedule, sending, worker
from dealer.desk import Desk
from dealer.errors import TryLater
from dealer.ledger import locks, memos


def serve_once(desk: Desk, since: datetime | None = None) -> None:
    """Whatever can be done is done, even if the mailbox is out of reach."""
    with locks.alone(desk.config), locks.sending(desk.config):
        try:
            catch_up(desk, since)
            schedule.keep_time(desk)
        finally:
            sending.send_all(desk)


def catch_up(desk: Desk, since: datetime | None = None) -> None:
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
