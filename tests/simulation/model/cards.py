"""The model's cards: what they score, and which one is dealt. A card is text, as in "Red AS"."""

import hmac
import re
from collections import Counter
from functools import cache

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("C", "D", "H", "S")
CARD = re.compile(r"(?:Red|Blue|Fish|Corporate|Gold|Sea Green) (?:10|[2-9JQKA])[CDHS]\b")


@cache
def pack(back):
    return tuple(f"{back} {rank}{suit}" for suit in SUITS for rank in RANKS)


def back_of(card):
    return card.rpartition(" ")[0]


def face_of(card):
    return card.rpartition(" ")[2]


def rank_of(card):
    return face_of(card)[:-1]


def suit_of(card):
    return card[-1]


def contained(cards, ace_low):
    """Every ranking that some of these cards make."""
    ranks = {rank_of(card) for card in cards}
    most, second, *_ = [*sorted(Counter(map(rank_of, cards)).values(), reverse=True), 0, 0]
    ladder = [*RANKS, "A"][0 if ace_low else 1 :]
    straight = any(ranks == set(ladder[low : low + 5]) for low in range(len(ladder) - 4))
    flush = len(cards) == 5 and len(set(map(suit_of, cards))) == 1
    made = {
        "five of a kind": most == 5,
        "royal flush": flush and ranks == {"10", "J", "Q", "K", "A"},
        "straight flush": flush and straight,
        "four of a kind": most >= 4,
        "full house": most == 3 and second == 2,
        "flush": flush,
        "straight": straight,
        "three of a kind": most >= 3,
        "two pair": second >= 2,
        "pair": most >= 2,
    }
    return [ranking for ranking, is_made in made.items() if is_made]


def lot(secret, *parts):
    words = ",".join(f'"{part}"' if isinstance(part, str) else str(part) for part in parts)
    return hmac.digest(secret, f"[{words}]".encode(), "sha256")
