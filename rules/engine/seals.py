"""The chain of seals, by which a journal cannot be rewritten unnoticed."""

from hashlib import sha256
from typing import NamedTuple

BEFORE_FIRST = bytes(32)
NONCE_BYTES = 16


class Link(NamedTuple):
    """One entry in the chain. While it is not opened, it has no nonce and no body."""

    number: int
    leaf: bytes
    seal: bytes
    nonce: bytes | None = None
    body: bytes | None = None


def leaf(nonce: bytes, body: bytes) -> bytes:
    """Hash an entry. The nonce stops anyone from guessing its cards."""
    return sha256(b"dealer-leaf-1" + nonce + body).digest()


def seal(previous: bytes, leaf: bytes) -> bytes:
    """Hash a leaf onto the seal before it, so that the result vouches for every entry so far."""
    return sha256(b"dealer-seal-1" + previous + leaf).digest()
