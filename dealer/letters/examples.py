"""Examples are written with Red and Blue cards, and shown with cards that are played now."""

import re

from dealer.games.registry import GAMES
from rules.model.cards import Card
from rules.model.ruleset import Ruleset

_CARD = re.compile(r"\b(?:Red|Blue) (?:10|[2-9JQKA])[SHDC]\b")


def fitted(example: str, ruleset: Ruleset) -> str:
    """The example, with each card changed for the likest that its game allows and is dealt."""
    words, free = set(example.split()), list(ruleset.deck.cards)
    games = (it for it in GAMES.values() if any(words & {*kind.openers} for kind in it.commands))
    sections = [*(ruleset.get(game.rules.name) for game in games), ruleset.dealing]
    packs = [getattr(section, "backs", ()) for section in sections]

    def stand_in(found: re.Match[str]) -> str:
        was = Card(found[0])

        def likeness(card: Card) -> list[bool]:
            alike = [card.rank == was.rank, card.suit == was.suit, card.back == was.back]
            return [*(card.back in backs for backs in packs), *alike]

        return free.pop(free.index(max(free, key=likeness))) if free else was

    return _CARD.sub(stand_in, example)
