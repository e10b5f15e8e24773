"""Players' addresses. They stay out of the journal, which may one day be disclosed."""

from collections.abc import Sequence

from sqlalchemy import bindparam
from sqlmodel import Session, col, delete, select, update

from dealer.config import Config, plain_address
from dealer.ledger.database import execute
from dealer.ledger.schema import Address, Letter
from rules.errors import Refusal
from rules.model.state import State

_OF = select(Address.address).where(Address.player == bindparam("who")).order_by(col(Address.place))
_OWNER = select(Address.player).where(Address.address == bindparam("address"))


def of(session: Session, player: int) -> list[str]:
    """The player's addresses, primary first. Private letters go to the primary."""
    return [address for (address,) in execute(session, _OF, who=player).all()]


def owner(session: Session, state: State, address: str) -> int | None:
    """The current player who has this address, if any."""
    player: int | None = execute(session, _OWNER, address=address).scalar()
    return player if player and player in state.roster else None


def assign(
    session: Session, config: Config, state: State, player: int, typed: Sequence[str]
) -> None:
    """Replace a player's addresses. Refuses any that is malformed or taken."""
    try:
        addresses = list(dict.fromkeys(map(plain_address, typed)))
    except ValueError as error:
        raise Refusal(f"{error}.") from None
    if not addresses:
        raise Refusal(f"{state.name(player)} needs at least one address.")
    for address in addresses:
        if address == config.game.address or (config.forum and address == config.forum.address):
            raise Refusal(f"{address} is the game's or the forum's address, so not a player's.")
        other = owner(session, state, address)
        if other and other != player:
            raise Refusal(f"{address} is {state.name(other)}'s address already.")
    former = (col(Address.player) == player) | col(Address.address).in_(addresses)
    session.exec(delete(Address).where(former))
    session.add_all(Address(address=a, player=player, place=n) for n, a in enumerate(addresses))
    # A letter that has not gone yet must not go to an address that was given up.
    unsent = (col(Letter.player) == player) & (col(Letter.status) != "sent")
    session.exec(update(Letter).where(unsent).values(recipient=addresses[0]))
