"""Stores incoming messages. Each is kept whole before its sender is told that it arrived."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from hashlib import sha256
from itertools import accumulate

from sqlalchemy import bindparam, text
from sqlalchemy.orm import defer
from sqlalchemy.orm.attributes import set_committed_value
from sqlmodel import Session, col, func, insert, select, update

from dealer.ledger.database import blob, count_by_status, execute
from dealer.ledger.schema import Code, InboxRow, SpentSignature

BEFORE_RESTORE = "it came before the restore, and may have been run then"
LIST_DELAY = timedelta(hours=1)  # how long the list's copy of a message is waited for
_BYTES_AT_ONCE = 256 * 1024

_WITHOUT_RAW = select(InboxRow).options(defer(InboxRow.raw))  # type: ignore[arg-type]
_WAITING = select(InboxRow).where(text("status = 'waiting'")).order_by(col(InboxRow.id))
# The columns that are filled in when a message is acted on.
_CONCLUSIONS = [
    "status",
    *(
        key
        for key, field in InboxRow.model_fields.items()
        if not field.is_required() and key != "id"
    ),
]

_RECEIVE = insert(InboxRow).values(raw=func.zeroblob(bindparam("size")))
_SAME_BYTES = select(InboxRow.id).where(InboxRow.digest == bindparam("digest")).limit(1)
_SAME_IDENTITY = (
    select(InboxRow.id)
    .where(InboxRow.identity == bindparam("identity"))
    .order_by(col(InboxRow.id).desc())
    .limit(20)  # Some clients give every message the same Message-ID.
)
_OLDEST = _WAITING.where(InboxRow.id > bindparam("after")).limit(bindparam("most"))
_OLDEST_SIZES = _OLDEST.with_only_columns(col(InboxRow.id), func.length(InboxRow.raw).label("size"))
_DIGEST = select(InboxRow.digest).where(InboxRow.id == bindparam("number"))
_SPENT = select(SpentSignature.digest).where(SpentSignature.digest == bindparam("digest"))
_SPEND = insert(SpentSignature)
_CONCLUDE = update(InboxRow).where(col(InboxRow.id) == bindparam("number"))


def receive(
    session: Session,
    raw: bytes,
    *,
    source: str,
    via_our_server: bool,
    now: datetime,
    fault: str | None = None,
    aside: str | None = None,
    place: str | None = None,
) -> int:
    """Store a message, and return its number. An exact copy of an earlier one is never run.

    With `aside`, which gives the reason, it waits for the Minister instead of being acted on.
    With `place`, it was passed over, and lies there in the mailbox.
    """
    digest = sha256(raw).digest()
    status, outcome = ("aside", aside) if aside else ("waiting", "")
    # Of a message that was passed over there are only headers, which another may share.
    if raw and not place and (same := execute(session, _SAME_BYTES, digest=digest).scalar()):
        status, outcome, raw = "done", f"a copy of message {same}", b""
    arrival = {"arrived": now, "source": source, "via_our_server": via_our_server, "fault": fault}
    standing = {"status": status, "outcome": outcome, "place": place}
    number = execute(
        session, _RECEIVE, **arrival, **standing, digest=digest, size=len(raw)
    ).lastrowid
    # Given as a parameter, the bytes would be copied twice in memory, and they may be 25 MiB.
    with blob(session, "mail", "raw", number) as kept:
        kept.write(raw)
    return number


def complete(session: Session, mail: InboxRow, raw: bytes, fault: str | None) -> None:
    """Give a passed-over message the bytes that have now been fetched, and let it be acted on."""
    digest = sha256(raw).digest()
    same = execute(session, _SAME_BYTES, digest=digest).scalar()
    mail.digest, mail.fault, mail.place = digest, fault, None
    if same and same != mail.id:
        mail.status, mail.outcome, mail.raw = "done", f"a copy of message {same}", b""
    else:
        mail.status, mail.outcome, mail.raw = "waiting", "", raw


def passed_over(session: Session) -> Sequence[InboxRow]:
    """Messages that the mailbox would not hand over, and that the Minister has not dismissed."""
    return session.exec(
        _WITHOUT_RAW.where(text("place NOT NULL"), InboxRow.status == "aside")
    ).all()


def any_holds(session: Session, word: bytes, after: int) -> bool:
    """Whether any message with a number above `after` has these bytes in it."""
    query = select(InboxRow.id).where(InboxRow.id > after, func.instr(InboxRow.raw, word) > 0)
    return session.exec(query).first() is not None


def waiting(session: Session, most: int, after: int = 0) -> list[InboxRow]:
    """The oldest waiting messages, as many as fit in memory together. A large one comes alone."""
    sizes = [row.size for row in execute(session, _OLDEST_SIZES, most=most, after=after).all()]
    if not sizes:
        return []
    fitting = [total for total in accumulate(sizes) if total <= _BYTES_AT_ONCE]
    return list(session.exec(_OLDEST, params={"most": max(1, len(fitting)), "after": after}))


def waiting_numbers(session: Session, most: int, after: int = 0) -> list[int]:
    """The numbers of the oldest waiting messages."""
    return [row.id for row in execute(session, _OLDEST_SIZES, most=most, after=after).all()]


def conclude(session: Session, mail: InboxRow) -> None:
    """Save what was made of a message that `waiting` returned, perhaps in another session."""
    if len(mail.raw) > _BYTES_AT_ONCE:
        # Let go of the bytes: SQLite needs room for two copies of its own, to rewrite the row.
        set_committed_value(mail, "raw", b"")
    execute(session, _CONCLUDE, number=mail.id, **{key: getattr(mail, key) for key in _CONCLUSIONS})


def with_identity(session: Session, identity: bytes) -> Iterator[InboxRow]:
    """Earlier messages with the same author and Message-ID, newest first."""
    rows = execute(session, _SAME_IDENTITY, identity=identity).all()
    return (session.get_one(InboxRow, number) for (number,) in rows)


def latest(
    session: Session, most: int | None, player: int | None = None, status: str | None = None
) -> Sequence[InboxRow]:
    """The latest messages, newest first, without their bytes."""
    query = _WITHOUT_RAW.order_by(col(InboxRow.id).desc()).limit(most)
    if player:
        query = query.where(InboxRow.player == player)
    if status:
        query = query.where(InboxRow.status == status)
    if status not in (None, "done"):
        query = query.where(text("status != 'done'"))  # SQLite then sees that an index will do.
    return session.exec(query).all()


def count_like(session: Session, mail: InboxRow, outcome: str, since: datetime) -> int:
    """How many messages since a moment had this one's player and proof, and ended in `outcome`."""
    query = select(func.count()).where(
        InboxRow.player == mail.player,
        InboxRow.proven == mail.proven,
        col(InboxRow.arrived) > since,
        col(InboxRow.outcome).endswith(outcome),
    )
    return session.exec(query).one()


