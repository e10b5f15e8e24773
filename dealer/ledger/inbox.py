"""Mail that has come in. It is kept here, whole, before anyone is told that it arrived."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from hashlib import sha256
from itertools import accumulate

from sqlalchemy import bindparam, text
from sqlalchemy.orm import defer
from sqlmodel import Session, col, func, select, update

from dealer.ledger.prepared import Prepared
from dealer.ledger.schema import InboxRow, SpentSignature

BEFORE_RESTORE = "it came before the restore, and may have been run then"
LIST_DELAY = timedelta(hours=1)  # how long the list's copy of a message is waited for
_BYTES_AT_ONCE = 256 * 1024

_WITHOUT_RAW = select(InboxRow).options(defer(InboxRow.raw))  # type: ignore[arg-type]
_WAITING = select(InboxRow).where(text("status = 'waiting'")).order_by(col(InboxRow.id))
_CONCLUSIONS = [key for key, field in InboxRow.model_fields.items() if not field.is_required()]

_RECEIVE = Prepared.insert(InboxRow)
_SAME_BYTES = Prepared(
    select(InboxRow.id).where(InboxRow.digest == bindparam("digest", b"")).limit(1)
)
_NAMESAKES = Prepared(
    select(InboxRow.id)
    .where(InboxRow.identity == bindparam("identity", b""))
    .order_by(col(InboxRow.id).desc())
    .limit(20)  # Some clients give every message the same Message-ID.
)
_OLDEST = Prepared(_WAITING.limit(bindparam("most", 0)))
_OLDEST_SIZES = Prepared(
    _WAITING.with_only_columns(col(InboxRow.id), func.length(InboxRow.raw)).limit(
        bindparam("most", 0)
    )
)
_CONCLUDE = Prepared(
    update(InboxRow)
    .where(col(InboxRow.id) == bindparam("id", 0))
    .values({key: bindparam(key, None) for key in ("status", *_CONCLUSIONS) if key != "id"})
)


def receive(
    session: Session,
    raw: bytes,
    *,
    source: str,
    believed: bool,
    now: datetime,
    fault: str | None = None,
    aside: str | None = None,
) -> int:
    """`aside` is the reason, if it is to wait for the Minister rather than be acted on."""
    digest = sha256(raw).digest()
    status, outcome = ("aside", aside) if aside else ("waiting", "")
    if raw and (same := _SAME_BYTES.first(session, digest=digest)):
        status, outcome, raw = "done", f"a copy of message {same.id}", b""
    arrival = {"arrived": now, "source": source, "believed": believed, "fault": fault, "raw": raw}
    row = _RECEIVE.run(session, **arrival, digest=digest, status=status, outcome=outcome)
    return row.lastrowid or 0


def waiting(session: Session, most: int) -> list[InboxRow]:
    """The oldest, as copies to be filled in and given to `conclude`. A large one comes alone."""
    sizes = [size for _, size in _OLDEST_SIZES.run(session, most=most)]
    fitting = sum(total <= _BYTES_AT_ONCE for total in accumulate(sizes))
    return _OLDEST.rows(session, most=fitting or 1) if sizes else []


def waiting_numbers(session: Session, most: int) -> list[int]:
    return [number for number, _ in _OLDEST_SIZES.run(session, most=most)]


def conclude(session: Session, mail: InboxRow) -> None:
    _CONCLUDE.run(session, **vars(mail))


def with_identity(session: Session, identity: bytes) -> Iterator[InboxRow]:
    """Earlier messages with the same author and Message-ID."""
    return (
        session.get_one(InboxRow, row.id) for row in _NAMESAKES.rows(session, identity=identity)
    )


def latest(
    session: Session, most: int | None, player: int | None = None, status: str | None = None
) -> Sequence[InboxRow]:
    """Newest first."""
    query = _WITHOUT_RAW.order_by(col(InboxRow.id).desc()).limit(most)
    if player:
        query = query.where(InboxRow.player == player)
    if status:
        query = query.where(InboxRow.status == status)
    return session.exec(query).all()


def to_chase(session: Session, now: datetime) -> Sequence[InboxRow]:
    return session.exec(_WITHOUT_RAW.where(col(InboxRow.chase_at) <= now)).all()


def counts(session: Session) -> dict[str, int]:
    return dict(session.exec(select(InboxRow.status, func.count()).group_by(InboxRow.status)).all())


def accept_once(session: Session, signatures: Sequence[str]) -> bool:
    """False if any of these signatures has been accepted before."""
    if any(session.get(SpentSignature, digest) for digest in signatures):
        return False
    session.add_all(SpentSignature(digest=digest) for digest in set(signatures))
    return True
