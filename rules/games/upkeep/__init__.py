"""Upkeep: what an amendment has the Dealer do to each hand as an nweek ends."""

from rules.games.upkeep import chores
from rules.model.registry import GameRules, tags_in

RULES = GameRules(
    "upkeep",
    tags_in(chores),
    upkeep=chores.do_all,
    tables=(chores.chores,),
    clauses=chores.clauses,
    checked=chores.checked,
    remarks=chores.remarks,
)
