"""Sealed-bid auctions of cards: a plug-in game for nomic-dealer."""

from dealer.games.description import Game
from dealer_auction import commands, rules
from rules.model.registry import GameRules, tags_in

GAME = Game(
    GameRules(
        "auction",
        tags_in(rules),
        settings=rules.Auction,
        state=rules.Lots,
        due=rules.due,
        clauses=rules.clauses,
    ),
    title="Auctions",
    package=__name__,
    topic="auction",
    commands=(commands.Sell, commands.Bid),
)
