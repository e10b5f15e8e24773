"""What our own mail server found when it took a message: Authentication-Results (RFC 8601)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from dealer.mail.parsing.headers import Headers, domain, within, without_remarks

MICROSOFT = "mx.microsoft.com"  # which mostly writes no name

# These write one field, straight above the sender's headers. A second one is the sender's.
_WRITE_ONE_FIELD = ("mx.google.com", MICROSOFT)
_PAIR = re.compile(r"(?<!\S)([\w./-]++)\s*+=\s*+(\S*+)")
_DOMAIN_PROPERTIES = {
    "dkim": ("header.d", "header.i"),
    "dmarc": ("header.from",),
    "spf": ("smtp.mailfrom",),
}


@dataclass(frozen=True, slots=True)
class Result:
    method: str
    verdict: str
    domain: str


def results(headers: Headers, authserv_id: str) -> list[Result]:
    """The findings in the topmost block, if that server wrote it. Lower ones could be anyone's."""
    found: list[Result] = []
    for value in _topmost_block(headers):
        server, reported = _parse(value)
        if not within(server, authserv_id.lower()):
            break
        if {result.method for result in found} & {result.method for result in reported}:
            break  # a server says each thing once
        found += reported
        if server in _WRITE_ONE_FIELD:
            break
    return found


def _topmost_block(headers: Headers) -> Iterator[str]:
    begun = False
    for name, value in headers.fields:
        if name == "authentication-results":
            begun = True
            yield value
        elif begun and name == "received":
            return


def _parse(value: str) -> tuple[str, list[Result]]:
    clauses = without_remarks(value).lower().split(";")
    server = MICROSOFT if "=" in clauses[0] else next(iter(clauses[0].split()), "")
    reported = []
    for pairs in filter(None, map(_PAIR.findall, clauses)):
        (method, verdict), properties = pairs[0], dict(reversed(pairs))
        if names := _DOMAIN_PROPERTIES.get(method):
            subject = next((properties[name] for name in names if name in properties), "")
            reported.append(Result(method, verdict, domain(subject)))
    return server, reported
