"""Pooker, and the further Showdown games: Reveal cards that make a hand, for points."""

from rules.games.pooker import actions, amending
from rules.games.pooker.settings import FurtherGame, Pooker
from rules.model.registry import GameRules, tags_in

RULES = GameRules(
    "pooker",
    tags_in(actions),
    settings=Pooker,
    tables={"showdowns": dict[str, FurtherGame]},
    clauses=amending.clauses,
    checked=amending.checked,
    remarks=amending.remarks,
)
