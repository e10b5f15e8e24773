"""The ledger's tables: the journal, which is the game, and the mail that goes in and out."""

from datetime import UTC, datetime
from enum import Enum, IntEnum
from typing import Any, Literal

from sqlalchemy import Dialect, Float, Index, String, TypeDecorator, text
from sqlmodel import Field, SQLModel

MessageStatus = Literal["waiting", "done", "aside", "dismissed"]
LetterStatus = Literal["queued", "sent", "failed", "bounced", "aside", "dismissed"]


class Outcome(Enum):
    """One thing that became of a message, in words for the Minister. `{}` stands for a detail.

    The ledger stores an outcome's name, so a name must not change. Its words may.
    """

    # Of each command that a player's message holds.
    ANSWERED = "answered"
    PASSED_OVER = "passed over"  # a question that was repeated, or came when the reply was full
    DONE = "done"
    NOTHING_TO_DO = "nothing to do"
    AWAITS_A_CODE = "awaits a code"
    AWAITS_A_CHOICE = "awaits a choice"
    CONFIRMED = "confirmed"
    DECLINED = "declined"
    ASKED_AGAIN = "asked again"
    REFUSED = "refused"
    UNREADABLE = "unreadable"
    NOT_RUN = "not run"
    SKIPPED = "skipped"

    # Of a player's message as a whole.
    NO_COMMAND = "no command"
    PAST_A_LIMIT = "past a limit"
    PASSED_ON = "passed to the Minister"
    NOBODY_TO_PASS_TO = "not passed on: there is no Minister"
    TOO_MANY_PASSED_ON = "not passed on: past the limit"
    AUTO_REPLY = "not answered: it may be from an auto-responder"
    AUTHOR_UNCLEAR = "each player who may have written it was asked"
    NEW_ADDRESS_CONFIRMED = "a new address, which was confirmed"
    NEW_ADDRESS_DECLINED = "a new address, which was declined"
    NEW_ADDRESS_REFUSED = "a new address, which was refused"

    # Of a stranger's message.
    STRANGER_TOLD = "from a stranger, who was told so"
    STRANGER_NOT_TOLD = "from a stranger, who was not told so"
    STRANGER_HELPED = "from a stranger, who asked for help"
    JOIN_AWAITS_A_CODE = "a request to join, which awaits a code"
    JOIN_PUT_TO_MINISTER = "a request to join, which was put to the Minister"
    JOIN_REFUSED = "a request to join, which was refused"
    JOIN_WITHDRAWN = "from a stranger, who does not want to join"
    JOIN_REPEATED = "an unproven request to join, from an address that has been written to once"
    JOIN_PAST_LIMIT = "an unproven request to join, past the day's limit"
    JOIN_BAD_ADDRESS = "a request to join from an address that cannot be a player's"

    # Of a message that asks for nothing new.
    TALK = "nothing to run"
    NOT_READ = "not read: {}"
    NOT_OURS = "not the game's mail"
    COPY = "a copy of message {}"
    BOUNCE = "the bounce of letter {}"
    OUR_POST = "the list's copy of letter {}"

    # Of a message that is set aside.
    DIGEST = "a digest, which is never run; have the list send the Dealer single posts"
    UNREAD_MOVE = "it seems to hold a move, but {}"
    BEFORE_RESTORE = "it came before the restore, and may have been run then"
    FAULT = "{}"

    # Added afterwards.
    LATER_CONFIRMED = "later confirmed"
    PRUNED = "pruned"


class Timestamp(TypeDecorator[datetime]):
    """Stores a time as seconds since 1970, because SQLite forgets time zones."""

    impl = Float
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> float | None:
        return value.timestamp() if value else None

    def process_result_value(self, value: float | None, dialect: Dialect) -> datetime | None:
        return None if value is None else datetime.fromtimestamp(value, UTC)


class OutcomeNames(TypeDecorator[tuple[Outcome, ...]]):
    """Stores outcomes as their names, with spaces between."""

    impl = String
    cache_ok = True

    def process_bind_param(self, value: tuple[Outcome, ...] | None, dialect: Dialect) -> str:
        return " ".join(outcome.name for outcome in value or ())

    def process_result_value(self, value: str | None, dialect: Dialect) -> tuple[Outcome, ...]:
        return tuple(Outcome[name] for name in (value or "").split())


def _sparse(name: str, column: str, where: str) -> Index:
    """An index of only the few rows that are ever looked for, so that it stays small."""
    return Index(name, column, sqlite_where=text(where))


def _row_id() -> Any:
    return Field(default=None, primary_key=True)


class _Table(SQLModel):
    # A row is never validated, so pydantic need neither prepare for that nor see each assignment.
    model_config = {"defer_build": True}
    __setattr__ = object.__setattr__  # type: ignore[assignment]


class JournalRow(_Table, table=True):
    """One entry of the journal, encoded and sealed."""

    __tablename__ = "journal"
    # SQLite then remembers the highest number, which lets an audit notice a deleted tail.
    __table_args__ = ({"sqlite_autoincrement": True},)

    number: int = Field(primary_key=True)
    nonce: bytes
    body: bytes
    seal: bytes
    mail: int | None = Field(default=None, foreign_key="mail.id")


class AudienceRow(_Table, table=True):
    """An index of who was told of each entry, or paid by it."""

    __tablename__ = "mention"
    __table_args__ = ({"sqlite_with_rowid": False},)

    player: int = Field(primary_key=True)
    entry: int = Field(primary_key=True)


class Secret(_Table, table=True):
    """A secret from which cards are drawn. The journal holds only its commitment."""

    commitment: str = Field(primary_key=True)
    secret: bytes


