"""DKIM signatures (RFC 6376): what each claims to cover, its key, and whether it is genuine.

dkimpy and dnspython are slow to load, so they are imported only by the functions that use them.
"""

import base64
import hashlib
import logging
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from dealer.mail.parsing.charsets import with_crlf
from dealer.mail.parsing.headers import addresses
from dealer.mail.parsing.limits import MEBIBYTE
from dealer.mail.parsing.mime import Part

Lookup = Callable[[str], bytes | None]
"""The TXT record at a name, or None if there is none. It raises if DNS gives no answer."""

_DNS_SECONDS = 5
_MOST_NAMES = 4
# Beyond these, dkimpy takes quadratic time, or too much memory.
_MOST_SIGNATURE_BYTES = 4096
_MOST_HEADER_BYTES = 65536
_MOST_GAPS = 1_000_000  # spaces, tabs and line ends
MOST_BYTES = 10 * MEBIBYTE
TOO_LARGE = f"it is over {MOST_BYTES // MEBIBYTE} MiB, too large to check for DKIM"
_BLANKS = re.compile(rb"[ \t]{2,}")
_CLOCK_ERROR = timedelta(hours=10)  # what dkimpy allows a signer

# dkimpy logs pieces of the message.
_SILENT = logging.Logger("dkim", logging.CRITICAL + 1)


def dns_lookup(name: str) -> bytes | None:
    """Look up a TXT record. dkimpy's own look-up would report SERVFAIL as a missing key."""
    from dns import exception, resolver

    try:
        answer = resolver.resolve(f"{name}.", "TXT", lifetime=_DNS_SECONDS)
    except (exception.Timeout, resolver.NoNameservers, resolver.NoResolverConfiguration):
        raise
    except (exception.DNSException, ValueError):  # no such record, or no possible name
        return None
    return b"".join(answer[0].strings)


class Keys:
    """The keys that one message needs. Each is looked up once."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._records: dict[str, bytes | None] = {}
        self.unanswered: list[str] = []  # the domains for which DNS failed

    def record(self, selector: str, domain: str) -> bytes | None:
        """The record of a domain's key, or None if it cannot be had."""
        name = f"{selector}._domainkey.{domain}"
        if name not in self._records and len(self._records) < _MOST_NAMES:
            try:
                self._records[name] = self._lookup(name)
            except Exception:  # resolvers and sockets fail in many ways
                self._records[name] = None
                self.unanswered.append(domain)
        return self._records.get(name)


@lru_cache(maxsize=64)  # Reading a key takes as long as checking a signature with it.
def _parsed_key(record: bytes | None) -> Any:
    """A key as dkimpy has it: its value, its size, its kind, and whether it is for TLS reports.

    Raises an error of any kind if it is missing or malformed.
    """
    import dkim

    tags = dkim.parse_tag_value(b"".join((record or b"").split()))
    flags, hashes = tags.get(b"t", b"").split(b":"), tags.get(b"h", b"sha256").split(b":")
    if b"y" in flags or b"sha256" not in hashes:  # RFC 6376, 3.6.1
        raise ValueError("The key is only being tested, or is not for this hash.")
    return dkim.load_pk_from_dns("", lambda name, timeout: record)


