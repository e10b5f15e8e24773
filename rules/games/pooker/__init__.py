"""Pooker, and the further Showdown games: Reveal cards that make a hand, for points."""

from rules.games.pooker import actions, amending
from rules.games.pooker.settings import Pooker, further_games
from rules.model.registry import GameRules, tags_in

RULES = GameRules(
    "pooker",
    tags_in(actions),
    settings=Pooker,
    tables=(further_games,),
    clauses=amending.clauses,
    checked=amending.checked,
    remarks=amending.remarks,
)
