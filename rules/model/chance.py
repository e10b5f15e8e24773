"""Fair dealing: every lot follows from a secret that was committed to beforehand."""

import hashlib
import hmac
import json
from collections.abc import Iterable

from rules.model.budget import spend
from rules.model.cards import Card

_compact = json.JSONEncoder(separators=(",", ":")).encode


def commitment(secret: bytes) -> str:
    """The hash that is published for a secret, so that it cannot be swapped later."""
    return hashlib.sha256(b"dealer-secret-1" + secret).hexdigest()


def lot(secret: bytes, *words: str | int) -> bytes:
    """A pseudo-random value for these words. Of several things, that with the lowest is drawn."""
    spend(4)
    return hmac.digest(secret, _compact(words).encode(), "sha256")


def draw(secret: bytes, salt: str, player: int, nth: int, pool: Iterable[Card]) -> Card:
    """Draw a player's nth card of the term from the pool.

    Each card has its own lot. With a shared counter, or a hash modulo the size of the pool,
    the Dealer could steer cards by reordering deals.
    """
    return min(pool, key=lambda card: lot(secret, "draw", salt, player, nth, card))
