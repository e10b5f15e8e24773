"""DKIM signatures (RFC 6376): what each claims to cover, and whether it is genuine."""

import base64
import hashlib
import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass

from dealer.mail.auth.keys import Lookup
from dealer.mail.parsing.headers import Headers, addresses
from dealer.mail.parsing.limits import MEBIBYTE

_MOST_CHECKS = 4
# Beyond these, dkimpy takes quadratic time, or too much memory.
_MOST_SIGNATURE_CHARACTERS = 4096
_MOST_HEADER_CHARACTERS = 65536
_MOST_GAPS = 1_000_000  # spaces, tabs and line ends
MOST_BYTES = 10 * MEBIBYTE
_BLANKS = re.compile(rb"[ \t]+")

# dkimpy logs pieces of the message.
_SILENT = logging.Logger("dkim", logging.CRITICAL + 1)


@dataclass(frozen=True, slots=True)
class Signature:
    """A DKIM signature as it is written, which may or may not be genuine."""

    index: int  # among the fields of its name
    tags: dict[str, str]
    field: str = "dkim-signature"

    @property
    def is_affordable(self) -> bool:
        """Whether it is short enough to be checked in good time."""
        return sum(map(len, self.tags.values())) <= _MOST_SIGNATURE_CHARACTERS

    @property
    def domain(self) -> str:
        """The domain that claims to have signed."""
        return self.tags.get("d", "").lower()

    @property
    def covered(self) -> list[str]:
        """The names of the fields that it signs."""
        return self.tags.get("h", "").lower().split(":")

    @property
    def partial(self) -> bool:
        """Whether it signs only the start of the body, so that anyone can add to that."""
        return "l" in self.tags

    @property
    def number(self) -> int:
        """The signature itself, however its base64 was folded or padded."""
        try:
            return int.from_bytes(base64.b64decode(self.tags.get("b", "") + "=="))
        except ValueError:
            return 0

    @property
    def fingerprint(self) -> str:
        """A hash by which a second use of this signature is recognised."""
        return hashlib.sha256(f"{self.number:x}".encode()).hexdigest()

    def recipients(self, headers: Headers) -> list[str]:
        """The signed To and Cc. Fields of one name are signed from the bottom up."""
        return addresses(
            value
            for name in ("to", "cc")
            for value in headers.all(name)[::-1][: self.covered.count(name)]
        )


def signatures(headers: Headers, field: str = "dkim-signature") -> list[Signature]:
    """The signatures of a message, from the top down."""
    found = []
    for index, value in enumerate(headers.all(field)):
        tags = (tag.partition("=") for tag in "".join(value.split()).split(";"))
        found.append(Signature(index, {name: content for name, _, content in tags}, field))
    return found


def fingerprints(found: Iterable[Signature]) -> tuple[str, ...]:
    """The fingerprints of those signatures that hold a value, in order and with no repeats."""
    return tuple(sorted({signature.fingerprint for signature in found if signature.number}))


class Verifier:
    """Checks the signatures of one message, at a bounded cost in time and look-ups."""

    def __init__(self, raw: bytes, headers: Headers, lookup: Lookup) -> None:
        self._raw = raw
        self._headers = headers
        self._lookup = lookup
        self._verdicts: dict[int, bool] = {}

    def genuine(self, signature: Signature) -> bool:
        """Whether a signature verifies. After a few checks, no more do."""
        if signature.index not in self._verdicts and len(self._verdicts) < _MOST_CHECKS:
            self._verdicts[signature.index] = self._check(signature)
        return self._verdicts.get(signature.index, False)

    def _check(self, signature: Signature) -> bool:
        if signature.tags.get("a") == "rsa-sha1":  # RFC 8301
            return False
        try:
            return self._affordable() and self._verify(signature)
        except Exception:  # dkimpy and the resolver raise all sorts, and each means "not shown"
            return False

    def _affordable(self) -> bool:
        """Whether dkimpy can check this message in good time and little memory."""
        headers = self._headers
        return (
            len(self._raw) <= MOST_BYTES
            and max(map(len, headers.all("dkim-signature"))) <= _MOST_SIGNATURE_CHARACTERS
            and sum(len(name + value) for name, value in headers.fields) <= _MOST_HEADER_CHARACTERS
            and sum(map(self._raw.count, b" \t\n")) <= _MOST_GAPS
        )

    def _verify(self, signature: Signature) -> bool:
        import dkim  # slow to load, and many games never need it

        message = dkim.DKIM(self._raw, logger=_SILENT)
        if signature.tags.get("c", "").endswith("/relaxed"):
            # The same to the hash, and dkimpy is quadratic in a run of blanks.
            message.body = _BLANKS.sub(b" ", message.body)
        if not message.verify(signature.index, dnsfunc=self._key):
            return False
        # dkimpy also takes a signature plus the modulus, which would pass for a new one.
        return bool(message.ktag != b"rsa" or signature.number < message.pk["modulus"])

    def _key(self, name: bytes, timeout: float) -> bytes | None:
        return self._lookup(name.decode("ascii").rstrip("."))
