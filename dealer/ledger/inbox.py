"""Stores incoming messages. Each is kept whole before its sender is told that it arrived."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from hashlib import sha256
from itertools import accumulate

from sqlalchemy import bindparam, text
from sqlalchemy.orm import defer
from sqlalchemy.orm.attributes import set_committed_value
from sqlmodel import Session, col, func, insert, select, update

from dealer.ledger.database import count_by_status, driver, execute, scalar
from dealer.ledger.schema import InboxRow, MessageStatus, Outcome

LIST_DELAY = timedelta(hours=1)  # how long the list's copy of a message is waited for
# Why a message may be set aside and yet hold up no deadline: anyone could send such a one.
UNSURE = ((Outcome.DIGEST,), (Outcome.UNREAD_MOVE,))
_BYTES_AT_ONCE = 256 * 1024

_WITHOUT_RAW = select(InboxRow).options(defer(InboxRow.raw))  # type: ignore[arg-type]
_WAITING = select(InboxRow).where(text("status = 'waiting'")).order_by(col(InboxRow.id))
_OPTIONAL = {key for key, field in InboxRow.model_fields.items() if not field.is_required()}
_CONCLUSIONS = _OPTIONAL - {"id"} | {"status"}  # the columns that acting on a message fills in

_RECEIVE = insert(InboxRow).values(raw=func.zeroblob(bindparam("size")))
_SAME_BYTES = "SELECT id FROM mail WHERE digest = ? LIMIT 1"
_CONCLUDE = update(InboxRow).where(col(InboxRow.id) == bindparam("number"))


def receive(
    session: Session,
    raw: bytes,
    *,
    source: str,
    via_our_server: bool,
    now: datetime,
    fault: str | None = None,
    aside: Outcome | None = None,
    place: str | None = None,
) -> int:
    """Store a message, and return its number. An exact copy of an earlier one is never run.

    With `aside`, which says why, it waits for the Minister instead of being acted on.
    With `place`, it was passed over, and lies there in the mailbox.
    """
    digest = sha256(raw).digest()
    standing: dict[str, object] = {"status": "waiting"}
    if aside:
        standing = {"status": "aside", "outcomes": (aside,), "detail": fault or ""}
    # Of a message that was passed over there are only headers, which another may share.
    if raw and not place and (same := scalar(session, _SAME_BYTES, digest)):
        standing, raw = {"status": "done", "outcomes": (Outcome.COPY,), "detail": str(same)}, b""
    arrival = {"arrived": now, "source": source, "via_our_server": via_our_server, "fault": fault}
    number = execute(
        session, _RECEIVE, **arrival, **standing, place=place, digest=digest, size=len(raw)
    ).lastrowid
    # Given as a parameter, the bytes would be copied twice in memory, and they may be 25 MiB.
    with driver(session).blobopen("mail", "raw", number) as kept:
        kept.write(raw)
    return number


def complete(session: Session, mail: InboxRow, raw: bytes, fault: str | None) -> None:
    """Give a passed-over message the bytes that have now been fetched, and let it be acted on."""
    digest = sha256(raw).digest()
    same = scalar(session, _SAME_BYTES, digest)
    mail.digest, mail.fault, mail.place = digest, fault, None
    if same and same != mail.id:
        mail.mark("done", Outcome.COPY, detail=same)
        mail.raw = b""
    else:
        mail.mark("waiting")
        mail.raw = raw


def find(session: Session, number: int | None) -> InboxRow | None:
    """The message with this number, if there is one."""
    return session.get(InboxRow, number) if number else None


def get(session: Session, number: int) -> InboxRow:
    """The message with this number, which must exist."""
    return session.get_one(InboxRow, number)


def set_aside(session: Session) -> Sequence[InboxRow]:
    """The messages that wait for the Minister, oldest first."""
    return latest(session, None, status="aside")[::-1]


def set_aside_waiting(session: Session) -> None:
    """After a restore, set aside the messages that wait, since they may have been run since."""
    waiting = update(InboxRow).where(col(InboxRow.status) == "waiting")
    session.exec(waiting.values(status="aside", outcomes=(Outcome.BEFORE_RESTORE,)))
    session.exec(update(InboxRow).where(col(InboxRow.chase_at).is_not(None)).values(chase_at=None))


def has_run(session: Session, digest: bytes) -> bool:
    """Whether the message with this hash has been dealt with."""
    mail = find(session, scalar(session, _SAME_BYTES, digest))
    return mail is not None and mail.status == "done"


def rescue(session: Session, mail: InboxRow, *, is_spent: bool) -> None:
    """Copy in a message from a replaced ledger, if it is new.

    It is set aside, unless it was talk or `is_spent`: all that it did has been seen to.
    """
    if not mail.raw or scalar(session, _SAME_BYTES, mail.digest):
        return
    kept = {"arrived", "source", "via_our_server", "digest", "fault", "place", "raw", "author"}
    copy = InboxRow(
        **mail.model_dump(include=kept), status="aside", outcomes=(Outcome.BEFORE_RESTORE,)
    )
    if mail.status == "dismissed" or is_spent or (mail.status == "done" and not mail.commands):
        copy.mark(mail.status, *mail.outcomes, detail=mail.detail)
    session.add(copy)
    session.flush()


def all_numbers(session: Session) -> list[int]:
    """The number of every message, in order."""
    return sorted(session.exec(select(InboxRow.id)))


def may_hold_a_move(session: Session, besides: int = 0) -> bool:
    """Whether any message has yet to be run: one that waits, or one set aside by our fault."""
    query = select(InboxRow.id).where(
        text("status != 'done'"),
        InboxRow.status != "dismissed",
        InboxRow.id != besides,
        (col(InboxRow.status) == "waiting") | col(InboxRow.outcomes).not_in(UNSURE),
    )
    return session.exec(query.limit(1)).first() is not None


def any_holds(session: Session, word: bytes, after: int) -> bool:
    """Whether any message with a number above `after` has these bytes in it."""
    query = select(InboxRow.id).where(InboxRow.id > after, func.instr(InboxRow.raw, word) > 0)
    return session.exec(query).first() is not None


def waiting(session: Session, most: int) -> list[InboxRow]:
    """The oldest waiting messages, as many as fit in memory together. A large one comes alone."""
    query = "SELECT length(raw) FROM mail WHERE status = 'waiting' ORDER BY id LIMIT ?"
    sizes = [size for (size,) in driver(session).execute(query, [most])]
    fitting = [total for total in accumulate(sizes) if total <= _BYTES_AT_ONCE]
    return list(session.exec(_WAITING.limit(max(1, len(fitting)))))


def oldest_waiting(session: Session) -> int | None:
    """The number of the message that is to be acted on next, if any waits."""
    return scalar(session, "SELECT min(id) FROM mail WHERE status = 'waiting'") or None


def conclude(session: Session, mail: InboxRow) -> None:
    """Save what was made of a message that `waiting` returned, perhaps in another session."""
    if len(mail.raw) > _BYTES_AT_ONCE:
        # Let go of the bytes: SQLite needs room for two copies of its own, to rewrite the row.
        set_committed_value(mail, "raw", b"")
    execute(session, _CONCLUDE, number=mail.id, **{key: getattr(mail, key) for key in _CONCLUSIONS})


def with_identity(session: Session, identity: bytes) -> Iterator[InboxRow]:
    """Earlier messages with the same author and Message-ID, newest first."""
    query = "SELECT id FROM mail WHERE identity = ? ORDER BY id DESC LIMIT 20"
    rows = driver(session).execute(query, [identity]).fetchall()  # Some clients reuse one ID.
    return (session.get_one(InboxRow, number) for (number,) in rows)


def latest(
    session: Session,
    most: int | None,
    player: int | None = None,
    status: MessageStatus | None = None,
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


def count_like(session: Session, mail: InboxRow, outcome: Outcome, since: datetime) -> int:
    """How many messages since a moment had this one's player and proof, and this outcome."""
    query = select(InboxRow.outcomes).where(
        InboxRow.player == mail.player,
        InboxRow.proven == mail.proven,
        col(InboxRow.arrived) > since,
    )
    return sum(outcome in outcomes for outcomes in session.exec(query))


