"""Small named values in the ledger, such as when it was made."""

from datetime import datetime, timedelta

from dealer.ledger.database import Ledger, Session, scalar
from dealer.ledger.schema import Memo

FOUNDED = "founded"
RESTORED = "restored"
LOSSES = "lost in the restore"
LAST_REPORT = "last report"
IMAP_FAULT = "imap fault"
IMAP_WARNING = "imap warning"  # of something that holds up no mail
ONLY_SAVED = "only saved"  # the last letter that went to the Maildir before any mail had come
MAILBOX_LOST = "mailbox lost"  # when the present imap fault was first seen
SMTP_FAULT = "smtp fault"
BEACON_FAULT = "beacon fault"
DNS_WAITS = "dns waits"  # when the last wait for each domain began, and for which message
POST_DOUBTED = "post disbelieved"  # when, the number of the message, and why
POSTPONED = "postponed drafts"
HANDED_OVER = "handed over"  # the last entry before the game left this host
TAKEN_OVER = "taken over"  # the last entry before it came here
ALERTS = "troubles told"
DAMAGE_TOLD = "damage told"
UNVOUCHED = "unvouched"  # set by a restore that could not read the ledger that it replaced
TIME_SEEN = "time seen"  # the clock's last reading that was trusted
LEAPT = "clock leapt"  # from when and to when, as the daemon saw it happen
ABSENT_FROM = "absent from"  # when the Dealer's last long stop or sleep began
CAUGHT_UP_BY = "caught up by"  # when a mail server will have tried again what came in that time


def requests_of(player: int, other: int) -> str:
    """The key of the times at which a player's requests were last put to another."""
    return f"requests of {player} to {other}"


def signatures_of(player: int) -> str:
    """The key of the hashes of those signatures above which a player has confirmed a move."""
    return f"signatures of {player}"


def report_of(nweek: int) -> str:
    """The key under which an nweek's last report is kept."""
    return f"report of nweek {nweek}"


def words_of_claim(entry: int) -> str:
    """The key under which the words of a private claim of error are kept for the Minister."""
    return f"claim {entry}"


def checks_of(player: int) -> str:
    """The key under which the times of a player's latest `check proposal`s are kept."""
    return f"checks of {player}"


def is_first_advice(session: Session, player: int, topic: str) -> bool:
    """Whether a player has yet to be advised on a topic. From now on e has been."""
    key = f"advice to {player} on {topic}"
    is_first = not get(session, key)
    put(session, key, "given")
    return is_first


def get(session: Session, key: str) -> str:
    """A memo's value, or the empty string. It is read once in a session."""
    known: dict[str, str] = session.info.setdefault(Memo, {})
    if key not in known:
        known[key] = scalar(session, "SELECT value FROM memo WHERE key = ?", key) or ""
    return known[key]


def moment(session: Session, key: str) -> datetime | None:
    """A memo's value as a time, if it is set."""
    value = get(session, key)
    return datetime.fromisoformat(value) if value else None


def put(session: Session, key: str, value: object) -> None:
    """Set a memo."""
    session.merge(Memo(key=key, value=str(value)))
    session.info.setdefault(Memo, {})[key] = str(value)


def within_a_day(session: Session, key: str, now: datetime) -> list[datetime]:
    """The times in a memo that count toward a daily limit. The clock may have slipped back."""
    times = map(datetime.fromisoformat, get(session, key).split())
    return [time for time in times if abs(now - time) < timedelta(days=1)]


def add_time(session: Session, key: str, now: datetime) -> None:
    """Add this time to a memo, and drop those that no longer count."""
    times = (*within_a_day(session, key, now), now)
    put(session, key, " ".join(time.isoformat() for time in times))


def note(ledger: Ledger, key: str, value: str) -> None:
    """Set a memo in a transaction of its own. It takes the write lock only if the value differs."""
    with ledger.read_only() as session:
        if get(session, key) == value:
            return
    with ledger.writing() as session:
        put(session, key, value)