class Signature:
    """A message's DKIM signature as it is written, which may or may not be genuine."""

    def __init__(self, written: bytes, message: Part) -> None:
        self.written, self.message = written, message
        tags = b"".join(written.partition(b":")[2].split()).decode("latin-1").split(";")
        self.tags = {name: value for name, _, value in (tag.partition("=") for tag in tags)}
        self.domain = self.tags.get("d", "").lower()  # that claims to have signed
        self.covered = self.tags.get("h", "").lower().split(":")  # the names of the signed fields
        self.forms = self.tags.get("c", "simple")  # canonical, of header and body: relaxed/simple
        self.partial = "l" in self.tags  # it signs only the start of the body, so anyone can add
        self.number = 0  # the value of b=, which is the same however it was folded or padded
        with suppress(ValueError):
            self.number = int.from_bytes(base64.b64decode(self.tags.get("b", "") + "=="))

    @property
    def recipients(self) -> list[str]:
        """The signed To and Cc. Fields of one name are signed from the bottom up."""
        return addresses(
            value
            for name in ("to", "cc")
            for value in self.message.headers.all(name)[::-1][: self.covered.count(name)]
        )

    @property
    def is_checkable(self) -> bool:
        """Whether it and the message's headers are short enough to be checked in good time."""
        headers = self.message.headers.block
        return len(self.written) <= _MOST_SIGNATURE_BYTES and len(headers) <= _MOST_HEADER_BYTES

    def key(self, keys: Keys) -> Any:
        """The key that it names, as `_parsed_key` gives it."""
        return _parsed_key(keys.record(self.tags.get("s", ""), self.domain))

    def signs_body(self, body: bytes) -> bool:
        """Whether a body has the hash that is in `bh=`."""
        canonical = _policy(self.forms).canonicalize_body(self._prepared(body))
        return base64.b64encode(hashlib.sha256(canonical).digest()).decode() == self.tags.get("bh")

    def verifies(self, keys: Keys, received: datetime) -> bool:
        """Whether it is genuine, and had not expired when its message was received."""
        if not self.is_checkable or len(self.message.body) > MOST_BYTES:
            return False
        body = bytes(self.message.body)
        if sum(map(body.count, b" \t\n")) > _MOST_GAPS:
            return False
        earliest = int((received - _CLOCK_ERROR).timestamp())
        try:
            expired = int(self.tags.get("x", earliest)) < earliest
            is_weak = self.tags["a"] == "rsa-sha1"  # RFC 8301
            return not (expired or is_weak) and self._passes_dkimpy(body, keys)
        except Exception:  # a malformed signature or key raises errors of many kinds
            return False

    def _passes_dkimpy(self, body: bytes, keys: Keys) -> bool:
        import dkim

        field = self.written.split(b":", 1)
        tags = dkim.parse_tag_value(field[1])
        # dkimpy would judge expiry by the present time, and not by the time of receipt.
        dkim.validate_signature_fields({tag: tags[tag] for tag in tags if tag != b"x"})
        # It is given the fields and the body as they were read, so that both see the same message.
        check, written = dkim.DKIM(logger=_SILENT), self.message.headers.written
        fields = (it.split(b":", 1) for name in set(self.covered) for it in written(name))
        check.headers = [(name.rstrip(), value) for name, value in fields]  # "To :" is a To.
        check.body = self._prepared(body)
        check.pk, check.keysize, check.ktag, check.seqtlsrpt = self.key(keys)
        covered = [name.encode() for name in self.covered]
        if not check.verify_sig_process(tags, covered, field, None):
            return False
        # dkimpy also accepts `b=` plus the key's modulus, which would disguise a replay.
        return bool(check.ktag != b"rsa" or self.number < check.pk["modulus"])

    def _prepared(self, body: bytes) -> bytes:
        """A body as it was sent, but with single blanks where that leaves its hash the same.

        dkimpy takes quadratic time in the length of a run of blanks.
        """
        return with_crlf(_BLANKS.sub(b" ", body) if self.forms.endswith("/relaxed") else body)


def signatures(message: Part) -> list[Signature]:
    """The signatures of a message, from the top down."""
    return [Signature(field, message) for field in message.headers.written("dkim-signature")]


def renamed_signatures(post: Part) -> list[Signature]:
    """Those that Sympa has renamed on rewriting From, under their usual name."""
    fields = post.headers.written("x-original-dkim-signature")
    return [Signature(b"DKIM-Signature:" + field.partition(b":")[2], post) for field in fields]


def fingerprints(found: Iterable[Signature]) -> tuple[str, ...]:
    """A hash of each signature that holds a value, by which a second use of it is recognised."""
    values = {f"{signature.number:x}" for signature in found if signature.number}
    return tuple(sorted(hashlib.sha256(value.encode()).hexdigest() for value in values))


@lru_cache(maxsize=128)  # The same guesses at a field are tried for post after post.
def canonical_field(field: bytes, forms: str) -> bytes:
    """A header field in the form in which it is hashed. An absent one is empty."""
    return field and b":".join(_policy(forms).canonicalize_headers([field.split(b":", 1)])[0])


def _policy(forms: str) -> Any:
    """dkimpy's object that puts headers and bodies in these canonical forms."""
    from dkim.canonicalization import CanonicalizationPolicy

    return CanonicalizationPolicy.from_c_value(forms.encode())
