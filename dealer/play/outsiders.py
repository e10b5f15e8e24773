"""Writing to an address that is not a player's. Such a letter is made from the public view."""

from dealer.language.command import Answer
from dealer.ledger import addresses
from dealer.ledger.schema import Request
from dealer.letters.letter import Draft
from dealer.letters.render import Writer
from dealer.mail.parsing.message import Message
from dealer.play.transaction import Transaction
from rules.engine import views


def write(
    transaction: Transaction,
    address: str,
    answer: Answer,
    *,
    code: str | None = None,
    answering: Message | None = None,
) -> None:
    """Queue a letter. One that is `answering` a message is dropped past a daily limit."""
    writer = Writer(transaction.config, views.public(transaction.state))
    label, it = answer.label, answer.it
    draft = Draft(writer.subject(label, it), writer.passage(label, it), code=code)
    transaction.dispatch.to_outsider(draft, address, answering)


def new_request(transaction: Transaction, address: str, status: str, *, name: str = "") -> Request:
    """Record a request about an address, made by the message in hand."""
    mailbox, mail, now = addresses.mailbox_of(address), transaction.mail, transaction.now
    request = Request(
        address=address, mailbox=mailbox, name=name, status=status, mail=mail, made=now
    )
    transaction.session.add(request)
    return request
