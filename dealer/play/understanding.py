"""A message as the Dealer understands it: whose it is, and what it asks for.

Intake and `dealer explain` both go by this, so they cannot differ.
"""

from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from dealer.ledger import addresses
from dealer.ledger.schema import InboxRow
from dealer.mail.auth.proof import Proof
from dealer.mail.parsing.message import Message, read
from dealer.play.interpreting import Interpreter
from dealer.play.transaction import Transaction
from dealer.reading.parser import Parsed
from rules.model.state import State


class Understood(NamedTuple):
    """A message with its player and its commands, as they stood in one state of the game."""

    message: Message
    state: State  # that in which it was read
    player: int | None
    parsed: Parsed
    from_subject: bool
    others: tuple[int, ...]  # players who may have written it instead, as the list tells it

    @property
    def commands(self) -> list[str]:
        """The short form of each command, with those that are only likely."""
        likely = self.parsed.doubt.choices[0] if self.parsed.doubt else []
        return [command.spell(self.state) for command in (*self.parsed.commands, *likely)]

    @property
    def wants_answer(self) -> bool:
        """Whether its writer gets a reply. On the forum, only what may be a move does."""
        if self.message.kind == "private":
            return True
        parsed = self.parsed
        unread = self.message.kind == "forum" and (parsed.too_many or self.message.fault)
        return bool(self.player and (parsed.commands or parsed.doubt or unread))

    @property
    def identity(self) -> bytes:
        return identity_of(self.player, self.message.identity)

    def fingerprints(self, replied_to: str = "") -> set[str]:
        """Hashes of its words, and of its gist: the moves that may be posted, or else all it asks.

        Copies share at least one, though a list may change the words, or a new name the gist.
        `replied_to` tells one "yes" from another, since some clients reuse a Message-ID.
        """
        moves = [each.spell(self.state) for each in self.parsed.moves if each.on_forum]
        words, gist = " ".join(self.message.own_text.split()), "\n".join(moves or self.commands)
        if self.from_subject or not words:
            words += self.message.topic
        return {sha256(f"{replied_to} {text}".encode()).hexdigest()[:32] for text in (words, gist)}


def identity_of(player: int | None, message_id: str) -> bytes:
    """What the ledger knows a player's message by, whichever way it came."""
    return sha256(f"{player} {message_id}".encode()).digest()


def understand(transaction: Transaction, message: Message) -> Understood:
    """Find the player who may have written a message, and read its commands as eirs."""
    session, state = transaction.session, transaction.state
    authors = message.candidates or [message.author]
    owners = dict.fromkeys(filter(None, (addresses.owner(session, state, it) for it in authors)))
    player, others = next(iter(owners), None), tuple(owners)[1:]
    interpreter = Interpreter(transaction, message, player)
    parsed = interpreter.parsed()
    return Understood(message, state, player, parsed, interpreter.from_subject, others)


def read_again(transaction: Transaction, mail: InboxRow) -> Understood:
    """Understand an earlier message, as the game stands now."""
    return understand(transaction, read(mail.raw, transaction.config))


def as_proven(transaction: Transaction, message: Message, proof: Proof) -> tuple[Understood, Proof]:
    """Understand only the text that verified, as its signer's. The proof is cut to fit that."""
    message = proof.message or message
    if proof.author:
        message = replace(message, author=proof.author, candidates=(proof.author,))
    understood = understand(transaction, message)
    if understood.from_subject and proof.subject_flaw:
        proof = replace(proof, proven=False, how=proof.subject_flaw)
    if proof.proven and not proof.author and message.candidates[1:]:
        # A trusted list vouches for its likeliest author, but others' addresses can be typed in.
        likeliest = addresses.owner(transaction.session, transaction.state, message.candidates[0])
        if understood.others or likeliest != understood.player:
            proof = Proof(False, "the list leaves more than one author possible")
    return understood, proof
