"""Making a move wait, in its place in the order, while DNS fails to give a key that it needs."""

from datetime import datetime, timedelta

from sqlmodel import Session

from dealer.config import Config
from dealer.language.command import Order
from dealer.ledger import addresses, inbox, memos
from dealer.mail.auth.proof import Proof
from dealer.mail.parsing.headers import domain, within
from dealer.play.reading import Reading
from dealer.play.store import GameStore

PATIENCE = timedelta(minutes=30)


def must_wait(store: GameStore, number: int, reading: Reading, proof: Proof) -> bool:
    """Whether a message is to be tried again later. This begins its wait, if it has not begun.

    The messages that are in the inbox when a wait begins all share it.
    """
    if not proof.unanswered or not any(isinstance(each, Order) for each in reading.parsed.moves):
        return False
    now = store.clock()
    with store.ledger.writing() as session:
        if not _is_key_needed(session, store.config, reading, proof):
            return False
        if not _waiting_since(session, number):
            [newest] = inbox.latest(session, 1)
            memos.put(session, memos.DNS_FAULT, f"{now.isoformat()} {newest.id}")
        return is_waiting(session, number, now)


def is_waiting(session: Session, number: int, now: datetime) -> bool:
    """Whether a message's wait for DNS has begun, and is not over."""
    since = _waiting_since(session, number)
    return since is not None and abs(now - since) < PATIENCE


def described(number: int) -> str:
    """What to tell the Minister of a message that waits."""
    return (
        f"Message {number} is saved, and waits because DNS gives no answer for a DKIM key that it "
        f"needs. It is tried again for up to {PATIENCE.seconds // 60} minutes. Later mail and "
        "deadlines wait with it."
    )


def _is_key_needed(session: Session, config: Config, reading: Reading, proof: Proof) -> bool:
    """Whether DNS failed for the player's domain or the list's. No other may hold up the game."""
    authors = reading.message.candidates
    senders = [each for each in authors if addresses.owner(session, reading.state, each)]
    if senders and config.forum and reading.message.public:
        senders.append(config.forum.address)
    return any(within(domain(each), signer) for each in senders for signer in proof.unanswered)


def _waiting_since(session: Session, number: int) -> datetime | None:
    since, _, newest = memos.get(session, memos.DNS_FAULT).partition(" ")
    return datetime.fromisoformat(since) if since and number <= int(newest) else None
