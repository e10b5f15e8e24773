"""The limit on how often one player may have the Dealer put a question to another."""

import json
from datetime import timedelta

from dealer.language.command import CommandContext
from dealer.ledger import memos
from rules.errors import Refusal

MOST_REQUESTS = 3  # by one player of another in a day, since each is a letter to em
_DAY = timedelta(days=1)


def check_may_ask(context: CommandContext, other: int) -> None:
    """Refuse if the writer has asked enough of another player today, whatever e has answered."""
    if len(_asked_today(context, other)) >= MOST_REQUESTS:
        raise Refusal(
            f"I have put {MOST_REQUESTS} requests of yours to {context.state.name(other)} in the "
            "past day. Try again tomorrow, or write to em yourself."
        )


def count_request(context: CommandContext, other: int) -> None:
    """Record that the writer has had something put to another player."""
    times = [*_asked_today(context, other), context.now.timestamp()]
    memos.put(context.session, memos.requests_of(context.player, other), json.dumps(times))


def _asked_today(context: CommandContext, other: int) -> list[float]:
    times = json.loads(memos.get(context.session, memos.requests_of(context.player, other)) or "[]")
    return [time for time in times if abs(context.now.timestamp() - time) < _DAY.total_seconds()]
