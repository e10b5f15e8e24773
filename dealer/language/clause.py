"""A sentence, or a stretch of one, in outline: with its cards and players picked out.

"I give Zoë my Red 2C for 1 point" has the words `i give PLAYER my CARDS for N point`. The writer's
own name is ME, and the Dealer's is `dealer`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from dealer.language import english
from dealer.language.cursor import Cursor
from dealer.language.faces import PLURAL_RANKS, RANK_WORDS
from dealer.language.tokens import BRACES, END, Gap, Token, excerpt, word_set
from rules.model.cards import Face

# A line that ends in one of these is unfinished, and a line that begins with one goes on.
DANGLING = (
    english.DETERMINERS - {"all", "no"}
    | english.PREPOSITIONS
    | english.AUXILIARIES
    | english.CONDITIONS
    | word_set("i you e he she we they who that which and or but so then because hereby not")
)
_LONGEST = 100  # words in a sentence
_BEFORE_NAMES = english.PREPOSITIONS | word_set("and give offer accept thanks hi trade /")
_SHORT = {("'", "m"): "am", ("'", "s"): "'s", ("'", "ll"): "'ll", ("'", "d"): "'d"}
_SHORT |= {("'", "ve"): "have", ("'", "re"): "are", ("w", "/"): "with"}
_ABBREVIATED = {"im": "i am", "w": "with"}
_ACES = ("as", "ah", "ad")  # These are words too.
_MAY_BE_MORE = english.DETERMINERS.union(
    english.MENTIONS, _ABBREVIATED, _ACES, RANK_WORDS, PLURAL_RANKS, ("both", "of")
)


class Term(NamedTuple):
    """A word of an outline, its place among the tokens, and what it stands for."""

    word: str
    at: int
    cards: tuple[Face, ...] = ()
    player: int | None = None


class Clause:
    """The words of an outline, and the cards and players that its CARDS and PLAYER stand for."""

    def __init__(self, cursor: Cursor, terms: Sequence[Term], end: int) -> None:
        self.cursor, self.terms = cursor, terms
        self.start, self.end = terms[0].at if terms else end, end  # among the tokens
        self.words = [term.word for term in terms]
        self.text = " ".join(self.words)

    def __getitem__(self, part: slice) -> "Clause":
        _, stop, _ = part.indices(len(self.terms))
        end = self.terms[stop].at if stop < len(self.terms) else self.end
        return Clause(self.cursor, self.terms[part], end)

    def __add__(self, later: "Clause") -> "Clause":
        return Clause(self.cursor, [*self.terms, *later.terms], later.end)

    @cached_property
    def cards(self) -> list[tuple[Face, ...]]:
        """One list for each CARDS."""
        return [term.cards for term in self.terms if term.cards]

    @cached_property
    def players(self) -> list[int]:
        """One for each PLAYER."""
        return [term.player for term in self.terms if term.player and term.word == "PLAYER"]

    @cached_property
    def said(self) -> list[str]:
        """The words without the punctuation."""
        return [word for word in self.words if word[-1].isalnum()]

    @property
    def tokens(self) -> list[Token]:
        return self.cursor.tokens[self.start : self.end]

    @property
    def first(self) -> Token:
        return self.cursor.tokens[self.start]

    @property
    def written(self) -> str:
        """The clause as it was typed, fit to be quoted in a letter."""
        return excerpt(self.tokens, 200)

    def has(self, pattern: str) -> bool:
        """Whether a regular expression matches whole words somewhere in the text."""
        return bool(_whole_words(pattern).search(self.text))

    def has_any(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words)

    def cursor_at(self, place: int) -> Cursor:
        """The cursor, moved to one of the words, or past the last."""
        self.cursor.at = self[place:].start
        return self.cursor


def sentence_at(cursor: Cursor, start: int) -> Clause:
    """The outline from here to the end of the sentence, line or item. It moves the cursor."""
    terms: list[Term] = []
    cursor.at = start
    while (token := cursor.peek()) is not END and len(terms) < _LONGEST:
        if terms and token.gap >= Gap.LINE and _begins_anew(cursor, terms):
            break
        if token.comma and terms:
            terms.append(Term(",", cursor.at))
        if _is_plain(cursor, token):
            terms.append(Term(token.word, cursor.at))
            cursor.at += 1
            continue
        is_last = token.word[0] in ".!?" and cursor.is_stop()
        terms += _terms(cursor, terms)
        if is_last and terms[-1].word[0] in ".!?":
            if cursor.peek().word in (")", "]") and not cursor.peek().gap:
                terms += _terms(cursor, terms)
            break
    return Clause(cursor, terms, cursor.at)


def outlines(cursor: Cursor) -> Iterator[Clause]:
    """The outline of each sentence from the cursor on."""
    end = cursor.at
    while (clause := sentence_at(cursor, end)).words:
        end = clause.end
        yield clause


def paragraphs(clauses: Sequence[Clause]) -> Iterator[Sequence[Clause]]:
    """Some consecutive sentences, a paragraph at a time."""
    starts = [at for at, each in enumerate(clauses) if not at or each.first.gap == Gap.PARAGRAPH]
    return (clauses[start:end] for start, end in pairwise([*starts, len(clauses)]))


def _begins_anew(cursor: Cursor, terms: Sequence[Term]) -> bool:
    """Whether the line break at the cursor ends a sentence, and is not just a wrap."""
    token, last = cursor.peek(), terms[-1].word
    dangles = (last in DANGLING or last.endswith("n't")) and not cursor.peek(-1).text[1:].isupper()
    is_apart = token.gap == Gap.PARAGRAPH or token.bullet
    if token.word == BRACES:
        return False
    if _may_be_cards(cursor) and (cursor.peek_card() or not token.word.isalnum()):
        return token.gap == Gap.PARAGRAPH and not (dangles or token.bullet or last == ":")
    if is_apart or last == ":" or not last[-1].isalnum():
        return True
    before_last = terms[-2].word if terms[1:] else ""
    lacks_object = (before_last, len(terms)) == ("i", 2) and token.word != "i"
    if lacks_object or (before_last in ("a", "an") and token.text.islower()):
        return False
    if token.comma:
        return terms[0].word in english.COURTESY and not dangles
    opens = token.word == "i" or (token.word in cursor.first_words and token.word not in DANGLING)
    return not (dangles or token.wrapped) and (opens or not token.text.islower())


def _is_plain(cursor: Cursor, token: Token) -> bool:
    """Whether a word stands for itself, as most do, and begins neither a card nor a name."""
    is_word = token.word.isalpha() and token.word not in _MAY_BE_MORE
    return is_word and not cursor.index.beginning(token.word) and not cursor.is_card_token(token)


def _terms(cursor: Cursor, before: Sequence[Term]) -> Iterator[Term]:
    """Pass over the next list of cards, name or word."""
    start, token = cursor.at, cursor.peek()
    previous = before[-1].word if before else ""
    named = _player(cursor, previous) if cursor.index.beginning(token.word) else None
    after_name, cursor.at = cursor.at, start
    cards = _cards(cursor, previous) if _may_be_cards(cursor) else ()
    if cards and (cursor.at > after_name or previous not in ("with", "to")):
        if token.word in english.DETERMINERS - {"a", "an", "the"}:
            yield Term(token.word, start)
        yield Term("CARDS", start, cards)
    elif named:
        cursor.at = after_name
        yield named
    elif short := _SHORT.get((token.word, cursor.peek(1).word)):
        cursor.at += 2
        yield Term(short, start)
    elif token.word in english.MENTIONS and _is_in_address(cursor):
        cursor.at += 1
        yield Term("ADDRESS", start)
    else:
        cursor.at += 1
        words = "N" if token.word.isdecimal() else _ABBREVIATED.get(token.word, token.word)
        yield from (Term(word, start) for word in words.split())


def _is_in_address(cursor: Cursor) -> bool:
    """Whether the word is a part of a host's name, and so says nothing."""
    is_after = not cursor.peek().gap and cursor.peek(-1).word in (".", "@", "//")
    return is_after or (cursor.peek(1).word == "." and not cursor.peek(2).gap)


