"""The games that are played with the cards. This list is the only place that names them all."""

from rules.games import attack_poker, market, moves, pooker, scripts, trading, upkeep
from rules.model.registry import register

register(pooker.RULES)
register(trading.RULES)
register(market.RULES)
register(attack_poker.RULES)
register(moves.RULES)
register(upkeep.RULES)
register(scripts.RULES)
