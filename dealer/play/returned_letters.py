"""Notes the Dealer's own letters as they come back: bounced, or posted by the list."""

from dealer.address import domain
from dealer.ledger import outbox
from dealer.ledger.outcomes import Outcome
from dealer.ledger.schema import InboxRow, Letter
from dealer.mail.parsing.headers import Headers, message_ids
from dealer.mail.parsing.message import Message
from dealer.play.transaction import Transaction


def note(transaction: Transaction, mail: InboxRow, message: Message) -> Outcome | None:
    """If the message is one of our letters come back, record that, and return its outcome."""
    session = transaction.session
    if message.bounced and (letters := outbox.with_message_ids(session, message.bounced)):
        for letter in letters:
            letter.status, letter.error = "bounced", f"see message {mail.id}"
        mail.detail = str(letters[0].id)
        return Outcome.BOUNCE
    if message.public and (post := _our_post(transaction, mail, message)):
        post.came_back = transaction.now
        mail.detail = str(post.id)
        return Outcome.OUR_POST
    return None


def _our_post(transaction: Transaction, mail: InboxRow, message: Message) -> Letter | None:
    """The letter of which a message from the list is the copy, if any."""
    session, config = transaction.session, transaction.config
    if not config.forum:
        return None
    ids = [message.message_id]
    is_ours = message.kind == "own" or message.author == config.game.address
    if is_ours:
        ids += message_ids(Headers.of(mail.raw).get("x-microsoft-original-message-id"))
    elif not message.message_id.endswith(f"@{domain(config.game.address)}>"):
        return None
    for letter in outbox.with_message_ids(session, ids):
        if letter.recipient == config.forum.address:
            return letter
    if not is_ours:
        return None
    # The provider or the list has replaced the Message-ID, and left no trace of it.
    awaited = outbox.posts_not_back(session, config.forum.address, transaction.now)
    return next((post for post in awaited if _bare(post.subject) in message.subject), None)


def _bare(subject: str) -> str:
    """A subject without our tag, which a list with the same tag moves or drops."""
    return subject.partition("] ")[2] or subject
