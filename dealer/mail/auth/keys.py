"""Looking up DKIM keys in DNS, with a limit on the look-ups that one message can cause."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

Lookup = Callable[[str], bytes | None]
"""The TXT record at a name, or None if there is none. It raises if DNS gives no answer."""

_DNS_SECONDS = 5
_MOST_NAMES = 4


def dns_lookup(name: str) -> bytes | None:
    """Look up a TXT record. dkimpy's own look-up would report SERVFAIL as a missing key."""
    from dns import exception, resolver  # slow to load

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
def parsed_key(record: bytes | None) -> Any:
    """A key as dkimpy has it: its value, its size, its kind, and whether it is for TLS reports.

    Raises an error of any kind if it is missing or malformed.
    """
    import dkim  # slow to load

    tags = dkim.parse_tag_value(b"".join((record or b"").split()))
    flags, hashes = tags.get(b"t", b"").split(b":"), tags.get(b"h", b"sha256").split(b":")
    if b"y" in flags or b"sha256" not in hashes:  # RFC 6376, 3.6.1
        raise ValueError("The key is only being tested, or is not for this hash.")
    return dkim.load_pk_from_dns("", lambda name, timeout: record)
