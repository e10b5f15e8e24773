"""Looking up DKIM keys in DNS, with a limit on the look-ups that one message can cause."""

from collections.abc import Callable

Lookup = Callable[[str], bytes | None]
"""The TXT record at a name such as `s1._domainkey.example.org`."""

_MOST_NAMES = 4
_MOST_RETRIES = 2  # for all names together, since a stranger chooses the names


class Keys:
    """The keys that one message needs. Each is looked up once, and again after a time-out."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._records: dict[str, bytes | None] = {}
        self._retries = 0

    def __call__(self, name: str) -> bytes | None:
        if name not in self._records and len(self._records) < _MOST_NAMES:
            self._records[name] = self._ask(name)
        return self._records.get(name)

    def _ask(self, name: str) -> bytes | None:
        from dkim import DnsTimeoutError  # slow to load, and many games never need it

        while True:
            try:
                return self._lookup(name)
            except (TimeoutError, DnsTimeoutError):
                if self._retries == _MOST_RETRIES:
                    return None
                self._retries += 1
