"""Deciding whether a message that bears the forum's List-Id was really carried by the list.

Anyone can write a List-Id, and so pass off a private message as a public one. A post must have the
list's mark: its DKIM signature, or our own server's pass for its domain. If the list is not known
to leave a mark, the post must at least be addressed to the list.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from dealer.address import domain, within
from dealer.config import Forum
from dealer.mail.auth.dkim import Signature
from dealer.mail.auth.evidence import GOOGLE_GROUPS, Evidence

_HOSTS_THAT_SIGN = (GOOGLE_GROUPS, "groups.io")


class Mark(IntEnum):
    """How strong the evidence is that the list carried a message, from weakest to strongest."""

    NONE = 0
    DOMAIN = 1  # it came from the list's domain
    PARENT_SIGNED = 2  # a parent of that domain signed its List-Id
    SIGNED = 3  # the list's own domain signed its List-Id


class Verdict(NamedTuple):
    """Whether a message is a post."""

    why_not: str = ""  # empty if it is one
    mark: Mark = Mark.NONE  # what the list left on it, and can be expected on later posts
    is_from_list_domain: bool = False  # true even if that may be only its author's doing

    @property
    def is_post(self) -> bool:
        return not self.why_not


def judge(evidence: Evidence, forum: Forum, author: str, usual: Mark) -> Verdict:
    """Decide whether the list carried a message. `usual` is the mark that its posts have had."""
    if len(evidence.headers.all("list-id")) > 1:
        return Verdict("it has a second List-Id")
    shared = Mark.NONE
    for mark, maker in _marks(evidence, forum):
        if not within(domain(author), maker):
            return Verdict(mark=mark, is_from_list_domain=True)
        # An author who shares the list's domain may get that domain's mark on any mail e sends.
        shared = max(shared, mark)
    if shared < max(usual, _mark_of_host(evidence, forum)):
        return Verdict("it has neither the list's signature nor our server's pass for the list")
    if forum.address not in evidence.headers.addresses("to", "cc"):
        return Verdict("the list is not among its recipients")
    if shared > Mark.DOMAIN:
        return Verdict(mark=shared, is_from_list_domain=True)
    if _author_signed_otherwise(evidence, author, forum):
        return Verdict("its author's signature shows that it was not sent to the list")
    if not shared and all(evidence.passed(method, domain(author)) for method in ("spf", "dkim")):
        return Verdict("our server took it straight from its author's domain")
    return Verdict(is_from_list_domain=bool(shared))


def _marks(evidence: Evidence, forum: Forum) -> Iterator[tuple[Mark, str]]:
    """The marks of the list's domain on a message, each with the domain that made it.

    Our server's pass counts even if the signature no longer verifies, since Exchange alters a
    body after it has checked it.
    """
    list_domain = _signing_host(forum) or domain(forum.address)
    passes = [result for result in evidence.delivery_results if result.verdict == "pass"]
    signers = {result.domain for result in passes if result.method == "dkim"}
    partial = {signature.domain for signature in evidence.signatures if signature.partial}
    whole = [signature for signature in evidence.signatures if signature.domain not in partial]

    def is_valid(signature: Signature) -> bool:
        return signature.domain in signers or evidence.is_genuine(signature)

    for signature in filter(is_valid, filter(evidence.is_by_list, whole)):
        is_own = within(signature.domain, list_domain)
        yield Mark.SIGNED if is_own else Mark.PARENT_SIGNED, signature.domain
    for result in passes:
        is_whole = result.method == "spf" or result.domain not in partial
        if is_whole and within(result.domain, list_domain):
            yield Mark.DOMAIN, result.domain
    for signature in whole:
        if within(signature.domain, list_domain) and is_valid(signature):
            yield Mark.DOMAIN, signature.domain


def _signing_host(forum: Forum) -> str | None:
    """The service that hosts the list, if it is one that signs all its mail."""
    return next((host for host in _HOSTS_THAT_SIGN if within(domain(forum.address), host)), None)


def _mark_of_host(evidence: Evidence, forum: Forum) -> Mark:
    """The mark to expect from the very first post, before any has been seen."""
    auth = evidence.config.auth
    can_check = auth.dkim or auth.authserv_id or evidence.delivery_results
    return Mark.DOMAIN if can_check and _signing_host(forum) else Mark.NONE


def _author_signed_otherwise(evidence: Evidence, author: str, forum: Forum) -> bool:
    """Whether the author signed the message for the Dealer alone, or signed its List-Id."""
    for signature in evidence.signatures:
        recipients = signature.recipients
        is_private = evidence.config.game.address in recipients and forum.address not in recipients
        is_telling = is_private or "list-id" in signature.covered
        is_authors = within(domain(author), signature.domain)
        if is_telling and is_authors and evidence.is_genuine(signature):
            return True
    return False
