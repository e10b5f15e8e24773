"""Players' addresses. They stay out of the journal, which may one day be disclosed."""

from collections.abc import Mapping, Sequence

from sqlmodel import Session, col, delete, update

from dealer.address import plain_address
from dealer.config import Config
from dealer.ledger.database import driver
from dealer.ledger.schema import Address, Letter
from dealer.providers import gmail_account
from rules.errors import Refusal
from rules.model.state import State

_ALL = "SELECT address, player FROM address ORDER BY place"


def of(session: Session, player: int) -> list[str]:
    """The player's addresses, primary first. Private letters go to the primary."""
    return [address for address, holder in _holders(session).items() if holder == player]


def owner(session: Session, state: State, address: str) -> int | None:
    """The current player who has this address, or another spelling of it, if any."""
    holders = _holders(session)
    player = holders.get(address)
    if player and player in state.roster:
        return player
    account = gmail_account(address)
    if not account:
        return None
    players = {
        holder
        for known, holder in holders.items()
        if gmail_account(known) == account and holder in state.roster
    }
    # An older ledger may have given two players one account. Each then has only eir own spelling.
    return players.pop() if len(players) == 1 else None


def assign(
    session: Session, config: Config, state: State, player: int, typed: Sequence[str]
) -> None:
    """Replace a player's addresses. Refuses any that is malformed or taken."""
    put_back(session, {player: checked(session, config, state, player, typed)})


def checked(
    session: Session, config: Config, state: State, player: int, typed: Sequence[str]
) -> list[str]:
    """The addresses as they would be stored for a player. Refuses any that e cannot have."""
    addresses = list(dict.fromkeys(map(plain, typed)))
    if not addresses:
        raise Refusal(f"{state.name(player)} needs at least one address.")
    for address in addresses:
        check_free(session, config, state, player, address)
    return addresses


def release(session: Session, player: int) -> None:
    """Free a player's addresses for others. E must be assigned new ones in the same transaction."""
    session.exec(delete(Address).where(col(Address.player) == player))
    session.info.pop(_ALL, None)  # what `_holders` has cached


def put_back(session: Session, by_player: Mapping[int, Sequence[str]]) -> None:
    """Replace players' addresses with ones that are known to be sound."""
    for player, addresses in by_player.items():
        former = (col(Address.player) == player) | col(Address.address).in_(addresses)
        session.exec(delete(Address).where(former))
        session.add_all(Address(address=a, player=player, place=n) for n, a in enumerate(addresses))
        # A letter that has not gone yet must not go to an address that was given up.
        unsent = (col(Letter.player) == player) & (col(Letter.status) != "sent")
        session.exec(update(Letter).where(unsent).values(recipient=addresses[0]))
    session.info.pop(_ALL, None)  # what `_holders` has cached


def check_free(
    session: Session, config: Config, state: State, player: int | None, address: str
) -> None:
    """Refuse an address that is malformed, the game's own, or another player's.

    `player` is the one who is to have it, or None for a newcomer.
    """
    plain(address)
    if address == config.game.address or (config.forum and address == config.forum.address):
        raise Refusal(f"{address} is the game's or the forum's address, so not a player's.")
    other = owner(session, state, address)
    if other and other != player:
        raise Refusal(f"{address} is {state.name(other)}'s address already.")


def mailbox_of(address: str) -> str:
    """The address in a form that its other spellings share, for counting letters to one reader."""
    user, _, domain = address.rpartition("@")
    account = gmail_account(address)
    return f"{account}@gmail.com" if account else f"{user.partition('+')[0]}@{domain}"


def plain(typed: str) -> str:
    """The address as it is stored. Refuses one that is malformed."""
    try:
        return plain_address(typed)
    except ValueError as error:
        raise Refusal(f"{error}.") from None


def _holders(session: Session) -> dict[str, int]:
    """Who has each address. It is read once in a session, since each message asks often."""
    if _ALL not in session.info:
        session.info[_ALL] = dict(driver(session).execute(_ALL))
    holders: dict[str, int] = session.info[_ALL]
    return holders
