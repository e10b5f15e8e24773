"""One reminder of a posted move that still waits for a "yes", which others may take as made."""

from dealer.ledger import codes
from dealer.ledger.schema import InboxRow
from dealer.office.health import next_advance
from dealer.play import confirm, held
from dealer.play.dispatch import DAY
from dealer.play.reply import Reply
from dealer.play.transaction import Transaction


def arrange(transaction: Transaction, post: InboxRow) -> None:
    """Have a post chased a day before its nweek or its code ends, if a code was sent for it."""
    if post.public and (code := codes.unused_for(transaction.session, post.id)):
        ends = filter(None, (next_advance(transaction.config, transaction.state), code.expires))
        post.chase_at = min(
            (end - DAY for end in ends if end - DAY > transaction.now), default=None
        )


def remind(transaction: Transaction, post: InboxRow) -> None:
    """Ask again, in a letter of its own, if the post's writer can still make its moves."""
    code = codes.unused_for(transaction.session, post.id)
    if code and code.player == post.player and confirm.is_open(transaction, code):
        transaction.turn_to(post.id)
        why = 'you posted it, and it counts only from your "yes". This is the only reminder'
        held.ask_again(Reply(transaction, code.player), code, why)
