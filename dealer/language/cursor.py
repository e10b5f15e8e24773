"""A scanner that knows how players and cards are written."""

import re
from collections.abc import Collection, Iterable
from itertools import takewhile

from dealer.config import Deeds
from dealer.language import card_groups, faces, names
from dealer.language.faces import PLURAL_RANKS, RANK_WORDS, SHORT_FACE, SUIT_WORDS
from dealer.language.scanner import Scanner
from dealer.language.tokens import Gap, Token, words
from rules.errors import Refusal, suggestion
from rules.model.cards import FACES, Card, Face, backed, listed
from rules.model.state import State
from rules.office import roster

_SHORT_CARD = re.compile(r"[a-z]?(10|[2-9jqk])[shdc]|t[shdc]|ac")
_SHORT_ACE = re.compile(r"[A-Za-z]?A[SHDC]")  # in lower case, these are "as", "had" and "was"
_NEXT_COMMAND = {"i", "reveal", "preview", "trade", "attack"}
_JOINING = ("and", "&", "+", ";", "/", "together with", "along with", "plus")
_BEFORE_CARD = ("the", "my", "eir", "his", "her", "their", "your", "a", "an")
_NO_DEEDS = Deeds.model_construct()


class Cursor(Scanner):
    """Reads the players and cards in one writer's text.

    A `maybe_` method moves on only if it finds something. Its plain form raises a Refusal instead.
    """

    def __init__(self, text: str, state: State, sender: int | None, forum: bool) -> None:
        super().__init__(text)
        self.state, self.sender, self.forum = state, sender, forum
        self.names = roster.names(state)
        self.index = names.index(tuple(self.names.items()))
        rules = state.ruleset
        coined = (*rules.packs, *rules.deck.names, *rules.extra_suits, *rules.extra_ranks)
        self._card_words = {words(name)[0] for name in coined if not name.isdigit()}
        self.inner_at: int | None = None  # where the last command inside another began
        self.partner: int | None = None  # of the last Trade statement in this message
        self.first_words: Collection[str] = ()  # of the commands, if it is those that are read
        self.deeds = _NO_DEEDS  # the nomic's own words for business that is not the Dealer's
        self.last_cards: tuple[Face, ...] = ()  # those just spoken of, which "them" may mean

    @property
    def own_names(self) -> list[str]:
        """The names that the writer answers to."""
        return [name for name, player in self.names.items() if player == self.sender]

    def maybe_player(self) -> int | None:
        """The player with the longest name that comes next. "Mary, Jane" is not Mary Jane."""
        for _, name, player in self.index.beginning(self.peek().word):
            if all(self._has_at(place, token) for place, token in enumerate(name)):
                self.at += len(name)
                return player
        return None

    def player(self) -> int:
        if player := self.maybe_player():
            return player
        meant = self.index.meant(self.peek().word) if self.peek().word else None
        hint = f" Did you mean {meant}?" if meant else ' Send "points" for the list of players.'
        raise self.expected("a player's name", hint)

    def maybe_card(self) -> Face | None:
        """A Card, or only a Face if no Back was written."""
        start = self.at
        if not self.sees(*self.state.ruleset.packs):
            self.take(*_BEFORE_CARD)
            if self.peek(-1).word == "a" and self.peek().word in ("of", *SUIT_WORDS):
                self.at = start  # That "a" is an Ace.
        back = self.take(*self.state.ruleset.packs)
        face = faces.read(self, self.state.ruleset, after_back=bool(back))
        if face and not back and self.take("("):
            back = self.take(*self.state.ruleset.packs)
            self.take("back", "pack")
            face = face if back and self.take(")") else None
        if not face:
            self.at = start
            return None
        return backed(back, face) if back else face

    def peek_card(self) -> Face | None:
        """The card that comes next, if one does. The cursor stays where it is."""
        return self.foresee(self.maybe_card)

    def card(self) -> Face:
        if card := self.maybe_card():
            return card
        raise self.expected("a card", self.card_hint())

    def cards(self) -> tuple[Face, ...]:
        """A list of cards, which must come next."""
        spaced = self.peek().gap == Gap.PARAGRAPH  # Some clients double every line break.
        cards = self._group([]) or [self.card()]
        while len(cards) <= max(len(FACES), len(self.state.ruleset.deck.cards)):
            start = self.at
            joined = self.take(*_JOINING) or self.peek().comma or self.peek().bullet
            gap = self.peek().gap
            if group := self._group(cards):
                cards += group
                continue
            card = self.maybe_card()
            if not card or (not joined and not spaced and _may_be_initials(card, gap, cards)):
                self.at = start
                return tuple(cards)
            cards.append(card)
        raise Refusal("That is more cards than there are.")

    def card_ahead(self, within: int = 12) -> bool:
        """Whether any of the next few tokens looks like a card, even if it is miswritten."""
        near = takewhile(lambda token: token.word not in _NEXT_COMMAND, self.rest(within))
        return self._sees_cards() or any(map(self._is_cardish, near))

    def card_after_name(self) -> bool:
        """Whether a card comes soon, perhaps after a player's name."""
        start = self.at
        self.take("to")
        found = self.card_ahead(5) or bool(self.maybe_player() and self.card_ahead(6))
        self.at = start
        return found

    def card_hint(self) -> str:
        """A sentence for one who has miswritten the card here."""
        backs = self.state.ruleset.packs
        word = self.peek(1 if self.peek().word in _BEFORE_CARD else 0).text
        near = "" if word.casefold() in map(str.casefold, backs) else suggestion(word, backs)
        return near or f" A card is written like {backs[0]} AS or {backs[-1]} 10H."

    def may_begin_card(self) -> bool:
        """A quick test, which spares most words the trouble of being read as a card."""
        token = self.peek(1 if self.peek().word in (*_BEFORE_CARD, "both") else 0)
        word = token.word
        is_rank = word[:1].isdigit() or word in RANK_WORDS or word in PLURAL_RANKS
        return is_rank or word in ("of", "the", "my") or self.is_card_token(token)

    def is_card_token(self, token: Token) -> bool:
        return self.is_card_word(token.word) or bool(_SHORT_ACE.fullmatch(token.text))

    def is_card_word(self, word: str) -> bool:
        """Whether the word is a Back, a Suit, a card's name, or a whole face such as `10h`."""
        return word in self._card_words or word in SUIT_WORDS or bool(_SHORT_CARD.fullmatch(word))

    def maybe_cards(self) -> tuple[Face, ...]:
        """The list of cards that comes next, if one does."""
        return self.cards() if self._sees_cards() else ()

    def _sees_cards(self) -> bool:
        return bool(self.foresee(lambda: self._group([]) or self.maybe_card()))

    def _group(self, before: list[Face]) -> list[Face]:
        if self._is_plain_card():  # which most are, and need not be tried in every other way
            return []
        return card_groups.read(self, self.state.ruleset.packs, self.maybe_face, before)

    def _is_plain_card(self) -> bool:
        """Whether a Back and a short face come next, as in `Red AS`, or else no card at all."""
        word = self.peek().word
        if word in self._card_words:
            return bool(SHORT_FACE.fullmatch(self.peek(1).word))
        return word not in ("its", "their", "both") and not self.may_begin_card()

    def maybe_face(self) -> Face | None:
        """A Rank and a Suit, as in `10H` or "Aces of Spades"."""
        word = self.peek().word
        rank = RANK_WORDS.get(word) or PLURAL_RANKS.get(word)
        if rank and self.peek(1).word == "of" and (suit := SUIT_WORDS.get(self.peek(2).word)):
            self.at += 3
            return Face(rank + suit)
        return faces.read(self, self.state.ruleset, after_back=True)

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


