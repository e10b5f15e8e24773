"""Fair dealing: every lot follows from a secret that was committed to beforehand."""

import hashlib
import hmac
import json
from collections.abc import Iterable

from rules.model.cards import Card

_compact = json.JSONEncoder(separators=(",", ":")).encode


def commitment(secret: bytes) -> str:
    return hashlib.sha256(b"dealer-secret-1" + secret).hexdigest()


def lot(secret: bytes, *words: str | int) -> bytes:
    """A ticket in a lottery that the lowest wins."""
    return hmac.digest(secret, _compact(words).encode(), "sha256")


def draw(secret: bytes, salt: str, player: int, nth: int, pool: Iterable[Card]) -> Card:
    """The player's nth card of the term.

    Each card has its own lot. With a shared counter, or a hash modulo the size of the pool,
    the Dealer could steer cards by reordering deals.
    """
    return min(pool, key=lambda card: lot(secret, "draw", salt, player, nth, card))
