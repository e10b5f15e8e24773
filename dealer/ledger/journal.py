"""Reads and appends to the journal of sealed entries, and keeps the secrets behind its deals."""

import secrets
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import bindparam, text
from sqlmodel import Session, col, insert, select

from dealer.ledger.database import execute
from dealer.ledger.schema import AudienceRow, InboxRow, JournalRow, Secret
from rules.engine import codec, game, seals, views
from rules.engine.seals import Link
from rules.errors import Refusal
from rules.model.action import Entry
from rules.model.state import State

_PAGE = 1000
_FROM = (
    select(JournalRow.number, JournalRow.body, JournalRow.seal)
    .where(JournalRow.number >= bindparam("first"))
    .order_by(col(JournalRow.number))
    .limit(_PAGE)
)
_APPEND = insert(JournalRow)
_MENTION = insert(AudienceRow)
_SECRET = select(Secret.secret).where(Secret.commitment == bindparam("commitment"))


class Head(NamedTuple):
    """The state after an entry, and that entry's seal."""

    state: State = State()
    seal: bytes = seals.BEFORE_FIRST


def catch_up(session: Session, head: Head) -> Head:
    """Fold the entries that come after `head`, and return the new head."""
    for entry, seal in sealed(session, head.state.entry + 1):
        head = Head(game.fold(head.state, entry), seal)
    return head


def head_at(session: Session, number: int) -> Head:
    """The state and the seal just after an entry. Refuses if there is no such entry."""
    head = Head()
    for entry, seal in sealed(session):
        head = Head(game.fold(head.state, entry), seal)
        if entry.number == number:
            return head
    raise Refusal(f"There is no entry {number}. The last is {head.state.entry}.")


def seal_of(session: Session, number: int) -> bytes | None:
    """The seal of an entry, if there is such an entry."""
    return session.exec(select(JournalRow.seal).where(JournalRow.number == number)).first()


def sealed(session: Session, first: int = 1) -> Iterator[tuple[Entry, bytes]]:
    """Each entry from number `first` on, with its seal. Refuses if one is missing or damaged."""
    # A page at a time, so that a caller who stops early leaves no statement open.
    while page := execute(session, _FROM, first=first).all():
        for row in page:
            if row.number != first:
                raise _damaged(first)
            yield _decoded(row.number, row.body), row.seal
            first += 1


def entries(session: Session, first: int = 1) -> Iterator[Entry]:
    """Each entry from number `first` on."""
    return (entry for entry, _ in sealed(session, first))


def told_to(session: Session, player: int, most: int) -> list[Entry]:
    """The last entries of which a player was told, oldest first."""
    latest = select(AudienceRow.entry).where(AudienceRow.player == player)
    latest = latest.order_by(col(AudienceRow.entry).desc()).limit(most)
    rows = (
        select(JournalRow)
        .where(col(JournalRow.number).in_(latest))
        .order_by(col(JournalRow.number))
    )
    return [_decoded(row.number, row.body) for row in session.exec(rows)]


def append(session: Session, head: Head, entry: Entry, mail: int | None) -> bytes:
    """Seal and store the entry that follows `head`. Returns its seal."""
    nonce, body = secrets.token_bytes(seals.NONCE_BYTES), codec.encode(entry)
    seal = seals.seal(head.seal, seals.leaf(nonce, body))
    execute(session, _APPEND, number=entry.number, nonce=nonce, body=body, seal=seal, mail=mail)
    if concerned := views.concerned(entry):
        execute(session, _MENTION, [{"player": each, "entry": entry.number} for each in concerned])
    return seal


def links(session: Session) -> list[Link]:
    """Every row as it is stored, neither decoded nor checked, for an audit."""
    rows = session.connection().execute(
        text(
            "SELECT number, CAST(nonce AS BLOB), CAST(body AS BLOB), CAST(seal AS BLOB) "
            "FROM journal ORDER BY number"
        )
    )
    return [Link(n, seals.leaf(nonce, body), seal, nonce, body) for n, nonce, body, seal in rows]


def highest_number(session: Session) -> int:
    """The highest entry number ever used, even if that entry has been deleted."""
    query = text("SELECT seq FROM sqlite_sequence WHERE name = 'journal'")
    return session.connection().scalar(query) or 0


def entries_by_mail(session: Session) -> dict[int, list[int]]:
    """The numbers of the entries that each message led to, by message number."""
    numbers: dict[int, list[int]] = {}
    for mail, number in session.exec(select(JournalRow.mail, JournalRow.number)):
        if mail:
            numbers.setdefault(mail, []).append(number)
    return numbers


def came_by_list(session: Session, number: int) -> bool:
    """Whether the forum has seen the message that caused this entry."""
    query = select(InboxRow.public).join(JournalRow).where(JournalRow.number == number)
    return bool(session.exec(query).first())


def keep_secret(session: Session, commitment: str, secret: bytes) -> None:
    """Store a secret under its commitment."""
    session.add(Secret(commitment=commitment, secret=secret))


def secret(session: Session, commitment: str) -> bytes:
    """The secret behind a commitment."""
    found: bytes | None = execute(session, _SECRET, commitment=commitment).scalar()
    if found is None:
        raise Refusal("A secret is missing from the ledger. The Minister should run an audit.")
    return found


def all_secrets(session: Session) -> dict[str, bytes]:
    """Every secret, by commitment."""
    return {row.commitment: row.secret for row in session.exec(select(Secret))}


def _decoded(number: int, body: bytes) -> Entry:
    try:
        return codec.decode(body)
    except codec.Undecodable:
        raise _damaged(number) from None


def _damaged(number: int) -> Refusal:
    return Refusal(f"The journal is damaged at entry {number}. Run `dealer audit`.")
