"""Settling whose a message is, and which bytes of it count, once its proof is known."""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlmodel import Session

from dealer.ledger import addresses, memos
from dealer.mail.auth.proof import Proof
from dealer.play.reading import Reading, understand

_LIST_SIGNED = "list signed"
_REMEMBERED = timedelta(days=30)


def settled(reading: Reading, proof: Proof, session: Session) -> tuple[Reading, Proof]:
    """The message read again as its proof has it: only what verified, and by whoever signed it."""
    message = proof.message or reading.message
    if proof.author and {message.author, *message.candidates} != {proof.author}:
        message = replace(message, author=proof.author, candidates=(proof.author,))
    if message is not reading.message:
        reading = understand(message, session, reading.state)
    if proof.proven and not proof.author and message.candidates[1:]:
        # A trusted list vouches for its likeliest author, but others' addresses can be typed in.
        likeliest = addresses.owner(session, reading.state, message.candidates[0])
        if reading.others or likeliest != reading.player:
            proof = Proof(False, "the list leaves more than one author possible")
    return reading, proof


def note_list_signs(session: Session, now: datetime) -> None:
    """Remember that the list has just signed a post."""
    memos.put(session, _LIST_SIGNED, now)


def list_signs(session: Session, now: datetime) -> bool:
    """Whether the list has signed a post lately, so that an unsigned one is no post."""
    last = memos.moment(session, _LIST_SIGNED)
    return last is not None and now - last < _REMEMBERED
