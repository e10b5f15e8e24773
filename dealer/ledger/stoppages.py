"""What can stop a game: a handover, a restore, a leap of the clock, a fault in DNS."""

from datetime import datetime, timedelta

from sqlmodel import Session

from dealer.ledger import memos

LEAP = timedelta(days=30)
DNS_WAIT = timedelta(minutes=30)
_HEARTBEAT = timedelta(minutes=10)  # how often the time is written down
_ABSENCE = 3 * _HEARTBEAT
_LONGEST_RETRY = timedelta(minutes=70)  # Postfix tries a deferred message every 4,000 s at most.


def is_handed_over(session: Session) -> bool:
    """Whether the game has left this host. Nothing can be entered here from then on."""
    return bool(memos.get(session, memos.HANDED_OVER))


def is_unvouched(session: Session) -> bool:
    """Whether a restore has left it unknown which addresses are right, and what has ended.

    Deals and private letters wait until the Minister vouches for both.
    """
    return bool(memos.get(session, memos.UNVOUCHED))


def leapt_from(session: Session, now: datetime) -> datetime | None:
    """The last time that was trusted, if the clock is now over 30 days away from it."""
    seen = memos.moment(session, memos.TIME_SEEN)
    return seen if seen and abs(now - seen) > LEAP else None


def is_time_to_note(session: Session, now: datetime) -> bool:
    """Whether the clock has moved on since it was written down, and has not leapt."""
    seen = memos.moment(session, memos.TIME_SEEN)
    return not seen or _HEARTBEAT < abs(now - seen) <= LEAP


def note_time(session: Session, now: datetime) -> None:
    """Write the time down, and any absence that has just ended. A leap is not written down."""
    if not is_time_to_note(session, now):
        return
    seen = memos.moment(session, memos.TIME_SEEN)
    if seen and now - seen > _ABSENCE:
        memos.put(session, memos.ABSENT_FROM, heard_until(session, seen))
        memos.put(session, memos.CAUGHT_UP_BY, now + min(now - seen, _LONGEST_RETRY))
    memos.put(session, memos.TIME_SEEN, now)


def trust_clock(session: Session, now: datetime) -> None:
    """Take the present time as right, however far it has leapt."""
    memos.put(session, memos.TIME_SEEN, now)
    memos.put(session, memos.CAUGHT_UP_BY, "")


def heard_until(session: Session, now: datetime) -> datetime:
    """The time up to which a listener has had all its mail.

    What was sent while the Dealer was stopped or asleep lies in the mail server's queue, until
    that tries again.
    """
    seen = memos.moment(session, memos.TIME_SEEN) or now
    caught_up_by = memos.moment(session, memos.CAUGHT_UP_BY) or now
    if now < caught_up_by <= now + _LONGEST_RETRY:
        return memos.moment(session, memos.ABSENT_FROM) or now
    return seen if now - seen > _ABSENCE else now


def begin_dns_wait(session: Session, message: int, newest: int, now: datetime) -> None:
    """Begin a message's wait for DNS, unless it has begun. Those up to `newest` share it."""
    if not _dns_wait_began(session, message):
        memos.put(session, memos.DNS_FAULT, f"{now.isoformat()} {newest}")


def waits_for_dns(session: Session, message: int, now: datetime) -> bool:
    """Whether a message's wait for DNS has begun, and is not over."""
    since = _dns_wait_began(session, message)
    return since is not None and abs(now - since) < DNS_WAIT


def _dns_wait_began(session: Session, message: int) -> datetime | None:
    since, _, newest = memos.get(session, memos.DNS_FAULT).partition(" ")
    return datetime.fromisoformat(since) if since and message <= int(newest) else None
