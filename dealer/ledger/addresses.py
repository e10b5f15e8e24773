"""Players' addresses. They stay out of the journal, which may one day be disclosed."""

from collections.abc import Sequence

from sqlalchemy import bindparam
from sqlmodel import Session, col, delete, select, update

from dealer.config import Config, plain_address
from dealer.ledger.prepared import Prepared
from dealer.ledger.schema import Address, Letter
from rules.errors import Refusal
from rules.model.state import State

_OF = Prepared(
    select(Address.address)
    .where(Address.player == bindparam("who", 0))
    .order_by(col(Address.place))
)
_OWNER = Prepared(select(Address.player).where(Address.address == bindparam("address", "")))


def of(session: Session, player: int) -> list[str]:
    """Secrets go to the first."""
    return [address for (address,) in _OF.run(session, who=player)]


def owner(session: Session, state: State, address: str) -> int | None:
    row = _OWNER.first(session, address=address)
    return row.player if row and row.player in state.roster else None


def assign(
    session: Session, config: Config, state: State, player: int, typed: Sequence[str]
) -> None:
    try:
        addresses = list(dict.fromkeys(map(plain_address, typed)))
    except ValueError as error:
        raise Refusal(f"{error}.") from None
    if not addresses:
        raise Refusal(f"{state.name(player)} needs at least one address.")
    for address in addresses:
        if address in (config.game.address, config.forum and config.forum.address):
            raise Refusal(f"{address} is the game's or the forum's address, so not a player's.")
        if (other := owner(session, state, address)) not in (None, player):
            raise Refusal(f"{address} is {state.name(other or player)}'s address already.")
    former = (col(Address.player) == player) | col(Address.address).in_(addresses)
    session.exec(delete(Address).where(former))
    session.add_all(Address(address=a, player=player, place=n) for n, a in enumerate(addresses))
    # A letter that has not gone yet must not go to an address that was given up.
    unsent = (col(Letter.player) == player) & (col(Letter.status) != "sent")
    session.exec(update(Letter).where(unsent).values(recipient=addresses[0]))