def digest_of(session: Session, number: int) -> str:
    """The SHA-256 of a message's bytes, in hex."""
    digest: bytes = execute(session, _DIGEST, number=number).scalar_one()
    return digest.hex()


def unconfirmed_posts(session: Session, now: datetime) -> Sequence[InboxRow]:
    """Posts that the forum has seen, whose moves have had neither a yes nor a no, oldest first."""
    is_spent = col(Code.used) | col(Code.void).is_not(None)
    answered = select(Code.code).where(Code.mail == InboxRow.id, is_spent).exists()
    query = _WITHOUT_RAW.where(col(InboxRow.held_until) > now, col(InboxRow.public), ~answered)
    return session.exec(query.order_by(col(InboxRow.held_until), col(InboxRow.id))).all()


def to_chase(session: Session, now: datetime) -> Sequence[InboxRow]:
    """Messages whose copy from the list is overdue."""
    return session.exec(_WITHOUT_RAW.where(col(InboxRow.chase_at) <= now)).all()


def counts(session: Session) -> dict[str, int]:
    """How many messages have each status."""
    return count_by_status(session, InboxRow, commonest="done")


def accept_once(session: Session, signatures: Sequence[str]) -> bool:
    """Record DKIM signatures as spent. Returns False, and records none, if any was already."""
    if any(execute(session, _SPENT, digest=digest).scalar() for digest in signatures):
        return False
    for digest in set(signatures):
        execute(session, _SPEND, digest=digest)
    return True