def hashes(session: Session) -> dict[int, str]:
    """The SHA-256 of each message's bytes as they are now, in hex, by number."""
    rows = driver(session).execute("SELECT id, CAST(raw AS BLOB) FROM mail")
    return {number: sha256(raw or b"").hexdigest() for number, raw in rows}


def digest_of(session: Session, number: int) -> str:
    """The SHA-256 of a message's bytes, in hex."""
    return bytes.hex(scalar(session, "SELECT digest FROM mail WHERE id = ?", number))


def unconfirmed_posts(session: Session, now: datetime) -> Sequence[InboxRow]:
    """Posts that the forum has seen, whose moves have been neither made nor dropped."""
    query = _WITHOUT_RAW.where(col(InboxRow.held_until) > now, col(InboxRow.public))
    return session.exec(query.order_by(col(InboxRow.held_until), col(InboxRow.id))).all()


def unlist(session: Session, number: int, player: int) -> bool:
    """Take a player's post off the list of those that are unconfirmed. True if it was on it."""
    post = session.get_one(InboxRow, number)
    if post.player != player or not post.held_until:
        return False
    post.held_until = None
    return True


def to_chase(session: Session, now: datetime) -> Sequence[InboxRow]:
    """Messages whose copy from the list, or whose writer's "yes", is overdue."""
    return session.exec(_WITHOUT_RAW.where(col(InboxRow.chase_at) <= now)).all()


def counts(session: Session) -> dict[str, int]:
    """How many messages have each status."""
    return count_by_status(session, InboxRow, commonest="done")


def accept_once(session: Session, signatures: Sequence[str]) -> bool:
    """Record DKIM signatures as spent. Returns False if any was already."""
    spend = "INSERT OR IGNORE INTO signature (digest) VALUES (?)"
    return driver(session).executemany(spend, zip(signatures)).rowcount == len(signatures)
