"""The rules in force, sorted by game, for the letter `rules` and the site's page."""

from typing import NamedTuple

from dealer.games.description import Game
from dealer.games.registry import GAMES
from dealer.language.command import usage_of
from rules.model.ruleset import Ruleset


class Chapter(NamedTuple):
    """One game's rules, and what to type to play it."""

    name: str  # of its template
    title: str
    is_on: bool
    sentences: list[str]
    usage: dict[str, str]


def chapters(ruleset: Ruleset) -> list[Chapter]:
    """A chapter for each game of which this ruleset has anything to say."""
    every = (_chapter(game, ruleset) for game in GAMES.values() if game.rules.is_in(ruleset))
    return [chapter for chapter in every if chapter.sentences or chapter.usage]


def general_rules(ruleset: Ruleset) -> list[str]:
    """The sentences that belong to no game, such as those on the packs and the deal."""
    of_games = {sentence for chapter in chapters(ruleset) for sentence in chapter.sentences}
    return [sentence for sentence in ruleset.clauses().values() if sentence not in of_games]


def _chapter(game: Game, ruleset: Ruleset) -> Chapter:
    usage = usage_of(game.commands)
    usage |= {each.form: each.does for each in game.coined(ruleset)}
    sentences = [sentence for _, sentence in game.rules.in_english(ruleset)]
    title = game.title[:1].upper() + game.title[1:]
    return Chapter(game.rules.name, title, game.rules.is_on(ruleset), sentences, usage)
