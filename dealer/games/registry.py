"""The games that the Dealer hosts: those listed here, and the plug-ins that a ruleset names."""

from collections.abc import Iterator
from importlib.metadata import entry_points
from typing import NamedTuple

from dealer.games import attack_poker, market, moves, pooker, scripts, trading, upkeep
from dealer.games.description import Game
from dealer.language.command import usage_of
from rules.errors import Refusal
from rules.model import registry
from rules.model.ruleset import Ruleset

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


for package in (pooker, trading, market, attack_poker, moves, upkeep, scripts):
    register(package.GAME)


class Chapter(NamedTuple):
    """One game's rules, and what to type to play it."""

    name: str  # of its template
    title: str
    is_on: bool
    sentences: list[str]
    usage: dict[str, str]


def chapters(ruleset: Ruleset) -> Iterator[Chapter]:
    """A chapter for each game of which this ruleset has anything to say."""
    games = (game for game in GAMES.values() if game.rules.is_in(ruleset))
    for game in games:
        usage = usage_of(game.commands) | {each.form: each.does for each in game.coined(ruleset)}
        sentences = [sentence for _, sentence in game.rules.in_english(ruleset)]
        if sentences or usage:
            title = game.title[:1].upper() + game.title[1:]
            yield Chapter(game.rules.name, title, game.rules.is_on(ruleset), sentences, usage)


def general_rules(ruleset: Ruleset) -> list[str]:
    """The sentences that belong to no game, such as those on the packs and the deal."""
    of_games = {sentence for chapter in chapters(ruleset) for sentence in chapter.sentences}
    return [sentence for sentence in ruleset.clauses().values() if sentence not in of_games]
