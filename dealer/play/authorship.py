"""Reads a message again once it is proven, since a signature may cover only part of it."""

from dataclasses import replace

from dealer.config import Config
from dealer.ledger import addresses
from dealer.ledger.database import Session
from dealer.mail.auth.proof import Proof
from dealer.play.reading import Reading, understand


def settled(
    reading: Reading, proof: Proof, session: Session, config: Config
) -> tuple[Reading, Proof]:
    """The reading and the proof, using only the text that verified and the author who signed it."""
    message = proof.message or reading.message
    if proof.author and {message.author, *message.candidates} != {proof.author}:
        message = replace(message, author=proof.author, candidates=(proof.author,))
    if message is not reading.message:
        reading = understand(message, session, reading.state, config)
    if proof.proven and not proof.author and message.candidates[1:]:
        # A trusted list vouches for its likeliest author, but others' addresses can be typed in.
        likeliest = addresses.owner(session, reading.state, message.candidates[0])
        if reading.others or likeliest != reading.player:
            proof = Proof(False, "the list leaves more than one author possible")
    return reading, proof
