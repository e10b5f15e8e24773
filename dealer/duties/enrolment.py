"""Changing the roster, which takes both the journal and the table of addresses."""

from collections.abc import Sequence

from dealer.language import names
from dealer.language.command import Answer, OpenTransaction
from dealer.ledger import addresses, codes
from rules.engine import game
from rules.model.state import State
from rules.office import dealing, deputy, roster, term


def may_admit(state: State) -> list[int]:
    """The players who may admit another: the Minister, and then any deputy."""
    return [player for player in (state.dealer, deputy.deputy_of(state)) if player]


def admit(
    transaction: OpenTransaction,
    name: str,
    typed: Sequence[str],
    *,
    nicknames: Sequence[str] = (),
    points: int = 0,
) -> int:
    """Add a player, with what the rules give a newcomer. Returns eir number, or changes nothing."""
    join = roster.Join(name, tuple(nicknames), points)
    _, after = transaction.decide(join, "minister")
    number = len(after.players)
    names.check_unmistakable(transaction.state, after)
    addresses.assign(transaction.session, transaction.config, after, number, typed)
    transaction.act(join)
    transaction.act(dealing.Welcome(number))
    return number


def readdress(transaction: OpenTransaction, player: int, typed: Sequence[str]) -> None:
    """Replace a player's addresses. Codes that went to a first address now given up are void."""
    session = transaction.session
    before = addresses.of(session, player)
    addresses.assign(session, transaction.config, transaction.state, player, typed)
    if addresses.of(session, player)[0] != before[0]:
        codes.void_all(session, "it was sent to an address that is no longer yours", player)


def remove(transaction: OpenTransaction, player: int) -> None:
    """Take a player out of every game, and off the roster."""
    for action in list(game.parting(transaction.state, player)):
        transaction.act(action, "daemon")
    transaction.act(roster.Leave(player))


def appoint(transaction: OpenTransaction, player: int, salt_from: str | None = None) -> None:
    """End any running term, begin this player's, and tell em how the office is run by mail."""
    if transaction.state.term:
        transaction.act(term.Vacate())
    transaction.act(term.Appoint(player, transaction.commit_to_secret(), salt_from))
    transaction.write(player, Answer("ministry.in_office"))
