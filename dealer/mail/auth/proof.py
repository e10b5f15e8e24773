"""Proving that a message comes from its author, since anyone can write any From."""

from dataclasses import dataclass, replace
from datetime import datetime

from dealer.address import domain, within
from dealer.config import Config, Forum
from dealer.mail.auth import dkim, posts, restoring
from dealer.mail.auth.dkim import Keys, Lookup, dns_lookup
from dealer.mail.auth.evidence import Evidence
from dealer.mail.auth.posts import Mark, Verdict
from dealer.mail.parsing.message import Message, read

_MOST_RESTORINGS = 4


@dataclass(frozen=True, slots=True)
class Proof:
    """Whether a message is its author's, and whether it came through the list."""

    proven: bool
    how: str  # or why not
    signatures: tuple[str, ...] = ()  # each is to be accepted once
    author: str = ""  # the proven address; "" if a trusted list leaves several possible
    message: Message | None = None  # to be used in place of the one that was read, if given
    posted: Verdict | None = None  # given if the message bears the forum's List-Id
    unanswered: tuple[str, ...] = ()  # if it falls short, the domains for which DNS failed
    subject_flaw: str = ""  # why it does not prove a command in the subject, if it does not


def prove(
    message: Message,
    config: Config,
    *,
    arrived: datetime,
    via_our_server: bool,
    usual_mark: Mark = Mark.NONE,
    lookup: Lookup | None = None,
) -> Proof:
    """Try to prove who sent a message. This may ask DNS.

    `via_our_server` says that the mail came by way of our own server, whose findings then count.
    `usual_mark` is what the list has lately left on its posts.
    """
    if not message.author:
        return Proof(False, "it names no single author")
    if message.fault:
        return _by_trust(message, config) or Proof(False, "it is past a limit")
    keys = Keys(lookup or dns_lookup)
    evidence = Evidence(message.whole, config, keys, arrived, via_our_server=via_our_server)
    if message.public and config.forum:
        proof = _with_list_id(evidence, message, config.forum, usual_mark)
    else:
        proof = _by_trust(message, config) or _of_private_mail(evidence, message)
    is_complete = proof.proven and (not proof.posted or proof.posted.is_post)
    return proof if is_complete else replace(proof, unanswered=tuple(keys.unanswered))


def _by_trust(message: Message, config: Config) -> Proof | None:
    """Prove a message with no evidence, if `auth.trust` says to take its From as true."""
    if not message.public and "private" in config.auth.trust:
        return Proof(True, "auth.trust believes private mail", author=message.author)
    # Whoever could forge a post could as well forge private mail, which is trusted.
    if {"private", "forum"} <= set(config.auth.trust):
        return Proof(True, "auth.trust believes all mail", author=_sole_author(message))
    return None


def _with_list_id(evidence: Evidence, message: Message, forum: Forum, usual_mark: Mark) -> Proof:
    """Prove a message with the forum's List-Id. If it is no post, it is read as having none."""
    verdict = posts.judge(evidence, forum, message.author, usual_mark)
    if verdict.is_post or forum.address in evidence.headers.addresses("to", "cc"):
        proof = _by_trust(message, evidence.config) or _of_post(evidence, message, verdict)
    else:
        kind = "private" if message.kind == "forum" else message.kind
        message = replace(message, public=False, kind=kind)
        proof = _by_trust(message, evidence.config) or _of_private_mail(evidence, message)
    if not verdict.is_post:
        why = f"its List-Id is not believed: {verdict.why_not}"
        unposted = replace(proof.message or message, public=False, why=why)
        proof = replace(proof, how=f"{proof.how}; {why}", message=unposted)
    return replace(proof, posted=verdict)


def _of_private_mail(evidence: Evidence, message: Message) -> Proof:
    """Prove mail that no list has touched: with its subject if that can be, and else without."""
    if why := evidence.why_unprovable():
        return Proof(False, why)
    whole = _by_evidence(evidence, message, subject_is_command=True)
    if whole.proven:
        return whole
    text_alone = _by_evidence(evidence, message, subject_is_command=False)
    return replace(text_alone, subject_flaw=whole.how)


