"""Writing to an address that is not a player's. Such a letter is made from the public view."""

from dealer.language.command import Answer
from dealer.ledger import addresses
from dealer.ledger.schema import Request
from dealer.letters.letter import Draft
from dealer.letters.render import Writer
from dealer.mail.parsing.message import Message
from dealer.play.transaction import Transaction
from rules.engine import views


def write(transaction: Transaction, address: str, answer: Answer, code: str | None = None) -> None:
    """Queue a letter that answers nothing from this address, or nothing proven."""
    transaction.dispatch.to_outsider(_draft(transaction, answer, code), address)


def reply(
    transaction: Transaction,
    message: Message,
    address: str,
    answer: Answer,
    code: str | None = None,
) -> None:
    """Queue a reply, unless the address has had its share for the day."""
    transaction.dispatch.to_outsider(_draft(transaction, answer, code), address, message)


def new_request(transaction: Transaction, address: str, status: str, *, name: str = "") -> Request:
    """Record a request about an address, made by the message in hand."""
    mailbox, mail, now = addresses.mailbox_of(address), transaction.mail, transaction.now
    request = Request(
        address=address, mailbox=mailbox, name=name, status=status, mail=mail, made=now
    )
    transaction.session.add(request)
    return request


def text_of(message: Message) -> str:
    """All of a message in which a code of ours may have come back."""
    return "\n".join((message.subject, message.own_text, message.other_text))


def _draft(transaction: Transaction, answer: Answer, code: str | None) -> Draft:
    writer = Writer(transaction.config, views.public(transaction.state))
    label, it = answer.label, answer.it
    return Draft(writer.subject(label, it), writer.passage(label, it), code=code)