def _may_be_initials(card: Face, gap: Gap, before: Iterable[Face]) -> bool:
    """Whether this may be a signature: a lone "JD" need not be the Jack of Diamonds."""
    if isinstance(card, Card) or not card.isalpha():
        return False
    return gap == Gap.PARAGRAPH or (gap == Gap.LINE and all(isinstance(c, Card) for c in before))


def with_backs(cards: Iterable[Face]) -> tuple[Card, ...]:
    """The same cards. Refuses if any was written with no Back."""
    cards = tuple(cards)
    if bare := [card for card in cards if not isinstance(card, Card)]:
        raise Refusal(f"Name every card with its Back. It is missing from {listed(bare)}.")
    return tuple(card for card in cards if isinstance(card, Card))


def with_own_back(face: Face, hand: Iterable[Card], of_packs: str = "") -> Card:
    """The card that a player means by a face: the only such card in eir hand."""
    if isinstance(face, Card):
        return face
    held = [card for card in hand if card.face == face]
    if not held:
        raise Refusal(f'You hold no {face}{of_packs}. Send "hand" to see your cards.')
    if held[1:]:
        raise Refusal(f"You hold {' and '.join(held)}. Write the Back, to say which you mean.")
    return held[0]


def read_cards(text: str, state: State) -> tuple[Card, ...]:
    """Cards that the Minister typed, in any form that mail takes."""
    cursor = Cursor(" ".join(text.split()), state, None, forum=False)
    cards = cursor.cards()
    cursor.take("and", ";", "/", ".")
    if cursor.rest(1):
        raise cursor.expected("a card", cursor.card_hint())
    return with_backs(cards)


def begins_alone(cursor: Cursor, opener: str) -> bool:
    """Whether the opener just read begins its sentence or line, and is no part of wrapped prose."""
    back = -len(words(opener))
    first, before = cursor.peek(back), cursor.peek(back - 1)
    is_inner = cursor.at + back == cursor.inner_at
    if first.gap == Gap.PARAGRAPH or first.bullet or before.word == ";" or is_inner:
        return True
    return first.gap == Gap.LINE or cursor.is_stop(back - 1)


def ends_alone(cursor: Cursor) -> bool:
    """Whether the sentence or line ends here, and not as a question."""
    cursor.take_near("please")
    word = cursor.peek().word
    return not word.startswith("?") and (cursor.at_line_end() or word == ";")
