"""A scanner that knows how players and cards are written."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile

from dealer.language.scanner import Scanner
from dealer.language.tokens import Gap, Token, excerpt, tokenize
from rules.errors import Refusal, suggestion
from rules.model.cards import FACES, RANKS, SUITS, Card, Face, backed, face_of, listed
from rules.model.ranking import Ranking
from rules.model.state import State
from rules.office import roster

_SPELLED = "two three four five six seven eight nine ten jack queen king ace"
RANK_WORDS = {
    **{rank.lower(): rank for rank in RANKS},
    **dict(zip(_SPELLED.split(), RANKS, strict=True)),
    "t": "10",
    "deuce": "2",
}
SUIT_WORDS = {
    word: letter
    for (letter, name), symbol in zip(SUITS.items(), "♠♥♦♣", strict=True)
    for word in (name.lower(), name.lower()[:-1], symbol)
}
_FACE = re.compile(r"(10|[2-9tjqka])([shdc])")
_NEXT_COMMAND = {"i", "reveal", "preview", "trade", "attack"}
_BEFORE_CARD = ("the", "my", "eir", "his", "her", "their", "your", "a", "an")
_AFTER_AS = {"a", "an", *(ranking.split()[0].lower() for ranking in Ranking)}


class Cursor(Scanner):
    def __init__(self, text: str, state: State, sender: int | None, forum: bool) -> None:
        super().__init__(text)
        self.state, self.sender, self.forum = state, sender, forum
        self.names = roster.names(state)
        self._by_first_word = _indexed(tuple(self.names.items()))
        self.partner: int | None = None  # of the last Trade statement in this message

    def maybe_player(self) -> int | None:
        """The player with the longest name that comes next. "Mary, Jane" is not Mary Jane."""
        for name, player in self._by_first_word.get(self.peek().word, ()):
            if all(self._has_at(place, token) for place, token in enumerate(name)):
                self.at += len(name)
                return player
        return None

    def player(self) -> int:
        if player := self.maybe_player():
            return player
        hints = (suggestion(excerpt(self.rest(size)), self.names) for size in (1, 2, 4))
        hint = next(filter(None, hints), ' Send "points" for the list of players.')
        raise self.expected("a player's name", hint)

    def maybe_card(self) -> Face | None:
        """A Card, or only a Face if no Back was written."""
        start = self.at
        if not self.sees(*self.state.ruleset.packs):
            self.take(*_BEFORE_CARD)
            if self.peek(-1).word == "a" and self.peek().word in ("of", *SUIT_WORDS):
                self.at = start  # That "a" is an Ace.
        back = self.take(*self.state.ruleset.packs)
        face = self._face(bool(back))
        if face and not back and self.take("("):
            back = self.take(*self.state.ruleset.packs)
            self.take("back", "pack")
            face = face if back and self.take(")") else None
        if not face:
            self.at = start
            return None
        return backed(back, face) if back else face

    def card(self) -> Face:
        if card := self.maybe_card():
            return card
        raise self.expected("a card", self.card_hint())

    def cards(self) -> tuple[Face, ...]:
        spaced = self.peek().gap == Gap.PARAGRAPH  # Some clients double every line break.
        cards = [self.card()]
        while len(cards) <= max(len(FACES), len(self.state.ruleset.deck.cards)):
            start = self.at
            joined = self.take("and", "&", "+", ";", "/") or self.peek().comma or self.peek().bullet
            gap = self.peek().gap
            card = self.maybe_card()
            if not card or (not joined and not spaced and _may_be_initials(card, gap, cards)):
                self.at = start
                return tuple(cards)
            cards.append(card)
        raise Refusal("That is more cards than there are.")

    def card_ahead(self, within: int = 12) -> bool:
        """Something near here looks like a card, even if it cannot be read as one."""
        start = self.at
        readable, self.at = self.maybe_card(), start
        near = takewhile(lambda token: token.word not in _NEXT_COMMAND, self.rest(within))
        return bool(readable) or any(map(self._is_cardish, near))

    def card_after_name(self) -> bool:
        start = self.at
        self.take("to")
        found = self.card_ahead(5) or bool(self.maybe_player() and self.card_ahead(6))
        self.at = start
        return found

    def card_hint(self) -> str:
        backs = self.state.ruleset.packs
        word = self.peek(1 if self.peek().word in _BEFORE_CARD else 0).text
        near = "" if word.casefold() in map(str.casefold, backs) else suggestion(word, backs)
        return near or f" A card is written like {backs[0]} AS or {backs[-1]} 10H."

    def _has_at(self, place: int, expected: Token) -> bool:
        written = self.peek(place)
        parted = place > 0 and written.comma and not expected.comma
        return written.word == expected.word and not parted

    def _is_cardish(self, token: Token) -> bool:
        word = token.word
        if word in ("as", "ah", "ad"):
            return token.text.isupper()
        backs = map(str.casefold, self.state.ruleset.packs)
        return bool(re.fullmatch(r"(\d\d?|[tjqka])[shdc]", word)) or word in (*SUIT_WORDS, *backs)

    def _extra_face(self) -> Face | None:
        """A face that an amendment has added: "Joker", "10 of Stars", "Knight of Hearts", "11H"."""
        rules = self.state.ruleset
        if rules.extra_cards and (name := self.take(*rules.deck.names)):
            return rules.deck.names[name]
        if not rules.extra_suits and not rules.extra_ranks:
            return None
        ranks, suits, word = rules.deck.rank_words, rules.deck.suit_words, self.peek().word
        if word[:-1].isdigit() and word[:-1] in rules.extra_ranks and word[-1] in suits:
            self.at += 1
            return face_of(word[:-1], suits[word[-1]])
        ahead = 2 if self.peek(1).word == "of" else 1
        rank, suit = ranks.get(word), (suits | SUIT_WORDS).get(self.peek(ahead).word)
        if rank and suit and (rank in rules.extra_ranks or suit in rules.extra_suits):
            self.at += ahead + 1
            return face_of(rank, suit)
        return None

    def _sees_coined_name(self) -> bool:
        """Tells the word in "as Twins" from the Ace of Spades."""
        self.at += 1
        seen = self.peek().gap == Gap.SPACE and not self.peek().comma
        names = self.sees(*self.state.ruleset.coined) if seen else []
        self.at -= 1
        return any(name not in self.state.ruleset.packs for name in names)

    def _face(self, after_back: bool) -> Face | None:
        if extra := self._extra_face():
            return extra
        word = self.peek().word
        if word == "as" and not after_back and self._sees_coined_name():
            return None
        if word == "as" and not after_back and self._names_a_ranking():
            return None
        if short := _FACE.fullmatch(word):
            self.at += 1
            return Face(RANK_WORDS[short[1]] + short[2].upper())
        ahead = 2 if self.peek(1).word == "of" else 1
        if word in RANK_WORDS and (suit := SUIT_WORDS.get(self.peek(ahead).word)):
            self.at += ahead + 1
            return Face(RANK_WORDS[word] + suit)
        return None

    def _names_a_ranking(self) -> bool:
        """Tells the word in "as a pair" from the Ace of Spades."""
        following = (self.peek(ahead).word for ahead in (2, 3))
        return self.peek(1).word in _AFTER_AS and SUIT_WORDS.keys().isdisjoint(following)


@lru_cache(maxsize=8)
def _indexed(names: tuple[tuple[str, int], ...]) -> dict[str, list[tuple[list[Token], int]]]:
    """Each name's tokens and player, by its first word, and longest first."""
    spelled = [(list(tokenize(f"x {name}"))[1:], player) for name, player in names]
    index: dict[str, list[tuple[list[Token], int]]] = {}
    for tokens, player in sorted(spelled, key=lambda each: -len(each[0])):
        index.setdefault(tokens[0].word, []).append((tokens, player))
    return index


def _may_be_initials(card: Face, gap: Gap, before: Iterable[Face]) -> bool:
    """A lone "JD" under a command is as likely the writer as the Jack of Diamonds."""
    if isinstance(card, Card) or not card.isalpha():
        return False
    return gap == Gap.PARAGRAPH or (gap == Gap.LINE and all(isinstance(c, Card) for c in before))


def with_backs(cards: Iterable[Face]) -> tuple[Card, ...]:
    cards = tuple(cards)
    if bare := [card for card in cards if not isinstance(card, Card)]:
        raise Refusal(f"Name every card with its Back. It is missing from {listed(bare)}.")
    return tuple(card for card in cards if isinstance(card, Card))


def read_cards(text: str, state: State) -> tuple[Card, ...]:
    """Cards that the Minister typed, in any form that mail takes."""
    cursor = Cursor(" ".join(text.split()), state, None, forum=False)
    cards = cursor.cards()
    cursor.take("and", ";", "/", ".")
    if cursor.rest(1):
        raise cursor.expected("a card", cursor.card_hint())
    return with_backs(cards)
