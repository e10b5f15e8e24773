"""Requests about an address that is not yet a player's: to join from it, or to add it."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, col, func, select

from dealer.ledger import addresses, codes
from dealer.ledger.schema import Request

_DAY = timedelta(days=1)
_MOST_CODES_READ = 100


def add(
    session: Session, address: str, status: str, mail: int | None, now: datetime, name: str = ""
) -> Request:
    """Record a request about an address, which this message has made."""
    mailbox = addresses.mailbox_of(address)
    request = Request(
        address=address, mailbox=mailbox, name=name, status=status, mail=mail, made=now
    )
    session.add(request)
    return request


def found_in(session: Session, text: str) -> Request | None:
    """The latest request whose code a text bears, if any."""
    words = [word.upper() for word in codes.PATTERN.findall(text)[:_MOST_CODES_READ]]
    query = select(Request).where(col(Request.code).in_(words)).order_by(col(Request.id).desc())
    return session.exec(query).first() if words else None


def to_join_from(session: Session, address: str) -> Sequence[Request]:
    """Every request to join from this address, or from another spelling of it."""
    query = select(Request).where(Request.mailbox == addresses.mailbox_of(address))
    return session.exec(query.where(col(Request.player).is_(None))).all()


def made_in(session: Session, mail: int | None, status: str = "put") -> Request | None:
    """This message's request, if it has been put to the Minister or has some other status."""
    query = select(Request).where(Request.mail == mail, Request.status == status)
    return session.exec(query).first()


def count_to_join(session: Session, now: datetime, *, proven: bool) -> int:
    """How many proven, or unproven, requests to join the past day has had."""
    is_unproven = col(Request.code).is_not(None)  # Only an unproven request is sent a code.
    wanted = ~is_unproven if proven else is_unproven
    query = select(func.count()).where(wanted, col(Request.player).is_(None))
    return session.exec(query.where(Request.made > now - _DAY)).one()


def count_by(session: Session, player: int, now: datetime) -> int:
    """How many new addresses a player has asked for in the past day."""
    query = select(func.count()).where(Request.player == player, Request.made > now - _DAY)
    return session.exec(query).one()


def drop_those_of(session: Session, player: int) -> None:
    """Close a player's requests that still wait for an answer."""
    query = select(Request).where(Request.player == player, Request.status == "asked")
    for request in session.exec(query):
        request.status = "closed"
