"""Upkeep, in letters. It has no commands."""

from dealer.games.description import Game
from rules.games.upkeep import RULES

GAME = Game(RULES, title="Upkeep", package=__name__, topic="upkeep", commands=(), everyday=True)
