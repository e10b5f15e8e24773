"""Pooker: Reveal cards that make a poker hand, for points."""

from rules.games.pooker import actions
from rules.games.pooker.settings import Pooker
from rules.model.registry import GameRules, tags_in

RULES = GameRules("pooker", tags_in(actions), settings=Pooker)
