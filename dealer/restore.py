"""Going back to a backup, in such a way that nothing old is run or sent again unasked."""

from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy.exc import DBAPIError
from sqlmodel import col, select, update

from dealer.config import Config
from dealer.daemon import alone
from dealer.ledger import codes, inbox, memos, upgrade
from dealer.ledger.database import Ledger
from dealer.ledger.schema import Letter, Mail
from dealer.receiving import BEFORE_RESTORE
from dealer.transaction import Desk, Transaction
from rules.errors import Refusal
from rules.ministry import Restore


def restore(config: Config, backup: Path) -> Path | None:
    """Returns where the ledger that was replaced has been put, if there was one."""
    path = config.game.ledger
    upgrade.format_of(backup)
    with alone(config), TemporaryDirectory(dir=path.parent, prefix=".restore-") as folder:
        upgrade.copy(backup, draft := Path(folder, path.name))
        desk = Desk(config.with_ledger(draft))
        with desk.transaction() as transaction:
            _quarantine(transaction)
            _rescue_mail(transaction, path)
            transaction.act(Restore(transaction.head.seal.hex()))
        desk.ledger.close()
        replaced = path.with_name(f"{path.name}.replaced-{transaction.now:%Y%m%d-%H%M%S.%f}")
        for suffix in ("", "-wal", "-shm"):
            if (part := Path(f"{path}{suffix}")).exists():
                part.rename(f"{replaced}{suffix}")
        draft.rename(path)
    return replaced if replaced.exists() else None


def _quarantine(transaction: Transaction) -> None:
    session = transaction.session
    waiting = update(Mail).where(col(Mail.status) == "waiting")
    session.exec(waiting.values(status="aside", outcome=BEFORE_RESTORE))
    session.exec(update(Mail).where(col(Mail.chase_at).is_not(None)).values(chase_at=None))
    queued = update(Letter).where(col(Letter.status) == "queued")
    session.exec(queued.values(status="aside", error="it may have been sent before the restore"))
    codes.void_all(session, "the ledger was restored from a backup")
    memos.put(session, memos.RESTORED, transaction.now)


def _rescue_mail(transaction: Transaction, path: Path) -> None:
    """Mail that came after the backup was acknowledged, and its sender will not send it again."""
    known = set(transaction.session.exec(select(Mail.digest)))
    try:
        ledger = Ledger(path)
        try:
            with ledger.reading() as session:
                every = select(Mail).order_by(col(Mail.id)).execution_options(yield_per=20)
                for mail in session.exec(every):
                    if mail.raw and mail.digest not in known:
                        inbox.receive(
                            transaction.session,
                            mail.raw,
                            source=mail.source,
                            believed=mail.believed,
                            now=mail.arrived,
                            fault=mail.fault,
                            aside=BEFORE_RESTORE,
                        )
        finally:
            ledger.close()
    except (Refusal, DBAPIError):
        return  # It is lost or damaged, which is what backups are for.
