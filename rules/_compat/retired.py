"""Released names that the product no longer needs, kept for code that was written against them."""

from rules.engine import undo
from rules.games.attack_poker import actions as attack_poker
from rules.games.pooker import actions as pooker
from rules.games.trading import actions as trading
from rules.office import manual, nweek, report, term

GAMES = (attack_poker,)
RULES = (manual, term, nweek, pooker, report, trading, undo, *GAMES)
