"""Named moves, which an amendment builds from costs and effects."""

from rules.games.moves import actions, amending, events
from rules.games.moves.settings import recipes
from rules.model.registry import GameRules, tags_in

RULES = GameRules(
    "moves",
    tags_in(actions, events),
    tables=(recipes,),
    clauses=amending.clauses,
    checked=amending.checked,
    remarks=amending.remarks,
)
