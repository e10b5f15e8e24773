"""The chain of seals, by which a journal cannot be rewritten unnoticed.

An entry's hash is its leaf, and its seal is the hash of that leaf and the seal before it.
"""

import hmac
import json
from hashlib import sha256
from typing import NamedTuple

BEFORE_FIRST = bytes(32)
NONCE_BYTES = 16

_PARTED = b',"parted":true}'  # how the body of an entry ends, if its deals are sealed apart too


class Parts(NamedTuple):
    """The hashes that make up the leaf of a deal: one for the entry, and one for each player."""

    whole: bytes  # the hash of the whole entry
    hashes: tuple[bytes, ...]  # of each part
    opened: tuple[tuple[bytes, bytes], ...] = ()  # a nonce and a text

    def leaf(self) -> bytes:
        return sha256(b"dealer-leaf-2" + self.whole + b"".join(self.hashes)).digest()


class Link(NamedTuple):
    """One entry in the chain. While it is not opened, it has no nonce and no body."""

    number: int
    leaf: bytes
    seal: bytes
    nonce: bytes | None = None
    body: bytes | None = None
    parts: Parts | None = None  # if only some of its parts are opened


def leaf(nonce: bytes, body: bytes) -> bytes:
    """Hash an entry. The nonce stops anyone from guessing its cards."""
    every = parts(nonce, body)
    return every.leaf() if every.hashes else every.whole


def parts(nonce: bytes, body: bytes) -> Parts:
    """An entry's parts, all opened: one for each player's deal, if the entry is `parted`."""
    opened = tuple(
        (hmac.digest(nonce, str(place).encode(), "sha256")[:NONCE_BYTES], text)
        for place, text in enumerate(_deals(body) if body.endswith(_PARTED) else ())
    )
    whole = sha256(b"dealer-leaf-1" + nonce + body).digest()
    return Parts(whole, tuple(part(*each) for each in opened), opened)


def part(nonce: bytes, text: bytes) -> bytes:
    """Hash one player's part of a deal."""
    return sha256(b"dealer-part-1" + nonce + text).digest()


def seal(previous: bytes, leaf: bytes) -> bytes:
    """Hash a leaf onto the seal before it, so that the result vouches for every entry so far."""
    return sha256(b"dealer-seal-1" + previous + leaf).digest()


def _deals(body: bytes) -> list[bytes]:
    try:
        entry = json.loads(body)
        deals = [
            [entry["number"], event["taker"], event["cards"]]
            for event in entry["events"]
            if event["is"] == "dealing.dealt/1"
        ]
    except (ValueError, LookupError, TypeError, RecursionError):
        return []  # An audit hashes whatever is stored, and reports that it cannot be read.
    return [json.dumps(deal, separators=(",", ":")).encode() for deal in deals]
