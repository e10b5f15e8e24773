"""What one message offers as proof: its signatures, and the findings of our own server."""

from datetime import datetime

from dealer import providers
from dealer.address import domain, within
from dealer.config import Config
from dealer.mail.auth import auth_results
from dealer.mail.auth.auth_results import Result
from dealer.mail.auth.dkim import Keys, Signature, signatures
from dealer.mail.parsing.headers import moment
from dealer.mail.parsing.mailing_list import our_addresses
from dealer.mail.parsing.mime import Part

GOOGLE_GROUPS = "googlegroups.com"

_MOST_SIGNATURES = 20
_MOST_CHECKS = 4
# With two of one of these, the signer and the reader may each see a different one.
_SINGLE_FIELDS = ("From", "Subject", "Content-Type", "Content-Transfer-Encoding", "List-Id")
_GOOGLE_FIELDS = ("x-original-authentication-results", "x-original-sender", "list-id", "from")


class Evidence:
    """One message's signatures and our server's findings, with the checks that a proof needs.

    The findings count only if the message came `via_our_server`.
    """

    def __init__(
        self, message: Part, config: Config, keys: Keys, arrived: datetime, *, via_our_server: bool
    ) -> None:
        self.config, self.keys, self.headers = config, keys, message.headers
        self.signatures = signatures(message)
        self._verdicts: dict[Signature, bool] = {}
        # It may have waited for days since our server wrote the topmost Received field.
        stamped = via_our_server and moment(self.headers.get("received").rpartition(";")[2])
        self.received = min(arrived, stamped or arrived)
        self._via_our_server = via_our_server
        self._results = self._results_of(config.auth.authserv_id)

    @property
    def delivery_results(self) -> list[Result]:
        """Our server's findings, for judging whether the list delivered the message.

        Microsoft's count even with no `authserv_id`, since it breaks the list's signature.
        """
        if self.config.imap and providers.is_microsoft(self.config.imap):
            return self._results or self._results_of(auth_results.MICROSOFT)
        return self._results

    def is_genuine(self, signature: Signature) -> bool:
        """Whether a signature verifies. Only a few are checked, and none if `auth.dkim` is off."""
        may_check = self.config.auth.dkim and len(self._verdicts) < _MOST_CHECKS
        if may_check and signature not in self._verdicts:
            self._verdicts[signature] = signature.verifies(self.keys, self.received)
        return self._verdicts.get(signature, False)

    def why_unprovable(self) -> str | None:
        """Why nothing about this message can be proven, if that is so."""
        if len(self.signatures) > _MOST_SIGNATURES:
            return "it has too many DKIM signatures"
        doubled = (name for name in _SINGLE_FIELDS if len(self.headers.all(name.lower())) > 1)
        return next((f"its {name} header is doubled" for name in doubled), None)

    def flaw(self, signature: Signature, *, subject_is_command: bool = False) -> str | None:
        """What a signature fails to cover, so that it proves too little even if it is genuine."""
        if signature.partial:
            return "covers only part of the body"
        if "from" not in signature.covered:
            return "does not cover From"
        if subject_is_command and "subject" not in signature.covered:
            return "does not cover the Subject"
        if our_addresses(self.config).isdisjoint(signature.recipients):
            return "covers no To or Cc that names the Dealer or the forum"
        return None

    def server_method(self, from_domain: str, *, subject_is_command: bool) -> str | None:
        """The method, DKIM or DMARC, by which our server proved `from_domain`, or None."""
        method = auth_results.proving_method(self._results, from_domain)
        if not method or our_addresses(self.config).isdisjoint(self.headers.addresses("to", "cc")):
            return None
        # A server also passes mail that was written to someone else, altered, and sent on. It
        # does not say which signature passed, so each that may be the one must be sound.
        for signature in self.signatures:
            if signature.domain.split(".")[-2:] != from_domain.split(".")[-2:]:
                continue
            # Microsoft signs no recipients. SPF then shows that nobody passed the mail on.
            excused = "to" not in signature.covered and self.passed("spf", from_domain)
            flawed = self.flaw(signature, subject_is_command=subject_is_command)
            if signature.partial or (flawed and not excused):
                return None
        return method

    def is_by_list(self, signature: Signature) -> bool:
        """Whether a signature is the list's: by its domain or a parent, and covering List-Id."""
        list_domain = domain(self.config.forum.address) if self.config.forum else ""
        return within(list_domain, signature.domain) and "list-id" in signature.covered

    def sender_by_google(self) -> str:
        """The sender's address, if Google Groups checked it and signed the result, or else ""."""
        if any(len(self.headers.all(name)) != 1 for name in _GOOGLE_FIELDS):
            return ""
        sender = "".join(self.headers.addresses("x-original-sender")[:1])
        server, results = auth_results.parse(self.headers.get("x-original-authentication-results"))
        method = auth_results.proving_method(results, domain(sender))
        if not within(server, "google.com") or not method:
            return ""
        googles = [each for each in self.signatures if each.domain == GOOGLE_GROUPS]
        # Our server does not say which signature passed, so its word serves only if there is one.
        is_vouched_for = len(googles) == 1 and self.passed("dkim", GOOGLE_GROUPS)
        for signature in googles:
            is_sound = set(_GOOGLE_FIELDS) <= set(signature.covered) and not self.flaw(signature)
            if is_sound and (is_vouched_for or self.is_genuine(signature)):
                return sender
        return ""

    def passed(self, method: str, from_domain: str) -> bool:
        """Whether our server found that a method, such as SPF, passed for this domain."""
        return any(
            (result.method, result.verdict) == (method, "pass")
            and within(from_domain, result.domain)
            for result in self._results
        )

    def _results_of(self, server: str | None) -> list[Result]:
        return auth_results.results(self.headers, server) if self._via_our_server and server else []
