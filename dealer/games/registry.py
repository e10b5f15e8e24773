"""The games that the Dealer hosts: those listed here, and the plug-ins that a ruleset names."""

from importlib.metadata import entry_points

from dealer.games import attack_poker, market, moves, pooker, scripts, trading, upkeep
from dealer.games.description import Game
from rules.errors import Refusal
from rules.model import registry

ENTRY_POINTS = "nomic_dealer.games"

GAMES: dict[str, Game] = {}


def register(game: Game, *, is_plugin: bool = False) -> None:
    """Host a game: its rules, commands, letters and pages."""
    registry.register(game.rules, is_plugin=is_plugin)
    GAMES[game.rules.name] = game


def load_plugin(name: str) -> None:
    """Register the installed plug-in of this name, if there is one."""
    for entry_point in entry_points(group=ENTRY_POINTS, name=name):
        try:
            game = entry_point.load()
            if not isinstance(game, Game) or game.rules.name != name:
                raise ValueError(f"{entry_point.value} must be a Game whose rules have that name")
            register(game, is_plugin=True)
        except Exception as error:  # It is somebody else's code.
            raise Refusal(f"The plug-in game {name!r} is installed, but fails: {error}") from error


register(pooker.GAME)
register(trading.GAME)
register(market.GAME)
register(attack_poker.GAME)
register(moves.GAME)
register(upkeep.GAME)
register(scripts.GAME)
