"""Reads and appends to the journal of sealed entries, and keeps the secrets behind its deals."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, Self

from sqlmodel import Session, select

from dealer.errors import Damaged
from dealer.ledger.database import driver, scalar
from dealer.ledger.schema import InboxRow, JournalRow, Secret
from rules.engine import codec, game, seals, views
from rules.engine.seals import Link
from rules.errors import Refusal
from rules.model import chance
from rules.model.action import Entry
from rules.model.state import Event, State
from rules.office.term import Appointed

# SQLite lets any column hold any type, and damage may change one.
_ROWS = """
    SELECT this.number, CAST(this.nonce AS BLOB), CAST(this.body AS BLOB), CAST(this.seal AS BLOB),
        CAST(last.seal AS BLOB)
    FROM journal AS this LEFT JOIN journal AS last ON last.number = this.number - 1
"""
_CONCERNING = """
    JOIN mention ON entry = this.number WHERE player = ? AND entry < ? ORDER BY entry DESC LIMIT 100
"""
_APPEND = "INSERT INTO journal (number, nonce, body, seal, mail) VALUES (?, ?, ?, ?, ?)"


class Head(NamedTuple):
    """The state after an entry, and that entry's seal."""

    state: State = State()
    seal: bytes = seals.BEFORE_FIRST


def heads(session: Session) -> Iterator[tuple[Entry, Head]]:
    """Each entry, with the state and the seal just after it."""
    state = State()
    for entry, seal in sealed(session):
        state = game.fold(state, entry)
        yield entry, Head(state, seal)


def head_at(session: Session, number: int | None, nweek: int | None = None) -> Head:
    """The head just after an entry, or after the last of an nweek. Refuses if there is none."""
    if number is not None and nweek is not None:
        raise Refusal("Give an entry or an nweek, and not both.")
    found, head = None, Head()
    for entry, head in heads(session):
        if entry.number == number:
            return head
        found = head if head.state.nweek == nweek else found
    if number is not None:
        raise Refusal(f"There is no entry {number}. The last is {head.state.entry}.")
    if not found:
        raise Refusal(f"The record has no nweek {nweek}. This is nweek {head.state.nweek}.")
    return found


def seal_of(session: Session, number: int) -> bytes | None:
    """The seal of an entry, if there is such an entry."""
    return next((row.seal for row in _select(session, "WHERE this.number = ?", number)), None)


def sealed(session: Session, first: int = 1) -> Iterator[tuple[Entry, bytes]]:
    """Each entry from number `first` on, with its seal. Refuses if one is missing or damaged."""
    return ((row.checked().entry(), row.seal) for row in _rows(session, first))


def check_whole(session: Session) -> None:
    """Refuse unless every entry and every secret is there, and is as it was written."""
    last = max((row.checked().number for row in _rows(session, 1)), default=0)
    if not last or highest_number(session) > last:
        raise _damaged(last + 1)
    for commitment in session.exec(select(Secret.commitment)).all():
        secret(session, commitment)


def entries(session: Session, first: int = 1) -> Iterator[Entry]:
    """Each entry from number `first` on."""
    return (entry for entry, _ in sealed(session, first))


def events_since(session: Session, number: int) -> list[Event]:
    """The events after a recent entry. Each is decoded once in a session, however many ask."""
    known: list[Entry] = session.info.setdefault(JournalRow, [])
    if known and known[0].number <= number + 1:
        known += entries(session, known[-1].number + 1)
    else:
        known[:] = entries(session, number + 1)
    return [event for each in known if each.number > number for event in each.events]


def entry(session: Session, number: int) -> Entry:
    """One entry. Refuses if it is missing or damaged."""
    if not (rows := _select(session, "WHERE this.number = ?", number)):
        raise _damaged(number)
    return rows[0].checked().entry()


def concerning(session: Session, player: int) -> Iterator[Entry]:
    """The entries that a player was told of or paid by, newest first."""
    before = highest_number(session) + 1
    while page := _select(session, _CONCERNING, player, before):
        yield from (row.checked().entry() for row in page)
        before = page[-1].number