def _by_evidence(evidence: Evidence, message: Message, subject_is_command: bool) -> Proof:
    from_domain = domain(message.author)
    if method := evidence.server_method(from_domain, subject_is_command=subject_is_command):
        how = f"{method}=pass for {from_domain} at {evidence.config.auth.authserv_id}"
        return Proof(True, how, dkim.fingerprints(evidence.signatures), message.author)
    return _by_signature(evidence, message, subject_is_command)


def _of_post(evidence: Evidence, message: Message, verdict: Verdict) -> Proof:
    """Prove who wrote a post. Our server checked only the list's delivery, and not the author."""
    if why := evidence.why_unprovable():
        return Proof(False, why)
    trusted = "forum" in evidence.config.auth.trust and verdict.is_from_list_domain
    how = "auth.trust believes the forum, and the post comes from its domain"
    if trusted and _sole_author(message):
        return Proof(True, how, author=message.author)
    if proof := _by_restoring(evidence, message):
        return proof
    if evidence.sender_by_google() == message.author:
        how = f"Google Groups' signed findings for {domain(message.author)}"
        return Proof(True, how, dkim.fingerprints(evidence.signatures), message.author)
    if trusted:
        return Proof(True, how)
    if evidence.headers.sender != message.author:
        return Proof(False, "the list rewrote it, so it proves only the list")
    return _by_signature(evidence, message, subject_is_command=False)


def _by_signature(evidence: Evidence, message: Message, subject_is_command: bool) -> Proof:
    """Prove a message by a signature of the author's domain, over its bytes as they are."""
    if not evidence.config.auth.dkim:
        return Proof(False, "no server vouches for it, and auth.dkim is off")
    if len(message.whole.body) > dkim.MOST_BYTES:
        return Proof(False, dkim.TOO_LARGE)
    from_domain = domain(message.author)
    why_not = f"it has no DKIM signature of {from_domain}"
    for signature in (found for found in evidence.signatures if within(from_domain, found.domain)):
        flaw = evidence.flaw(signature, subject_is_command=subject_is_command)
        if message.public:
            flaw = flaw or _flaw_in_post(evidence, signature)
        if not flaw and evidence.is_genuine(signature):
            how = f"DKIM signature of {signature.domain}"
            return Proof(True, how, dkim.fingerprints(evidence.signatures), message.author)
        if signature.domain in evidence.keys.unanswered:
            flaw = flaw or "could not be checked, since DNS gave no answer"
        why_not = f"the DKIM signature of {signature.domain} {flaw or 'could not be verified'}"
    return Proof(False, why_not)


def _flaw_in_post(evidence: Evidence, signature: dkim.Signature) -> str | None:
    """Why a signature that would prove private mail does not show that its author posted it."""
    forum = evidence.config.forum
    if evidence.is_by_list(signature):
        return "is the list's own"
    # Anyone who was sent a copy of private mail could pass it on to the list.
    if forum and forum.address not in signature.recipients:
        return "covers no To or Cc that names the forum"
    return None


def _by_restoring(evidence: Evidence, message: Message) -> Proof | None:
    """Prove a post by undoing what the list did to it, and verifying its author's signature."""
    if not evidence.config.auth.dkim:
        return None
    config, keys = evidence.config, evidence.keys
    found = dkim.signatures(message.post) + dkim.renamed_signatures(message.post)
    pairs = [
        (author, signature)
        for author in message.candidates
        for signature in found
        if within(domain(author), signature.domain) and signature.is_checkable
    ]
    for author, signature in pairs[:_MOST_RESTORINGS]:
        raw = restoring.restored(signature, author, keys)
        if raw is None:
            continue
        signed = replace(read(raw, config), public=True)
        original = Evidence(signed.whole, config, keys, evidence.received, via_our_server=False)
        if signed.fault or signed.author != author or original.why_unprovable():
            continue
        proof = _by_signature(original, signed, subject_is_command=False)
        if proof.proven:
            spent = dkim.fingerprints([*evidence.signatures, *found])
            # The post keeps only the words that its author signed.
            post = replace(message, author=author, candidates=signed.candidates, **signed.words())
            return replace(proof, signatures=spent, message=post)
    return None


def _sole_author(message: Message) -> str:
    """The author, or "" if the list leaves more than one possible."""
    return message.author if len(message.candidates) <= 1 else ""