class Address(_Table, table=True):
    """One mail address of a player."""

    address: str = Field(primary_key=True)
    player: int = Field(index=True)
    place: int  # secrets go to place 0


class InboxRow(_Table, table=True):
    """A message that came in, and what was made of it."""

    __tablename__ = "mail"
    __table_args__ = (
        _sparse("waiting", "id", "status = 'waiting'"),
        _sparse("not_done", "status", "status != 'done'"),
        _sparse("chased", "chase_at", "chase_at NOT NULL"),
        _sparse("held", "held_until", "held_until NOT NULL"),
        _sparse("passed_over", "status", "place NOT NULL"),
    )

    id: int = _row_id()
    arrived: datetime = Field(sa_type=Timestamp)
    source: str
    via_our_server: bool  # its Authentication-Results came from our own server
    digest: bytes = Field(index=True)
    fault: str | None = None  # why not all of it could be had
    status: MessageStatus = Field(sa_type=String)
    outcomes: tuple[Outcome, ...] = Field(default=(), sa_type=OutcomeNames)
    kind: str = ""
    public: bool = False  # it, or a later copy of it, came through the list
    author: str = ""
    player: int | None = Field(default=None, index=True)
    subject: str = ""
    identity: bytes | None = Field(default=None, index=True)
    commands: str = ""
    proven: bool = False
    proof: str = ""
    idle: bool = False  # an auto-responder could have written it
    # Trade statements that wait for the list's copy: a line each, of the entry before and the text.
    statements: str = ""
    chase_at: datetime | None = Field(default=None, sa_type=Timestamp)
    raw: bytes
    gist: str | None = None  # what it asked for, as data; None if it was read in format 1
    place: str | None = None  # where it lies in the mailbox, as JSON, until it can be fetched
    # Until when reports list it as a post whose moves need a "yes".
    held_until: datetime | None = Field(default=None, sa_type=Timestamp)
    held_moves: str | None = None  # the number of the entry before it, and then those moves as data
    # The number or the reason that one of its outcomes speaks of.
    detail: str = Field(default="", sa_column_kwargs={"server_default": ""})

    @property
    def outcome(self) -> str:
        """What became of it, as in "a copy of message 7, confirmed"."""
        return ", ".join(outcome.value.format(self.detail) for outcome in self.outcomes)

    def mark(self, status: MessageStatus, *outcomes: Outcome, detail: object = "") -> None:
        """Record what has become of it."""
        self.status, self.outcomes, self.detail = status, outcomes, str(detail)


class Priority(IntEnum):
    """Which letters go when the daily budget is short. The highest go first."""

    ORDINARY = 0
    CODE = 1
    TURN_OR_REPORT = 2


class Letter(_Table, table=True):
    """A letter that the Dealer has written, and what became of it."""

    __table_args__ = (
        _sparse("queued", "due", "status = 'queued'"),
        _sparse("not_sent", "status", "status != 'sent'"),
        _sparse("answers", "mail", "mail NOT NULL"),
        Index("budgeted", "recipient", "budget", "due", sqlite_where=text("budget NOT NULL")),
        _sparse("sent", "sent_at", "sent_at NOT NULL"),
    )

    id: int = _row_id()
    message_id: str = Field(index=True)
    written: datetime = Field(sa_type=Timestamp)
    due: datetime = Field(sa_type=Timestamp)
    status: LetterStatus = Field(default="queued", sa_type=String)
    attempts: int = 0
    error: str = ""
    recipient: str
    player: int | None = None
    mail: int | None = Field(default=None, foreign_key="mail.id")
    budget: str | None = None
    occasion: str | None = None
    thread: str = ""
    subject: str
    text: str
    html: str | None = None
    priority: int = Field(default=Priority.ORDINARY, sa_column_kwargs={"server_default": "0"})
    sent_at: datetime | None = Field(default=None, sa_type=Timestamp)
    came_back: datetime | None = Field(default=None, sa_type=Timestamp)  # from the list


class Code(_Table, table=True):
    """A code mailed to a player. It confirms held commands, or proves a reply on a turn."""

    code: str = Field(primary_key=True)
    player: int
    expires: datetime = Field(sa_type=Timestamp)
    void: str | None = None  # why
    used: bool = False
    after_entry: int
    mail: int | None = Field(default=None, foreign_key="mail.id", index=True)
    commands: str = ""
    occasion: str | None = Field(default=None, index=True)
    understood: str | None = None  # the commands, as data; None if it was issued in format 1
    # It stands for what the player may have meant, so only eir answer can redeem it.
    doubted: bool | None = None


class Request(_Table, table=True):
    """A request to join from an address, or a player's request to add one."""

    id: int = _row_id()
    made: datetime = Field(sa_type=Timestamp)
    mail: int | None = None
    address: str
    mailbox: str  # the address, less what does not change who reads it
    status: str  # asked (for a code), put (to the Minister) or closed
    code: str | None = None  # sent to the address, unless its mail was proven
    name: str = ""  # under which to join
    player: int | None = None  # whose address it is to be
    replaces: bool = False  # it is to take the place of eir first address


class SpentSignature(_Table, table=True):
    """A DKIM signature that has been accepted, and will not be again."""

    __tablename__ = "signature"

    digest: str = Field(primary_key=True)


class Memo(_Table, table=True):
    """A small named value."""

    key: str = Field(primary_key=True)
    value: str


APPEND_ONLY = [
    f"CREATE TRIGGER no_{verb} BEFORE {verb} ON journal "
    "BEGIN SELECT RAISE(ABORT, 'the journal is only ever appended to'); END"
    for verb in ("update", "delete")
]
