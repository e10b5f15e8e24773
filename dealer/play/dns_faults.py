"""Making a move wait, in its place in the order, while DNS fails to give a key that it needs."""

from dealer.address import domain, within
from dealer.config import Config
from dealer.language.command import Order
from dealer.ledger import addresses, holds, inbox
from dealer.ledger.database import Session
from dealer.mail.auth.proof import Proof
from dealer.play.reading import Reading
from dealer.play.store import GameStore


def is_held_up(store: GameStore, number: int, reading: Reading, proof: Proof) -> bool:
    """Whether a message is to be tried again later. This begins its wait, if it has not begun.

    The messages that are in the inbox when a wait begins all share it.
    """
    if not proof.unanswered or not any(isinstance(each, Order) for each in reading.parsed.moves):
        return False
    now = store.clock()
    with store.ledger.writing() as session:
        if not _is_key_needed(session, store.config, reading, proof):
            return False
        [newest] = inbox.latest(session, 1)
        holds.begin_dns_wait(session, number, newest.id, now)
        return holds.waits_for_dns(session, number, now)


def _is_key_needed(session: Session, config: Config, reading: Reading, proof: Proof) -> bool:
    """Whether DNS failed for the player's domain or the list's. No other may hold up the game."""
    authors = reading.message.candidates
    senders = [each for each in authors if addresses.owner(session, reading.state, each)]
    if senders and config.forum and reading.message.public:
        senders.append(config.forum.address)
    return any(within(domain(each), signer) for each in senders for signer in proof.unanswered)
