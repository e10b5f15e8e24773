"""Trying out an order, or carrying it out, whatever its kind."""

from contextlib import suppress

from dealer.commands.membership import ChangeAddress
from dealer.commands.office.duty import Written
from dealer.language.command import Answer, Channel, Command, CommandContext, Order
from dealer.play import readdressing
from dealer.play.confirm import ReplyContext
from dealer.play.office import duties
from dealer.play.transaction import Transaction
from rules.errors import Refusal


def context(
    transaction: Transaction, player: int, channel: Channel, replying: ReplyContext
) -> CommandContext:
    """What a command of this player's is run with, as the game stands now."""
    return CommandContext(
        player=player,
        state=transaction.state,
        channel=channel,
        occasion=replying.occasion,
        ticket=replying.ticket,
        now=transaction.now,
        config=transaction.config,
        session=transaction.session,
        secret=transaction.secret,
        commit=transaction.commit_to_secret,
        decide=transaction.decide,
    )


def spelled_out(command: Command, context: CommandContext) -> Command:
    """The command with what the player left out filled in, if that can be done."""
    with suppress(Refusal):
        return command.in_full(context) if isinstance(command, Order) else command
    return command


def follows_up(command: Command, asked_about: list[Command]) -> bool:
    """Whether the code that was sent for those commands proves this one too."""
    return isinstance(command, Order) and any(map(command.follows_up, asked_about))


def follow_up(held: list[Command], context: CommandContext) -> Answer | None:
    """What else the reply that confirms these commands may do, unless they do it already."""
    if any(follows_up(each, held) for each in held):
        return None
    advice = (each.follow_up(context) for each in held if isinstance(each, Order))
    return next(filter(None, advice), None)


def try_out(order: Order, context: CommandContext, *, is_next: bool) -> list[Answer]:
    """Raise the Refusal that an order would meet, or return what its sender should be warned of.

    Only one that `is_next` to run is rehearsed: how a later one fared could give away a secret.
    """
    if isinstance(order, Written):
        return duties.warnings(order, context, is_next=is_next)
    if is_next:
        order.rehearse(context)
    return []


def carry_out(
    transaction: Transaction, order: Order, context: CommandContext, entered_for: str | None
) -> Answer | None:
    """Run a proven order. Returns what to tell its sender, unless its events will say it all.

    `entered_for` is the Minister's reason, if e is entering the order for the player.
    """
    if isinstance(order, Written):
        return duties.carry_out(transaction, order, context, entered_for)
    if isinstance(order, ChangeAddress):
        return readdressing.carry_out(transaction, order, context)
    actor = order.actor if entered_for is None else "minister"
    for action in order.actions(context):
        transaction.act(action, actor, entered_for or "")
    return None
