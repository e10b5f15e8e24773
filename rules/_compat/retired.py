"""Released names that the product no longer needs, kept for code that was written against them."""

from rules.engine import undo
from rules.games.attack_poker import actions as attack_poker
from rules.games.pooker import actions as pooker
from rules.games.pooker.scoring import POOKER, Scoring, Showdown
from rules.games.pooker.settings import Pooker
from rules.games.trading import actions as trading
from rules.model.cards import Card
from rules.model.ruleset import Ruleset
from rules.office import manual, nweek, report, term

GAMES = (attack_poker,)
RULES = (manual, term, nweek, pooker, report, trading, undo, *GAMES)


def extras(showdown: Showdown, rules: Pooker) -> list[Card]:
    """The cards that add nothing to the score."""
    return Scoring(POOKER, rules, Ruleset(packs=rules.backs).deck).extras(showdown)
