"""Whether a message really comes from its author. Anyone can write any From."""

from dataclasses import dataclass

from dealer.config import Config
from dealer.mail.auth import auth_results
from dealer.mail.auth.dkim import Lookup, Signature, Verifier, signatures
from dealer.mail.parsing.headers import Headers, domain, within
from dealer.mail.parsing.mailing_list import our_addresses
from dealer.mail.parsing.message import Message

_DNS_SECONDS = 3
_MOST_SIGNATURES = 20
# With two of one of these, the signer and the reader may each see a different one.
_SINGLE_FIELDS = ("From", "Subject", "Content-Type", "Content-Transfer-Encoding")


@dataclass(frozen=True, slots=True)
class Proof:
    proven: bool
    how: str  # or why not
    signatures: tuple[str, ...] = ()  # each is to be accepted once


def dns_lookup(name: str) -> bytes | None:
    from dkim.dnsplug import get_txt

    record: bytes | None = get_txt(f"{name}.".encode(), timeout=_DNS_SECONDS)
    return record


def prove(
    raw: bytes,
    message: Message,
    config: Config,
    *,
    believed: bool,
    subject_is_command: bool = False,
    lookup: Lookup | None = None,
) -> Proof:
    """`believed` says that the mail came by way of our own server, whose findings then count."""
    if not message.author:
        return Proof(False, "it names no single author")
    if not message.public and "private" in config.auth.trust:
        return Proof(True, "auth.trust believes private mail")
    # Whoever could forge a post could as well forge private mail, and be believed.
    if {"private", "forum"} <= set(config.auth.trust):
        return Proof(True, "auth.trust believes all mail")
    if message.fault:
        return Proof(False, "it is past a limit")
    evidence = _Evidence(raw, config, believed, lookup or dns_lookup)
    if doubt := evidence.doubt():
        return Proof(False, doubt)
    if message.public and "forum" in config.auth.trust and evidence.comes_from_list():
        return Proof(True, "auth.trust believes the forum, and the post comes from its domain")
    if evidence.headers.sender != message.author:
        return Proof(False, "the list rewrote it, so it proves only the list")
    return evidence.of_author(message, subject_is_command)


class _Evidence:
    def __init__(self, raw: bytes, config: Config, believed: bool, lookup: Lookup) -> None:
        self.headers = Headers.of(raw)
        self._config = config
        self._signatures = signatures(self.headers)
        self._verifier = Verifier(raw, self.headers, lookup)
        self._list_domain = domain(config.forum.address) if config.forum else ""
        server = config.auth.authserv_id
        self._results = auth_results.results(self.headers, server) if believed and server else []

    def doubt(self) -> str | None:
        if len(self._signatures) > _MOST_SIGNATURES:
            return "it has too many DKIM signatures"
        doubled = (name for name in _SINGLE_FIELDS if len(self.headers.all(name.lower())) > 1)
        return next((f"its {name} header is doubled" for name in doubled), None)

    def comes_from_list(self) -> bool:
        if any(
            result.verdict == "pass" and within(result.domain, self._list_domain)
            for result in self._results
        ):
            return True
        return self._config.auth.dkim and any(
            (signature.domain == self._list_domain or self._is_the_lists(signature))
            and not signature.partial
            and self._verifier.genuine(signature)
            for signature in self._signatures
        )

    def of_author(self, message: Message, subject_is_command: bool) -> Proof:
        home = domain(message.author)
        aligned = [found for found in self._signatures if within(home, found.domain)]
        every = tuple(sorted({found.fingerprint for found in self._signatures if found.number}))
        # On a post, our server's findings are about the list's delivery, not the author's.
        if not message.public and (method := self._server_passed(home, aligned)):
            return Proof(
                True, f"{method}=pass for {home} at {self._config.auth.authserv_id}", every
            )
        if not self._config.auth.dkim:
            return Proof(False, "no server vouches for it, and auth.dkim is off")
        why_not = f"it has no DKIM signature of {home}"
        for signature in aligned:
            flaw = self._flaw(signature, message.public, subject_is_command)
            if not flaw and self._verifier.genuine(signature):
                return Proof(True, f"DKIM signature of {signature.domain}", every)
            why_not = f"the DKIM signature of {signature.domain} {flaw or 'could not be verified'}"
        return Proof(False, why_not)

    def _server_passed(self, home: str, aligned: list[Signature]) -> str | None:
        # A server also passes mail that was written to someone else, or added to, and sent on.
        if our_addresses(self._config).isdisjoint(self.headers.addresses("to", "cc")):
            return None
        if any(signature.partial for signature in aligned):
            return None
        ours = [
            found for found in self._results if found.method != "spf" and within(home, found.domain)
        ]
        if any((found.method, found.verdict) == ("dmarc", "fail") for found in ours):
            return None
        return next((found.method for found in ours if found.verdict == "pass"), None)

    def _flaw(self, signature: Signature, public: bool, subject_is_command: bool) -> str | None:
        if signature.partial:
            return "covers only part of the body"
        if "from" not in signature.covered:
            return "does not cover From"
        if subject_is_command and "subject" not in signature.covered:
            return "does not cover the Subject"
        if our_addresses(self._config).isdisjoint(signature.recipients(self.headers)):
            return "covers no To or Cc that names the Dealer or the forum"
        if public and self._is_the_lists(signature):
            return "is the list's own"
        return None

    def _is_the_lists(self, signature: Signature) -> bool:
        """A list may share its domain with players, but only the list signs a List-Id."""
        return within(self._list_domain, signature.domain) and "list-id" in signature.covered
