"""A public beacon such as drand's quicknet: when its rounds come out, and which are genuine."""

import hashlib
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from typing import Annotated

from msgspec import Meta

from rules.errors import Refusal
from rules.model.text import counted
from rules.model.values import Value

QUICKNET_KEY = (
    "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c"
    "8c4b450b6a0a6c3ac6a5776a2d1064510d1fec758c921cc22b0e17e63aaf4bcb"
    "5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
)
_DOMAIN = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"

Seconds = Annotated[int, Meta(ge=1, le=86_400)]


class Beacon(Value, frozen=True):
    """The ruleset's `[beacon]`: whether chance waits for a beacon, and for which."""

    enabled: bool = False
    public_key: str = QUICKNET_KEY
    genesis_time: Annotated[int, Meta(ge=0, le=2**32)] = 1692803367  # of round 1, in Unix time
    period: Seconds = 3
    delay_seconds: Seconds = 3

    def round_after(self, moment: datetime) -> int:
        """The first round that comes out more than `delay_seconds` after a moment."""
        elapsed = int(moment.timestamp()) + self.delay_seconds - self.genesis_time
        return max(elapsed // self.period + 2, 1)

    def time_of(self, number: int) -> datetime:
        """When a round comes out."""
        return datetime.fromtimestamp(self.genesis_time + (number - 1) * self.period, UTC)

    def clauses(self) -> Iterator[tuple[str, str]]:
        """These rules in English, each sentence under a key."""
        if not self.enabled:
            return
        delay = counted(self.delay_seconds, "second")
        yield "beacon", f"Every draw waits for a round of a public beacon, over {delay} later."
        if Beacon(delay_seconds=self.delay_seconds, enabled=True) == self:
            yield "beacon chain", "The beacon is drand's quicknet."
            return
        pace = f"every {counted(self.period, 'second')} from Unix time {self.genesis_time}"
        yield "beacon chain", f"The beacon has a round {pace}, and the key {self.public_key}."

    def check_chain(self) -> None:
        """Refuse a key under which no round, or any round, would be genuine.

        With quicknet's key and other times, the rounds that are named could be out already.
        """
        from py_arkworks_bls12381 import G2Point

        quicknet = Beacon(self.enabled, delay_seconds=self.delay_seconds)
        if self.public_key == QUICKNET_KEY and self != quicknet:
            raise Refusal(
                f"beacon: quicknet has genesis_time = {quicknet.genesis_time} and period = "
                f"{quicknet.period}. For another chain, give its public_key too. To wait longer, "
                "set delay_seconds."
            )
        try:
            key = G2Point.from_compressed_bytes(bytes.fromhex(self.public_key))
        except ValueError:
            key = G2Point.identity()
        if key == G2Point.identity() or key.to_compressed_bytes().hex() != self.public_key:
            raise Refusal(
                "beacon.public_key is not a BLS12-381 key on G2. Copy its 192 lowercase hex "
                "digits from the beacon's /info."
            )


@lru_cache(maxsize=1024)
def is_signed(public_key: str, number: int, signature: str) -> bool:
    """Whether this is the beacon's signature of a round. Both are in lowercase hex."""
    from py_arkworks_bls12381 import GT, G1Point, G2Point  # A game with no beacon never loads it.

    try:
        key = G2Point.from_compressed_bytes(bytes.fromhex(public_key))
        point = G1Point.from_compressed_bytes(bytes.fromhex(signature))
        message = hashlib.sha256(number.to_bytes(8, "big")).digest()
    except (ValueError, OverflowError):
        return False
    # A second spelling of one signature would be a second roll.
    if point == G1Point.identity() or point.to_compressed_bytes().hex() != signature:
        return False
    return GT.pairing_check([-point, G1Point.hash_to_curve(message, _DOMAIN)], [G2Point(), key])
