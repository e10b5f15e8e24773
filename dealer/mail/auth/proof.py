"""Proving that a message comes from its author, since anyone can write any From."""

from dataclasses import dataclass, replace

from dealer.config import Config
from dealer.mail.auth import restoring
from dealer.mail.auth.dkim import MOST_BYTES, Signature, fingerprints, signatures
from dealer.mail.auth.evidence import Evidence
from dealer.mail.auth.keys import Lookup
from dealer.mail.parsing import mailing_list, mime
from dealer.mail.parsing.headers import domain, within
from dealer.mail.parsing.limits import MEBIBYTE
from dealer.mail.parsing.message import Message, read

_DNS_SECONDS = 3
_MOST_RESTORINGS = 4


@dataclass(frozen=True, slots=True)
class Proof:
    """Whether a message is its author's, and whether a post came through the list."""

    proven: bool
    how: str  # or why not
    signatures: tuple[str, ...] = ()  # each is to be accepted once
    author: str = ""  # the proven address; "" if a trusted list leaves several possible
    message: Message | None = None  # to be used in place of the one that was read, if given
    forged_list: bool = False  # it bears the forum's List-Id, but is not to count as a post
    signed_by_list: bool = False  # so the list's signature can be required of later posts


def dns_lookup(name: str) -> bytes | None:
    """The TXT record at a name. Raises dkim.DnsTimeoutError."""
    from dkim.dnsplug import get_txt

    record: bytes | None = get_txt(f"{name}.".encode(), timeout=_DNS_SECONDS)
    return record


def prove(
    raw: bytes,
    message: Message,
    config: Config,
    *,
    via_our_server: bool,
    subject_is_command: bool = False,
    lookup: Lookup | None = None,
    list_signs: bool = False,
) -> Proof:
    """Try to prove who sent `message`, which was read from `raw`. This may ask DNS.

    `via_our_server` says that the mail came by way of our own server, whose findings then count.
    `list_signs` says that the forum is known to sign its posts, so that an unsigned one is none.
    """
    if not message.author:
        return Proof(False, "it names no single author")
    if not message.public and "private" in config.auth.trust:
        return Proof(True, "auth.trust believes private mail", author=message.author)
    # Whoever could forge a post could as well forge private mail, and be believed.
    if {"private", "forum"} <= set(config.auth.trust):
        return Proof(True, "auth.trust believes all mail", author=_sole_author(message))
    if message.fault:
        return Proof(False, "it is past a limit")
    evidence = Evidence(raw, config, via_our_server, lookup or dns_lookup)
    if not message.public:
        return _of_private_mail(evidence, message, subject_is_command)
    proof = _of_post(evidence, message)
    if _is_signed_by_list(evidence, message):
        proof = replace(proof, signed_by_list=True, forged_list=False)
    if proof.forged_list or _bypassed_list(evidence, message, proof, list_signs):
        return _unposted(evidence, message, proof)
    return proof


def _of_private_mail(evidence: Evidence, message: Message, subject_is_command: bool) -> Proof:
    """Prove mail that no list has touched: by our server's findings, or else by its signature."""
    if why := evidence.why_unprovable():
        return Proof(False, why)
    from_domain = domain(message.author)
    if method := evidence.server_passed(from_domain, subject_is_command=subject_is_command):
        how = f"{method}=pass for {from_domain} at {evidence.config.auth.authserv_id}"
        return Proof(True, how, evidence.fingerprints, message.author)
    return _by_signature(evidence, message, subject_is_command)


def _of_post(evidence: Evidence, message: Message) -> Proof:
    """Prove a post. Our server's findings are no help: they are about the list's delivery."""
    if why := evidence.why_unprovable():
        return Proof(False, why)
    auth = evidence.config.auth
    trusted = "forum" in auth.trust and evidence.comes_from_list()
    how = "auth.trust believes the forum, and the post comes from its domain"
    if trusted and _sole_author(message):
        return Proof(True, how, author=message.author)
    if auth.dkim:
        proof = _by_restoring(evidence, message) or _by_google(evidence, message)
        if proof:
            return proof
    if trusted:
        return Proof(True, how)
    if evidence.headers.sender != message.author:
        return Proof(False, "the list rewrote it, so it proves only the list")
    return _by_signature(evidence, message, subject_is_command=False)


