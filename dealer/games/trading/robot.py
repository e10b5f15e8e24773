"""Trading for the robots of `dealer play`."""

from rules.games.trading.events import Trades
from rules.model.state import State


def move(view: State, player: int) -> str | None:
    """Accept any offer that the robot has been shown, if it holds the cards."""
    trades = Trades.of(view)
    for offer in trades.shown:
        own = trades.step("offer", player, offer.player)
        is_answered = own and own.mirrors(offer)
        if offer.partner == player and not is_answered and not view.not_held(player, offer.get):
            return f"accept {view.name(offer.player)}'s offer {offer.number}"
    return None
