"""Looking up DKIM keys in DNS, with a limit on the look-ups that one message can cause."""

from collections.abc import Callable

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
