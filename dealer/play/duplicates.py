"""A post that is also sent straight to the Dealer comes twice, in either order, and runs once."""

from dealer.commands.parser import parse
from dealer.games.trading.commands import TradeOrder
from dealer.language.command import Answer
from dealer.ledger import codes, inbox, journal
from dealer.ledger.schema import InboxRow
from dealer.mail.parsing.message import read
from dealer.play.conversation import Conversation
from dealer.play.reading import Reading, understand
from dealer.play.transaction import Transaction
from rules.errors import Refusal


def first_copy(transaction: Transaction, reading: Reading) -> InboxRow | None:
    for earlier in inbox.with_identity(transaction.session, reading.identity):
        # It is read afresh, since names and packs may have changed in between.
        message = read(earlier.raw, transaction.config)
        if understand(message, transaction.session, reading.state).gist == reading.gist:
            return earlier
    return None


def second_copy(conversation: Conversation, mail: InboxRow, first: InboxRow) -> None:
    """It may bring the publicity, or the proof, that the first one lacked."""
    if mail.public and not first.public:
        # Its author meant it for the forum, so whatever proved the direct copy proves this.
        conversation.proven |= first.proven and first.kind == "forum"
        waiting = _awaited(first)
        first.public, first.statements, first.chase_at = True, "", None
        conversation.run(
            statement
            for after, text in waiting
            for statement in parse(text, conversation.transaction.state).commands
            if isinstance(statement, TradeOrder) and not _closed(conversation, statement, after)
        )
    if mail.proven and (code := codes.unused_for(conversation.transaction.session, first.id)):
        try:
            conversation.redeem(code, by_code=False)
        except Refusal as refusal:
            conversation.say(Answer("general.refused", refusal))


def chase_statements(transaction: Transaction) -> None:
    """Gmail merges the list's copy of a message with the direct one, so it may never come."""
    for mail in inbox.to_chase(transaction.session, transaction.now):
        mail.chase_at = None
        if mail.player and mail.player in transaction.state.roster:
            statements = dict.fromkeys(text for _, text in _awaited(mail))
            notice = Answer("trading.post_again", list(statements))
            transaction.mailbag.answer(transaction.state, mail.player, notice)


def _awaited(mail: InboxRow) -> list[tuple[int, str]]:
    lines = (line.partition(" ") for line in mail.statements.splitlines())
    return [(int(after), text) for after, _, text in lines]


def _closed(conversation: Conversation, statement: TradeOrder, after: int) -> bool:
    """A statement that comes after its Trade is over must not open another."""
    since = journal.entries(conversation.transaction.session, after + 1)
    events = (event for entry in since for event in entry.events)
    return any(statement.closed_by(event, conversation.player) for event in events)
