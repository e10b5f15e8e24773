"""Keeps hidden cards out of the office's published words: reasons, notes and corrections."""

import re
from collections.abc import Iterator

from dealer.language.cursor import Cursor
from dealer.language.faces import PLURAL_RANKS, SHORT_FACE, rank_words
from dealer.language.tokens import END
from rules.engine import views
from rules.errors import Refusal
from rules.model.action import Entry
from rules.model.cards import Card, Face
from rules.model.state import State

_FREE_TEXT = ("reason", "text", "salt_from")  # the fields of an action that hold its author's words
_ALSO_WORDS = ("as", "As", "ah", "Ah", "ad", "Ad")


def check(entry: Entry, before: State, after: State, writer: int | None) -> None:
    """Refuse an entry of the office's whose words name a card in a hand or a face-down pile.

    `writer` is the player who mailed them, if one did. Anyone but the Minister is refused for any
    card at all, or the answer would tell em who holds what. So is a draw, or it would be foreseen.
    """
    if entry.actor != "minister":
        return
    may_know = writer in (None, before.dealer) and not any(e.by_chance for e in entry.events)
    hidden = {*views.hidden(before), *views.hidden(after)}
    for text in filter(None, (entry.note, *(getattr(entry.action, it, "") for it in _FREE_TEXT))):
        for state in {id(each.ruleset): each for each in (before, after)}.values():
            for name, cards in named(text, state):
                if not may_know or not hidden.isdisjoint(cards):
                    raise Refusal(
                        f"These words would be published, so leave {name} out of them. "
                        "Cite the proposal, the judgement or the entry instead. If that is no "
                        'card, set its letter apart, as in "Rule 2(d)".'
                    )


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
