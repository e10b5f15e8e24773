"""Making a move that was kept for later, as its player's, when the agenda calls it."""

from dealer.language.command import Ambiguous, Answer, CommandContext, OpenTransaction, Order
from dealer.reading import stored
from rules.errors import Refusal
from rules.office.later import KeptMove


def make(transaction: OpenTransaction, move: KeptMove) -> None:
    """Judge the move as the game now stands, and tell its player what came of it."""
    context = CommandContext(transaction, move.player, "public" if move.posted else "private")
    try:
        [command] = stored.loads(move.command)
        assert isinstance(command, Order)
        order = command.in_full(context)
        answer = order.instead(context) or order.carry_out(context)
    except Ambiguous as choice:
        readings = [each.spell(transaction.state) for each in choice.readings]
        answer = Answer("later.unclear", {"why": str(choice), "readings": readings})
    except Refusal as refusal:
        answer = Answer("general.refused", refusal)
    if answer:
        transaction.write(move.player, answer)
