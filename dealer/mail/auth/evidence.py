"""What one message offers as proof: its signatures, and the findings of our own server."""

from dealer.config import Config
from dealer.mail.auth import auth_results
from dealer.mail.auth.dkim import Signature, Verifier, fingerprints, signatures
from dealer.mail.auth.keys import Keys, Lookup
from dealer.mail.parsing.headers import Headers, domain, within
from dealer.mail.parsing.mailing_list import our_addresses

_MOST_SIGNATURES = 20
# With two of one of these, the signer and the reader may each see a different one.
_SINGLE_FIELDS = ("From", "Subject", "Content-Type", "Content-Transfer-Encoding", "List-Id")
_GOOGLE_GROUPS = "googlegroups.com"
_GOOGLE_FIELDS = ("x-original-authentication-results", "x-original-sender", "list-id", "from")
_HOSTS_THAT_SIGN = (_GOOGLE_GROUPS, "groups.io")


class Evidence:
    """One message's signatures and our server's findings, with the checks that a proof needs.

    The findings count only if the message came `via_our_server`.
    """

    def __init__(self, raw: bytes, config: Config, via_our_server: bool, lookup: Lookup) -> None:
        self.raw = raw
        self.config = config
        self.headers = Headers.of(raw)
        self.keys = Keys(lookup)
        self.signatures = signatures(self.headers)
        self.verifier = Verifier(raw, self.headers, self.keys)
        self._list_domain = domain(config.forum.address) if config.forum else ""
        server = config.auth.authserv_id
        self._results = (
            auth_results.results(self.headers, server) if via_our_server and server else []
        )

    @property
    def fingerprints(self) -> tuple[str, ...]:
        """One for each signature, so that none of them can be used again."""
        return fingerprints(self.signatures)

    def why_unprovable(self) -> str | None:
        """Why nothing about this message can be proven, if that is so."""
        if len(self.signatures) > _MOST_SIGNATURES:
            return "it has too many DKIM signatures"
        doubled = (name for name in _SINGLE_FIELDS if len(self.headers.all(name.lower())) > 1)
        return next((f"its {name} header is doubled" for name in doubled), None)

    def flaw(self, signature: Signature, *, subject_is_command: bool) -> str | None:
        """Why a signature would prove too little, even if it were genuine. None if it would do."""
        if signature.partial:
            return "covers only part of the body"
        if "from" not in signature.covered:
            return "does not cover From"
        if subject_is_command and "subject" not in signature.covered:
            return "does not cover the Subject"
        if our_addresses(self.config).isdisjoint(signature.recipients(self.headers)):
            return "covers no To or Cc that names the Dealer or the forum"
        return None

    def server_passed(self, from_domain: str, *, subject_is_command: bool) -> str | None:
        """The method by which our server found that `from_domain` sent this to us, if it did."""
        if our_addresses(self.config).isdisjoint(self.headers.addresses("to", "cc")):
            return None
        # A server also passes mail that was written to someone else, altered, and sent on. It
        # does not say which signature passed, so each that may be the one must be sound.
        for signature in self.signatures:
            if signature.domain.split(".")[-2:] != from_domain.split(".")[-2:]:
                continue
            # Microsoft signs no recipients. SPF then shows that nobody passed the mail on.
            excused = "to" not in signature.covered and self._passed("spf", from_domain)
            flawed = self.flaw(signature, subject_is_command=subject_is_command)
            if signature.partial or (flawed and not excused):
                return None
        return auth_results.passed(self._results, from_domain)

    def came_straight_from(self, from_domain: str) -> bool:
        """Whether our server took this from `from_domain` itself, unchanged."""
        return self._passed("spf", from_domain) and self._passed("dkim", from_domain)

    def comes_from_list(self) -> bool:
        """Whether our server's findings, or a signature, show that the list's domain sent it."""
        passes = (result for result in self._results if result.verdict == "pass")
        server_saw_it = any(within(result.domain, self._list_domain) for result in passes)
        return server_saw_it or bool(self.list_signature())

    def list_signature(self) -> Signature | None:
        """A genuine signature of the list's domain."""
        if not self.config.auth.dkim:
            return None
        lists = (
            signature
            for signature in self.signatures
            if signature.domain == self._list_domain or self.is_the_lists(signature)
        )
        whole = (signature for signature in lists if not signature.partial)
        return next(filter(self.verifier.genuine, whole), None)

    def is_the_lists(self, signature: Signature) -> bool:
        """Whether the list made a signature. Players may share its domain, but sign no List-Id."""
        return within(self._list_domain, signature.domain) and "list-id" in signature.covered

    def host_signs_every_post(self) -> bool:
        """Whether the forum is at a service that is known to sign all its posts."""
        return any(within(self._list_domain, host) for host in _HOSTS_THAT_SIGN)

    def sender_by_google(self) -> str:
        """The sender whom Google Groups checked and signed for, or else ""."""
        if any(len(self.headers.all(name)) != 1 for name in _GOOGLE_FIELDS):
            return ""
        sender = "".join(self.headers.addresses("x-original-sender")[:1])
        server, results = auth_results.parse(self.headers.get("x-original-authentication-results"))
        if not within(server, "google.com") or not auth_results.passed(results, domain(sender)):
            return ""
        signed = (
            signature
            for signature in self.signatures
            if signature.domain == _GOOGLE_GROUPS
            and set(_GOOGLE_FIELDS) <= set(signature.covered)
            and not self.flaw(signature, subject_is_command=False)
        )
        return sender if any(map(self.verifier.genuine, signed)) else ""

    def _passed(self, method: str, from_domain: str) -> bool:
        return any(
            (result.method, result.verdict) == (method, "pass")
            and within(from_domain, result.domain)
            for result in self._results
        )
