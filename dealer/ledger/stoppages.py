"""What can stop a game: a handover, a restore, a leap of the clock, a fault in DNS."""

from datetime import datetime, timedelta

import msgspec
from sqlmodel import Session

from dealer.ledger import memos

LEAP = timedelta(days=30)
DNS_WAIT = timedelta(minutes=30)
HANDED_OVER = (
    "The game was handed over to a new host, so nothing more is done here. "
    "The forum is told its new address."
)
_DNS_REST = timedelta(days=1)  # A domain that has been waited for holds nothing up for so long.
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


def is_stopped(session: Session) -> bool:
    """Whether the Dealer may do nothing unasked, after a handover or a restore."""
    return is_handed_over(session) or is_unvouched(session)


def leapt_from(session: Session, now: datetime) -> datetime | None:
    """The last time that was trusted, if the clock was seen to leap, or is over 30 days from it."""
    if leap := memos.get(session, memos.LEAPT):
        was, became = map(datetime.fromisoformat, leap.split())
        if abs(now - became) < abs(now - was):
            return was
    seen = memos.moment(session, memos.TIME_SEEN)
    return seen if seen and abs(now - seen) > LEAP else None


def note_leap(session: Session, was: datetime, now: datetime) -> None:
    """Record that the clock has been set. If that puts an earlier leap right, forget that one."""
    if not memos.get(session, memos.LEAPT):
        memos.put(session, memos.LEAPT, f"{was.isoformat()} {now.isoformat()}")
    elif not leapt_from(session, now):
        memos.put(session, memos.LEAPT, "")


def is_time_to_note(session: Session, now: datetime) -> bool:
    """Whether the clock has moved on since it was written down, and has not leapt."""
    seen = memos.moment(session, memos.TIME_SEEN)
    return not seen or (abs(now - seen) > _HEARTBEAT and not leapt_from(session, now))


def note_time(session: Session, now: datetime) -> None:
    """Write the time down, and any absence that has just ended. A leap is not written down."""
    if not is_time_to_note(session, now):
        return
    seen = memos.moment(session, memos.TIME_SEEN)
    if seen and now - seen > _ABSENCE:
        memos.put(session, memos.ABSENT_FROM, heard_until(session, seen))
        memos.put(session, memos.CAUGHT_UP_BY, now + min(now - seen, _LONGEST_RETRY))
    if memos.get(session, memos.LEAPT):  # It was put right while the daemon was stopped.
        memos.put(session, memos.LEAPT, "")
    memos.put(session, memos.TIME_SEEN, now)


def trust_clock(session: Session, now: datetime) -> None:
    """Take the present time as right, however far it has leapt."""
    memos.put(session, memos.TIME_SEEN, now)
    memos.put(session, memos.CAUGHT_UP_BY, "")
    memos.put(session, memos.LEAPT, "")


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


def wait_for_dns(session: Session, domains: set[str], message: int, now: datetime) -> bool:
    """Whether a message waits for these domains' keys. Each is waited for only once a day."""
    waits = dns_waits(session, now)
    if new := domains - waits.keys():
        waits |= dict.fromkeys(new, (now, message))
        memos.put(session, memos.DNS_WAITS, msgspec.json.encode(waits).decode())
    return any(abs(now - waits[each][0]) < DNS_WAIT for each in domains)


def dns_waits(session: Session, now: datetime) -> dict[str, tuple[datetime, int]]:
    """Each domain for which DNS lately failed, with when its wait began, and for which message."""
    stored = memos.get(session, memos.DNS_WAITS) or "{}"
    waits = msgspec.json.decode(stored, type=dict[str, tuple[datetime, int]])
    return {domain: wait for domain, wait in waits.items() if abs(now - wait[0]) < _DNS_REST}
