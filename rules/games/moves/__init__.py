"""Named moves, which an amendment builds from costs and effects."""

from rules.games.moves import actions, settings
from rules.model.registry import GameRules, tags_in

RULES = GameRules(
    "moves",
    tags_in(actions),
    tables=(settings.recipes,),
    clauses=settings.clauses,
    checked=settings.checked,
    remarks=settings.remarks,
)
