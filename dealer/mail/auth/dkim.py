"""DKIM signatures (RFC 6376): what each claims to cover, and whether it is genuine.

dkimpy is slow to load, so it is imported only by the functions that use it.
"""

import base64
import hashlib
import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from dealer.mail.auth.keys import Keys
from dealer.mail.parsing.headers import Headers, addresses
from dealer.mail.parsing.limits import MEBIBYTE

_MOST_CHECKS = 4
# Beyond these, dkimpy takes quadratic time, or too much memory.
_MOST_SIGNATURE_CHARACTERS = 4096
_MOST_HEADER_CHARACTERS = 65536
_MOST_GAPS = 1_000_000  # spaces, tabs and line ends
MOST_BYTES = 10 * MEBIBYTE
_BLANKS = re.compile(rb"[ \t]{2,}")
_CLOCK_ERROR = timedelta(hours=10)  # what dkimpy allows a signer

# dkimpy logs pieces of the message.
_SILENT = logging.Logger("dkim", logging.CRITICAL + 1)


class PublicKey(NamedTuple):
    """A DKIM key, as dkimpy reads it from its DNS record."""

    value: Any
    bits: int
    kind: bytes  # rsa or ed25519
    is_only_for_tls_reports: bool


@lru_cache(maxsize=64)  # Reading a key takes as long as checking a signature with it.
def _parsed_key(record: bytes | None) -> PublicKey:
    import dkim

    tags = dkim.parse_tag_value(b"".join((record or b"").split()))
    flags, hashes = tags.get(b"t", b"").split(b":"), tags.get(b"h", b"sha256").split(b":")
    if b"y" in flags or b"sha256" not in hashes:  # RFC 6376, 3.6.1
        raise ValueError("The key is only being tested, or is not for this hash.")
    return PublicKey(*dkim.load_pk_from_dns("", lambda name, timeout: record))


@dataclass(frozen=True)
class Signature:
    """A DKIM signature as it is written, which may or may not be genuine."""

    index: int  # among the fields of its name
    tags: dict[str, str]
    field: str = "dkim-signature"

    @property
    def is_short_enough(self) -> bool:
        """Whether it is short enough to be checked in good time."""
        return sum(map(len, self.tags.values())) <= _MOST_SIGNATURE_CHARACTERS

    @property
    def domain(self) -> str:
        """The domain that claims to have signed."""
        return self.tags.get("d", "").lower()

    @cached_property
    def covered(self) -> list[str]:
        """The names of the fields that it signs."""
        return self.tags.get("h", "").lower().split(":")

    @property
    def forms(self) -> str:
        """The canonical forms of the header and the body, such as `relaxed/simple`."""
        return self.tags.get("c", "simple")

    @property
    def partial(self) -> bool:
        """Whether it signs only the start of the body, so that anyone can add to that."""
        return "l" in self.tags

    @cached_property
    def number(self) -> int:
        """The value of `b=` as an integer, which is the same however it was folded or padded."""
        try:
            return int.from_bytes(base64.b64decode(self.tags.get("b", "") + "=="))
        except ValueError:
            return 0

    @property
    def fingerprint(self) -> str:
        """A hash by which a second use of this signature is recognised."""
        return hashlib.sha256(f"{self.number:x}".encode()).hexdigest()

    def has_expired(self, moment: datetime) -> bool:
        """Whether its expiry time, `x=`, had passed at that moment."""
        expiry = self.tags.get("x")
        return expiry is not None and int(expiry) < (moment - _CLOCK_ERROR).timestamp()

    def key(self, keys: Keys) -> PublicKey:
        """The key that it names. Raises an error of any kind if that is missing or malformed."""
        return _parsed_key(keys.record(self.tags.get("s", ""), self.domain))

    def body_hash(self, body: bytes) -> str:
        """The hash of a body, to compare with `bh=`. The body's lines must end in CRLF."""
        canonical = _policy(self.forms).canonicalize_body(self.with_single_blanks(body))
        return base64.b64encode(hashlib.sha256(canonical).digest()).decode()

    def with_single_blanks(self, body: bytes) -> bytes:
        """The body with each run of blanks made one, where that leaves its hash the same.

        dkimpy takes quadratic time in the length of such a run.
        """
        return _BLANKS.sub(b" ", body) if self.forms.endswith("/relaxed") else body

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


@lru_cache(maxsize=128)  # The same guesses at a field are tried for post after post.
def canonical_field(field: bytes, forms: str) -> bytes:
    """A header field in the form in which it is hashed. An absent one is empty."""
    if not field:
        return field
    name, _, value = field.partition(b":")
    [(name, value)] = _policy(forms).canonicalize_headers([(name, value)])
    return b"%b:%b" % (name, value)


def _policy(forms: str) -> Any:
    """dkimpy's object that puts headers and bodies in these canonical forms."""
    from dkim.canonicalization import CanonicalizationPolicy

    return CanonicalizationPolicy.from_c_value(forms.encode())


class Verifier:
    """Checks the signatures of one message, at a bounded cost in time and look-ups."""

    def __init__(self, raw: bytes, headers: Headers, keys: Keys, received: datetime) -> None:
        self._raw = raw
        self._headers = headers
        self._keys = keys
        self._received = received
        self._verdicts: dict[int, bool] = {}

    def genuine(self, signature: Signature) -> bool:
        """Whether a signature verifies. Only the first few that are asked about are checked."""
        if signature.index not in self._verdicts and len(self._verdicts) < _MOST_CHECKS:
            self._verdicts[signature.index] = self._check(signature)
        return self._verdicts.get(signature.index, False)

    def _check(self, signature: Signature) -> bool:
        if signature.tags.get("a") == "rsa-sha1":  # RFC 8301
            return False
        try:
            in_time = not signature.has_expired(self._received)
            return in_time and self._is_small_enough() and self._verify(signature)
        except Exception:  # a malformed signature or key raises errors of many kinds
            return False

    def _is_small_enough(self) -> bool:
        """Whether dkimpy can check this message in good time and little memory."""
        headers = self._headers
        return (
            len(self._raw) <= MOST_BYTES
            and max(map(len, headers.all("dkim-signature"))) <= _MOST_SIGNATURE_CHARACTERS
            and sum(len(name + value) for name, value in headers.fields) <= _MOST_HEADER_CHARACTERS
            and sum(map(self._raw.count, b" \t\n")) <= _MOST_GAPS
        )

    def _verify(self, signature: Signature) -> bool:
        import dkim

        message = dkim.DKIM(self._raw, logger=_SILENT)
        message.body = signature.with_single_blanks(message.body)
        fields = [field for field in message.headers if field[0].lower() == b"dkim-signature"]
        field = fields[signature.index]
        tags = dkim.parse_tag_value(field[1])
        # dkimpy would judge expiry by the present time, and not by the time of receipt.
        dkim.validate_signature_fields({tag: tags[tag] for tag in tags if tag != b"x"})
        covered = [name.strip().lower() for name in tags[b"h"].split(b":")]
        message.pk, message.keysize, message.ktag, message.seqtlsrpt = signature.key(self._keys)
        if not message.verify_sig_process(tags, covered, field, None):
            return False
        # dkimpy also accepts `b=` plus the key's modulus, which would disguise a replay.
        return bool(message.ktag != b"rsa" or signature.number < message.pk["modulus"])
