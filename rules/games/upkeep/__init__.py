"""Upkeep: what an amendment has the Dealer do to each hand as an nweek ends."""

from rules.games.upkeep import chores, settings
from rules.model.registry import GameRules, tags_in

RULES = GameRules(
    "upkeep",
    tags_in(chores),
    upkeep=chores.do_all,
    tables={settings.KEY: dict[str, settings.Chore]},
    clauses=settings.clauses,
    checked=settings.checked,
    remarks=settings.remarks,
)
