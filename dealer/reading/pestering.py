"""The limit on how often one player may have the Dealer put a question to another."""

from dealer.language.command import CommandContext
from dealer.ledger import memos
from rules.errors import Refusal

MOST_REQUESTS = 3  # by one player of another in a day, since each is a letter to em


def check_may_ask(context: CommandContext, other: int) -> None:
    """Refuse if the writer has asked enough of another player today, whatever e has answered."""
    key = memos.requests_of(context.player, other)
    if len(memos.within_a_day(context.session, key, context.now)) >= MOST_REQUESTS:
        raise Refusal(
            f"I have put {MOST_REQUESTS} requests of yours to {context.state.name(other)} in the "
            "past day. Try again tomorrow, or write to em yourself."
        )


def count_request(context: CommandContext, other: int) -> None:
    """Record that the writer has had something put to another player."""
    memos.add_time(context.session, memos.requests_of(context.player, other), context.now)