def _by_signature(evidence: Evidence, message: Message, subject_is_command: bool) -> Proof:
    """Prove a message by a signature of the author's domain, over its bytes as they are."""
    if not evidence.config.auth.dkim:
        return Proof(False, "no server vouches for it, and auth.dkim is off")
    if len(evidence.raw) > MOST_BYTES:
        return Proof(False, f"it is over {MOST_BYTES // MEBIBYTE} MiB, too large to check for DKIM")
    from_domain = domain(message.author)
    why_not = f"it has no DKIM signature of {from_domain}"
    for signature in (found for found in evidence.signatures if within(from_domain, found.domain)):
        flaw = evidence.flaw(signature, subject_is_command=subject_is_command)
        if not flaw and message.public and evidence.is_the_lists(signature):
            flaw = "is the list's own"
        if not flaw and evidence.verifier.genuine(signature):
            return Proof(
                True,
                f"DKIM signature of {signature.domain}",
                evidence.fingerprints,
                message.author,
                forged_list=message.public and _was_never_posted(evidence, signature),
            )
        why_not = f"the DKIM signature of {signature.domain} {flaw or 'could not be verified'}"
    return Proof(False, why_not)


def _by_restoring(evidence: Evidence, message: Message) -> Proof | None:
    """Prove a post by undoing what the list did to it, and verifying its author's signature."""
    config = evidence.config
    assert config.forum
    post = mailing_list.unwrapped(mime.parse(evidence.raw), config.forum)
    # Sympa renames the author's signature when it rewrites From.
    found = signatures(post.headers) + signatures(post.headers, "x-original-dkim-signature")
    pairs = [
        (author, signature)
        for author in message.candidates
        for signature in found
        if within(domain(author), signature.domain) and signature.is_affordable
    ]
    for author, signature in pairs[:_MOST_RESTORINGS]:
        raw = restoring.restored(post, signature, author, evidence.keys)
        if raw is None:
            continue
        original, signed = Evidence(raw, config, False, evidence.keys), read(raw, config)
        proof = _of_private_mail(original, signed, subject_is_command=False)
        if not proof.proven or proof.author != author or signed.fault:
            continue
        return replace(
            proof,
            signatures=fingerprints([*evidence.signatures, *found]),
            message=_as_signed(message, signed),
            forged_list=_was_never_posted(original, original.signatures[0]),
        )
    return None


def _by_google(evidence: Evidence, message: Message) -> Proof | None:
    """Prove a post by Google Groups' own check of its sender, which Google records and signs."""
    author = evidence.sender_by_google()
    if author != message.author:
        return None
    how = f"Google Groups' signed findings for {domain(author)}"
    return Proof(True, how, evidence.fingerprints, author)


def _was_never_posted(evidence: Evidence, signature: Signature) -> bool:
    """Whether the author's signature shows that a message was not sent to the list.

    It does if it covers a List-Id of eir own, or recipients that leave the forum out.
    """
    forum = evidence.config.forum
    if "list-id" in signature.covered and "list-id" in evidence.headers:
        return True
    return forum is None or forum.address not in signature.recipients(evidence.headers)


def _bypassed_list(evidence: Evidence, message: Message, proof: Proof, list_signs: bool) -> bool:
    """Whether a message with the forum's List-Id lacks what the list's own copy would have."""
    if len(evidence.headers.all("list-id")) > 1:
        return True
    if proof.signed_by_list:
        return False
    if evidence.config.auth.dkim and (list_signs or evidence.host_signs_every_post()):
        return True
    return evidence.came_straight_from(domain(message.author)) and not evidence.comes_from_list()


def _as_signed(post: Message, signed: Message) -> Message:
    """A post with only the words that its author signed."""
    return replace(
        post,
        author=signed.author,
        candidates=signed.candidates,
        own_text=signed.own_text,
        other_text=signed.other_text,
        doubtful=signed.doubtful,
        quoted=signed.quoted,
    )


def _unposted(evidence: Evidence, post: Message, proof: Proof) -> Proof:
    """The proof for a message whose List-Id seems forged, which is then read as having none."""
    forum = evidence.config.forum
    if forum and forum.address in evidence.headers.addresses("to", "cc"):
        message = replace(proof.message or post, public=False)
    else:
        message = replace(post, public=False, kind="private" if post.kind == "forum" else post.kind)
        # The subject of private mail may be a command, and nobody has yet looked for one there.
        proof = _of_private_mail(evidence, message, subject_is_command=True)
    return replace(
        proof,
        how=f"{proof.how}; nothing shows that it came through the list",
        message=replace(message, why="its List-Id does not seem to be the list's work"),
        forged_list=True,
        signed_by_list=False,
    )


def _is_signed_by_list(evidence: Evidence, message: Message) -> bool:
    """Whether the list's domain signed a post, and not merely as its author's provider."""
    signature = evidence.list_signature()
    if not signature:
        return False
    return evidence.is_the_lists(signature) or not within(domain(message.author), signature.domain)


def _sole_author(message: Message) -> str:
    """The author, or "" if the list leaves more than one possible."""
    return message.author if len(message.candidates) <= 1 else ""
