"""Choosing a letter's subject, which is the most important news in it."""

from dealer.games.description import Weight
from dealer.games.registry import GAMES
from dealer.language.command import Answer

_WEIGHTS = {
    "roster.joined": Weight.GREATEST,
    "roster.left": Weight.GREATEST,
    "ministry.in_office": Weight.GREATEST,
    "general.question": Weight.CALL_TO_MOVE,
    "ministry.appointed": Weight.MAJOR,  # over the vacancy that comes just before it
    "dealing.dealt": Weight.MAJOR,
    "general.hand": Weight.MINOR,
}


def weight(news: Answer) -> Weight:
    """How much a passage matters to its reader."""
    if news.occasion:
        return Weight.CALL_TO_MOVE
    rule, _, block = news.label.partition(".")
    if rule in GAMES:
        return GAMES[rule].weights.get(block, Weight.ORDINARY)
    return _WEIGHTS.get(news.label, Weight.ORDINARY)
