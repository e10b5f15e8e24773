"""A stretch of a sentence in outline, with its cards and players picked out.

"I give Zoë my Red 2C for 1 point" has the words `i give PLAYER my CARDS for N point`. The writer's
own name is ME, and the Dealer's is `dealer`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from dealer.language.cursor import Cursor
from dealer.language.tokens import Token, word_set
from rules.model.cards import Face

_OWNERS = word_set("my her his eir their your")
_BEFORE_NAMES = word_set("with to from and give offer w / thanks hi trade")
_BEFORE_PLURALS = word_set("both two three four five all of")
_ALSO_WORDS = word_set("as As ah Ah ad Ad")
_SHORT = {("'", "m"): "am", ("'", "s"): "'s", ("'", "ll"): "'ll", ("'", "d"): "'d"}
_SHORT |= {("'", "ve"): "have", ("'", "re"): "are", ("w", "/"): "with"}
_ABBREVIATED = {"im": "i am", "w": "with"}


@dataclass
class Clause:
    """The words of an outline, and the cards and players that its CARDS and PLAYER stand for."""

    words: list[str] = field(default_factory=list)
    cards: list[tuple[Face, ...]] = field(default_factory=list)  # one list for each CARDS
    players: list[int] = field(default_factory=list)  # one for each PLAYER
    end: int = 0  # where it ends among the tokens, which a list of cards may have moved on
    partner: int | None = None  # the player of the last statement in the message
    last_cards: tuple[Face, ...] = ()  # those of the sentence before, which "them" may mean

    @cached_property
    def text(self) -> str:
        return " ".join(self.words)

    def has(self, pattern: str) -> bool:
        """Whether a regular expression matches whole words somewhere in the text."""
        return bool(re.search(rf"(?<!\S)(?:{pattern})(?!\S)", self.text))

    def has_any(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words)


def outline(cursor: Cursor, start: int, end: int) -> Clause:
    """The clause between two places. The cursor stays where it is."""
    clause, place = Clause(partner=cursor.partner), cursor.at
    cursor.at = start
    while cursor.at < end:
        if cursor.peek().comma and clause.words:
            clause.words.append(",")
        clause.words += _cards(cursor, clause) or _player(cursor, clause) or _word(cursor).split()
    clause.end, cursor.at = cursor.at, place
    return clause


def _cards(cursor: Cursor, clause: Clause) -> list[str]:
    first = cursor.peek()
    if not cursor.may_begin_card() or first.text in _ALSO_WORDS or _is_plural(first, clause.words):
        return []
    if not (cards := cursor.maybe_cards()):
        return []
    clause.cards.append(cards)
    return [first.word, "CARDS"] if first.word in _OWNERS else ["CARDS"]


def _is_plural(token: Token, before: Sequence[str]) -> bool:
    """Tell "two 7s" from the Seven of Spades."""
    return bool(re.fullmatch(r"\d+s", token.text)) and not _BEFORE_PLURALS.isdisjoint(before[-2:])


def _player(cursor: Cursor, clause: Clause) -> list[str]:
    # A name may be a word too, such as Will, so in lower case it needs a name's place.
    if cursor.peek().text.islower() and clause.words and clause.words[-1] not in _BEFORE_NAMES:
        return []
    player = cursor.maybe_player()
    if not player and _is_dealers_first_name(cursor):
        cursor.at += 1
        return ["dealer"]
    if not player:
        return []
    if player == cursor.sender:
        return ["ME"]
    if player == cursor.state.dealer:
        return ["dealer"]
    clause.players.append(player)
    return ["PLAYER"]


def _is_dealers_first_name(cursor: Cursor) -> bool:
    word = cursor.peek().word
    named = {player for _, _, player in cursor.index.beginning(word)}
    return len(word) > 2 and named == {cursor.state.dealer}


def _word(cursor: Cursor) -> str:
    word, after = cursor.peek().word, cursor.peek(1).word
    cursor.at += 1
    if short := _SHORT.get((word, after)):
        cursor.at += 1
        return short
    return "N" if word.isdecimal() else _ABBREVIATED.get(word, word)
