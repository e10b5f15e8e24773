"""A move for another player, who is asked. The writer learns nothing of what e answers."""

from contextlib import suppress
from typing import Self

from dealer.commands.wrapping import Wrapping
from dealer.language.command import Answer, CommandContext, Order
from dealer.language.cursor import Cursor
from dealer.ledger import memos
from rules.errors import Refusal

MOST_REQUESTS = 3  # by one player of another in a day, since each is a letter to em


class OnBehalf(Wrapping, frozen=True):
    """Puts moves to another player. Nothing is tried until e agrees, so no refusal shows a hand."""

    openers = ("on behalf of", "on the behalf of", "on")
    cue = "behalf"
    usage = {"on behalf of Bob: reveal Red AS, Blue AS": "Bob is asked, and eir yes makes it eirs"}
    can_be_wrapped = False
    short_form = "on behalf of @PLAYER: COMMANDS"

    player: int

    @classmethod
    def heading(cls, cursor: Cursor, opener: str) -> Self | None:
        player = cursor.maybe_player()
        if not player or (opener == "on" and not cursor.take("'s behalf", "' behalf")):
            return None
        return cls((), player)

    def whose(self, writer: int | None) -> int:
        return self.player

    def rehearse(self, context: CommandContext) -> None:
        if self.player == context.player:
            raise Refusal('That is you. Send the move without "on behalf of".')
        context.state.check_playing(self.player)
        check_may_ask(context, self.player)

    def carry_out(self, context: CommandContext) -> Answer:
        self.rehearse(context)
        transaction, state = context.transaction, context.state
        theirs = CommandContext(transaction, self.player, "private")
        orders = [_pinned(order, theirs) for order in self.orders]
        code = transaction.hold(self.player, context.origin, [orders], doubted=True)
        count_request(context, self.player)
        moves = [each.spell(state) for each in orders]
        facts = {"asker": context.player, "moves": moves, "code": code}
        transaction.write(self.player, Answer("general.asked_for", facts, code=code))
        return Answer("general.put_to", self.player)


def _pinned(order: Order, theirs: CommandContext) -> Order:
    """The order as it would be meant now. A refusal must wait for its player's "yes"."""
    with suppress(Refusal):
        return order.pinned(theirs)
    return order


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