def last_appointed(session: Session) -> int | None:
    """The player who was last made the Dealer. It can be found in a journal that is damaged."""
    last = "WHERE instr(this.body, ?) ORDER BY this.number DESC LIMIT 1"
    with suppress(Damaged):
        for row in _select(session, last, b'"ministry.appointed/'):
            return next(it.dealer for it in row.entry().events if isinstance(it, Appointed))
    return None


def append(session: Session, head: Head, entry: Entry, mail: int | None) -> bytes:
    """Seal and store the entry that follows `head`. Returns its seal."""
    nonce, body = secrets.token_bytes(seals.NONCE_BYTES), codec.encode(entry)
    seal = seals.seal(head.seal, seals.leaf(nonce, body))
    mentions = [(player, entry.number) for player in views.concerned(entry)]
    driver(session).execute(_APPEND, (entry.number, nonce, body, seal, mail))
    driver(session).executemany("INSERT INTO mention (player, entry) VALUES (?, ?)", mentions)
    return seal


def links(session: Session) -> list[Link]:
    """Every row as it is stored, neither decoded nor checked, for an audit."""
    rows = _select(session, "ORDER BY this.number")
    return [Link(n, seals.leaf(nonce, body), seal, nonce, body) for n, nonce, body, seal, _ in rows]


def highest_number(session: Session) -> int:
    """The highest entry number ever used, even if that entry has been deleted."""
    return scalar(session, "SELECT seq FROM sqlite_sequence WHERE name = 'journal'") or 0


def entries_by_mail(session: Session) -> dict[int, list[int]]:
    """The numbers of the entries that each message led to, by message number."""
    numbers: dict[int, list[int]] = {}
    for mail, number in session.exec(select(JournalRow.mail, JournalRow.number)):
        if mail:
            numbers.setdefault(mail, []).append(number)
    return numbers


def proofs(session: Session) -> dict[int, tuple[int, str]]:
    """The number of the message behind each entry, and what proved its sender, by entry."""
    query = select(JournalRow.number, InboxRow.id, InboxRow.proof).join(InboxRow)
    return {entry: (mail, proof) for entry, mail, proof in session.exec(query)}


def came_by_list(session: Session, number: int) -> bool:
    """Whether the forum has seen the message that caused this entry."""
    query = select(InboxRow.public).join(JournalRow).where(JournalRow.number == number)
    return bool(session.exec(query).first())


def keep_secret(session: Session, commitment: str, secret: bytes) -> None:
    """Store a secret under its commitment."""
    session.add(Secret(commitment=commitment, secret=secret))


def secret(session: Session, commitment: str) -> bytes:
    """The secret behind a commitment."""
    found = scalar(session, "SELECT secret FROM secret WHERE commitment = ?", commitment)
    if not isinstance(found, bytes) or chance.commitment(found) != commitment:
        raise Damaged("A secret in the ledger is missing or damaged.")
    return found


def all_secrets(session: Session) -> dict[str, bytes]:
    """Every secret, by commitment."""
    return {row.commitment: row.secret for row in session.exec(select(Secret))}


class _Row(NamedTuple):
    """An entry as it is stored, with the seal of the one before it."""

    number: int
    nonce: bytes
    body: bytes
    seal: bytes
    previous: bytes | None

    def checked(self) -> Self:
        leaf = seals.leaf(self.nonce, self.body)
        if self.seal != seals.seal(self.previous or seals.BEFORE_FIRST, leaf):
            raise _damaged(self.number)
        return self

    def entry(self) -> Entry:
        try:
            return codec.decode(self.body)
        except codec.Undecodable:
            raise _damaged(self.number) from None


def _select(session: Session, clauses: str, *values: object) -> list[_Row]:
    return [*map(_Row._make, driver(session).execute(_ROWS + clauses, values))]


def _rows(session: Session, first: int) -> Iterator[_Row]:
    # A page at a time, so that a caller who stops early leaves no statement open.
    while page := _select(session, "WHERE this.number >= ? ORDER BY this.number LIMIT 1000", first):
        for row in page:
            if row.number != first:
                raise _damaged(first)
            yield row
            first += 1


def _damaged(number: int) -> Damaged:
    return Damaged(f"The journal is damaged at entry {number}.")