def _may_be_cards(cursor: Cursor) -> bool:
    """A quick test, which spares most words the trouble of being read as cards."""
    if not (cursor.may_begin_card() or cursor.peek().word in _ACES):
        return False
    near = map(cursor.peek, range(6))
    return any(token.word in _ACES or cursor.is_card_token(token) for token in near)


def _cards(cursor: Cursor, previous: str) -> tuple[Face, ...]:
    token = cursor.peek()
    is_word = token.word in _ACES and not token.text.isupper()
    if is_word and previous not in cursor.first_words:
        return ()
    counted = previous in ("both", "all", "of", *RANK_WORDS)
    if token.text in PLURAL_RANKS and counted and cursor.peek(1).word != "of":
        return ()  # "Two 7s" is not the Seven of Spades.
    return cursor.maybe_cards()


def _player(cursor: Cursor, previous: str) -> Term | None:
    start, token = cursor.at, cursor.peek()
    player = cursor.maybe_player()
    bearers = {each for _, _, each in cursor.index.beginning(token.word)}
    if not player and len(token.word) > 2 and bearers == {cursor.state.dealer}:
        cursor.at += 1  # The Dealer is greeted by the first word of eir name.
        return Term("dealer", start)
    # A name may be a word too, such as Will, so in lower case it needs a name's place.
    in_place = previous in _BEFORE_NAMES or not previous or cursor.peek().word == "'"
    if not player or (token.text.islower() and not in_place):
        cursor.at = start
        return None
    word = {cursor.state.dealer: "dealer", cursor.sender: "ME"}.get(player, "PLAYER")
    return Term(word, start, player=player)


@lru_cache(maxsize=1024)
def _whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")
