"""The games that the Dealer hosts. This list is the only place that names them all."""

from dealer.games import attack_poker, pooker, trading
from dealer.games.description import Game
from rules.model import registry

GAMES: dict[str, Game] = {}


def register(game: Game) -> None:
    """Host a game: its rules, commands, letters and pages."""
    registry.register(game.rules)
    GAMES[game.rules.name] = game


register(pooker.GAME)
register(trading.GAME)
register(attack_poker.GAME)
