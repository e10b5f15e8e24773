"""What our own mail server found when it took a message: Authentication-Results (RFC 8601)."""

import re
from itertools import dropwhile, takewhile
from typing import NamedTuple

from dealer.address import domain, within
from dealer.mail.parsing.headers import Headers, without_remarks

MICROSOFT = "mx.microsoft.com"  # it often leaves its name out of the field

# These write one field, straight above the sender's headers. A second one is the sender's.
_WRITE_ONE_FIELD = ("mx.google.com", MICROSOFT)
_PAIR = re.compile(r"(?<!\S)([\w./-]++)\s*+=\s*+(\S*+)")
_TESTING = re.compile(r"dkim=pass \((?=[^()]{0,80}\btest(?: mode|ing\b))")
_NAME = re.compile(r"@?[\w.-]++")
_DOMAIN_PROPERTIES = {
    "dkim": ("header.d", "header.i"),
    "dmarc": ("header.from",),
    "spf": ("smtp.mailfrom",),
}


class Result(NamedTuple):
    """One finding, such as that DKIM passed for example.org."""

    method: str
    verdict: str
    domain: str


def results(headers: Headers, authserv_id: str) -> list[Result]:
    """What the named server found. A sender can write the fields below the next Received."""
    found: list[Result] = []
    below = dropwhile(lambda field: field[0] != "authentication-results", headers.fields)
    topmost = takewhile(lambda field: field[0] != "received", below)
    for value in (value for name, value in topmost if name == "authentication-results"):
        server, reported = parse(value)
        if not within(server, authserv_id.lower()):
            break
        if {result.method for result in found} & {result.method for result in reported}:
            break  # a server says each thing once
        found += reported
        if server in _WRITE_ONE_FIELD:
            break
    return found


def proving_method(found: list[Result], from_domain: str) -> str | None:
    """The method, DKIM or DMARC, by which findings show that a domain wrote a message."""
    ours = [
        result for result in found if result.method != "spf" and within(from_domain, result.domain)
    ]
    if any((result.method, result.verdict) == ("dmarc", "fail") for result in ours):
        return None
    return next((result.method for result in ours if result.verdict == "pass"), None)


def parse(value: str) -> tuple[str, list[Result]]:
    """The name of the server that wrote one field, and its findings."""
    clauses = without_remarks(_TESTING.sub("dkim=none (", value), _name_in).lower().split(";")
    server = MICROSOFT if "=" in clauses[0] else next(iter(clauses[0].split()), "")
    reported = []
    for pairs in filter(None, map(_PAIR.findall, clauses)):
        (method, verdict), properties = pairs[0], dict(reversed(pairs))
        if names := _DOMAIN_PROPERTIES.get(method):
            subject = next((properties[name] for name in names if name in properties), "")
            reported.append(Result(method, verdict, domain(subject)))
    return server, reported


def _name_in(quoted: str) -> str:
    """A quoted value's host or domain. The rest is left out, since it could pose as a finding."""
    name = "".join(quoted.rpartition("@")[1:])
    return name if _NAME.fullmatch(name) else '""'
