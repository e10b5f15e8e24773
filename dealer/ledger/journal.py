"""The journal: sealed entries, the one truth about the game, and the secrets beside it."""

import secrets
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import bindparam, text
from sqlmodel import Session, col, select

from dealer.ledger.prepared import Prepared
from dealer.ledger.schema import AudienceRow, JournalRow, Secret
from rules.engine import codec, game, seals, views
from rules.engine.seals import Link
from rules.errors import Refusal
from rules.model.action import Entry
from rules.model.state import State

_PAGE = 1000
_FROM = Prepared(
    select(JournalRow.number, JournalRow.body, JournalRow.seal)
    .where(JournalRow.number >= bindparam("first", 1))
    .order_by(col(JournalRow.number))
    .limit(_PAGE)
)
_APPEND = Prepared.insert(JournalRow)
_MENTION = Prepared.insert(AudienceRow)
_SECRET = Prepared(select(Secret.secret).where(Secret.commitment == bindparam("commitment", "")))


class Head(NamedTuple):
    """The state after an entry, and that entry's seal."""

    state: State = State()
    seal: bytes = seals.BEFORE_FIRST


def catch_up(session: Session, head: Head) -> Head:
    state, seal = head
    for entry, seal in sealed(session, state.entry + 1):  # noqa: B007 - the last seal is kept
        state = game.fold(state, entry)
    return Head(state, seal)


def sealed(session: Session, first: int = 1) -> Iterator[tuple[Entry, bytes]]:
    # A page at a time, so that a caller who stops early leaves no statement open.
    while page := _FROM.run(session, first=first).fetchall():
        for number, body, seal in page:
            if number != first:
                raise _damaged(first)
            yield _decoded(number, body), seal
            first += 1


def entries(session: Session, first: int = 1) -> Iterator[Entry]:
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
    nonce, body = secrets.token_bytes(seals.NONCE_BYTES), codec.encode(entry)
    seal = seals.seal(head.seal, seals.leaf(nonce, body))
    _APPEND.run(session, number=entry.number, nonce=nonce, body=body, seal=seal, mail=mail)
    for player in views.concerned(entry):
        _MENTION.run(session, player=player, entry=entry.number)
    return seal


def links(session: Session) -> list[Link]:
    """The chain as it is stored, believing nothing about it."""
    rows = session.connection().execute(
        text(
            "SELECT number, CAST(nonce AS BLOB), CAST(body AS BLOB), CAST(seal AS BLOB) "
            "FROM journal ORDER BY number"
        )
    )
    return [Link(n, seals.leaf(nonce, body), seal, nonce, body) for n, nonce, body, seal in rows]


def highest_number(session: Session) -> int:
    """The highest that an entry has ever had."""
    query = text("SELECT seq FROM sqlite_sequence WHERE name = 'journal'")
    return session.connection().scalar(query) or 0


def entries_by_mail(session: Session) -> dict[int, list[int]]:
    """The entries that each message brought about."""
    numbers: dict[int, list[int]] = {}
    for mail, number in session.exec(select(JournalRow.mail, JournalRow.number)):
        if mail:
            numbers.setdefault(mail, []).append(number)
    return numbers


def keep_secret(session: Session, commitment: str, secret: bytes) -> None:
    session.add(Secret(commitment=commitment, secret=secret))


def secret(session: Session, commitment: str) -> bytes:
    if not (row := _SECRET.first(session, commitment=commitment)):
        raise Refusal("A secret is missing from the ledger. The Minister should run an audit.")
    return bytes(row.secret)


def all_secrets(session: Session) -> dict[str, bytes]:
    return {row.commitment: row.secret for row in session.exec(select(Secret))}


def _decoded(number: int, body: bytes) -> Entry:
    try:
        return codec.decode(body)
    except codec.Undecodable:
        raise _damaged(number) from None


def _damaged(number: int) -> Refusal:
    return Refusal(f"The journal is damaged at entry {number}. Run `dealer audit`.")
