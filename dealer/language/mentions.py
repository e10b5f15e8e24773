"""Finds each mention of a card in free text, such as a reason."""

import re
from collections.abc import Iterator

from dealer.language.cursor import Cursor
from dealer.language.faces import PLURAL_RANKS, SHORT_FACE, rank_words
from dealer.language.tokens import END
from rules.model.cards import Card, Face
from rules.model.state import State

_ALSO_WORDS = ("as", "As", "ah", "Ah", "ad", "Ad")


def named(text: str, state: State) -> Iterator[tuple[str, list[Card]]]:
    """Each mention of a card in a text, with the cards that it could mean."""
    rules = state.ruleset
    backs = "|".join(map(re.escape, rules.packs))
    glued = rf"_|(?<=[a-z])(?=[A-Z])|(?i:(?<![^\W_])({backs})(?={SHORT_FACE.pattern}\b))"
    apart = re.sub(glued, r"\1 ", text)  # as in "BlueAS"
    cursor = Cursor(f"x {text}\n\n{apart}" if apart != text else f"x {text}", state, None, False)
    ranks = rank_words(rules) | PLURAL_RANKS
    while cursor.peek() is not END:
        start = cursor.at
        for face in _faces(cursor):
            yield face, [card for card in rules.deck.cards if face in (card, card.face)]
        if cursor.at > start:
            continue
        back, word = cursor.take(*rules.packs), cursor.peek()
        if back and word.word in ranks and word.text != "a":  # as in "eir Red Ace"
            fits = (back, ranks[word.word])
            yield f"{back} {word.text}", [c for c in rules.deck.cards if (c.back, c.rank) == fits]
        cursor.at = start + 1


def _faces(cursor: Cursor) -> tuple[Face, ...]:
    """The cards that come next, if any do."""
    if cursor.peek().text in _ALSO_WORDS:
        return ()
    if cursor.peek(1).text in _ALSO_WORDS and not cursor.sees(*cursor.state.ruleset.packs):
        return ()  # as in "an ad"
    if cards := cursor.maybe_cards():
        return cards
    face = cursor.maybe_face()
    return (face,) if face else ()
