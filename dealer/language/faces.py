"""Reading a card's face, which is its Rank and Suit: "10H", "Ace of Spades", "♠A" or "Joker"."""

import re

from dealer.language.scanner import Scanner
from dealer.language.tokens import Gap
from rules.model.cards import RANK_NAMES, RANKS, SUITS, Face, face_of
from rules.model.ranking import Ranking
from rules.model.ruleset import Ruleset

RANK_WORDS = {
    **{rank.lower(): rank for rank in RANKS},
    **{name.lower(): rank for rank, name in RANK_NAMES.items()},
    "t": "10",
    "deuce": "2",
}
SUIT_WORDS = {
    word: letter
    for (letter, name), symbol in zip(SUITS.items(), "♠♥♦♣", strict=True)
    for word in (name.lower(), name.lower()[:-1], symbol)
}
PLURAL_RANKS = {
    f"{word}es" if word == "six" else f"{word}s": rank
    for word, rank in RANK_WORDS.items()
    if not word.isalpha() or word[1:]
}
SHORT_FACE = re.compile(r"(10|[2-9tjqka])([shdc])")
_AFTER_AS = {"a", "an", *(ranking.split()[0].lower() for ranking in Ranking)}


def rank_words(rules: Ruleset) -> dict[str, str]:
    """Each way of writing a Rank alone, in lower case, with those that were amended in."""
    return RANK_WORDS | rules.deck.rank_words


def suit_words(rules: Ruleset) -> dict[str, str]:
    """Each way of writing a Suit alone, in lower case, with those that were amended in."""
    return SUIT_WORDS | rules.deck.suit_words


def read(scanner: Scanner, rules: Ruleset, *, after_back: bool) -> Face | None:
    """Pass over the face that comes next, if one does. With no Back, "as" may be only a word."""
    if extra := _extra_face(scanner, rules):
        return extra
    word, after = scanner.peek().word, scanner.peek(1)
    if word == "as" and not after_back and _is_the_word_as(scanner, rules):
        return None
    if short := SHORT_FACE.fullmatch(word):
        scanner.at += 1
        return Face(RANK_WORDS[short[1]] + short[2].upper())
    is_suit_first = word in SUIT_WORDS and not word.endswith("s") and after.word in RANK_WORDS
    if is_suit_first and after.gap < Gap.LINE and not after.comma:  # "the Spade Ace", "♠A"
        scanner.at += 2
        return Face(RANK_WORDS[after.word] + SUIT_WORDS[word])
    ahead = 2 if after.word in ("of", "-") else 1
    if word in RANK_WORDS and (suit := SUIT_WORDS.get(scanner.peek(ahead).word)):
        scanner.at += ahead + 1
        return Face(RANK_WORDS[word] + suit)
    return None


def _extra_face(scanner: Scanner, rules: Ruleset) -> Face | None:
    """A face that an amendment has added: "Joker", "10 of Stars", "Knight of Hearts", "11H"."""
    if rules.extra_cards and (named := scanner.longest(rules.deck.names)):
        return named
    if not rules.extra_suits and not rules.extra_ranks:
        return None
    ranks, suits, word = rules.deck.rank_words, rules.deck.suit_words, scanner.peek().word
    if word[:-1].isdigit() and word[:-1] in rules.extra_ranks and word[-1] in suits:
        scanner.at += 1
        return face_of(word[:-1], suits[word[-1]])
    ahead = 2 if scanner.peek(1).word == "of" else 1
    rank, suit = ranks.get(word), (suits | SUIT_WORDS).get(scanner.peek(ahead).word)
    if rank and suit and (rank in rules.extra_ranks or suit in rules.extra_suits):
        scanner.at += ahead + 1
        return face_of(rank, suit)
    return None


def _is_the_word_as(scanner: Scanner, rules: Ruleset) -> bool:
    """Tell the word in "as a pair", "as Twins" or "as promised" from the Ace of Spades."""
    after = scanner.peek(1)
    goes_on = after.gap == Gap.SPACE and not after.comma
    scanner.at += 1
    names = scanner.sees(*rules.coined) if goes_on else []
    scanner.at -= 1
    if any(name not in rules.packs for name in names):
        return True
    if after.word in _AFTER_AS:
        return SUIT_WORDS.keys().isdisjoint(scanner.peek(ahead).word for ahead in (2, 3))
    prose = after.word.isalpha() and after.word not in ("and", "as", "anyway", "for")
    in_capitals = scanner.peek().text == "AS"
    return prose and goes_on and not in_capitals and not SHORT_FACE.fullmatch(after.word)
