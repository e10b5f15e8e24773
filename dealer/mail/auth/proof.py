"""Proving that a message comes from its author, since anyone can write any From."""

from dataclasses import dataclass, replace

from dealer.config import Config
from dealer.mail.auth import restoring
from dealer.mail.auth.dkim import MOST_BYTES, Signature, signatures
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
    believed: bool,
    subject_is_command: bool = False,
    lookup: Lookup | None = None,
    list_signs: bool = False,
) -> Proof:
    """Try to prove who sent `message`, which was read from `raw`. This may ask DNS.

    `believed` says that the mail came by way of our own server, whose findings then count.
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
    evidence = Evidence(raw, config, believed, lookup or dns_lookup)
    if not message.public:
        return _of_private_mail(evidence, message, subject_is_command)
    proof = _of_post(evidence, message)
    signature = evidence.list_signature()
    if signature and (evidence.is_the_lists(signature) or not _shares_domain(message, signature)):
        proof = replace(proof, signed_by_list=True, forged_list=False)
    if proof.forged_list or _bypassed_list(evidence, message, proof, list_signs):
        return _unposted(evidence, message, proof)
    return proof


def _of_private_mail(evidence: Evidence, message: Message, subject_is_command: bool) -> Proof:
    if doubt := evidence.doubt():
        return Proof(False, doubt)
    home = domain(message.author)
    if method := evidence.server_passed(home, subject_is_command=subject_is_command):
        how = f"{method}=pass for {home} at {evidence.config.auth.authserv_id}"
        return Proof(True, how, tuple(sorted(evidence.fingerprints)), message.author)
    return _by_signature(evidence, message, subject_is_command)


def _of_post(evidence: Evidence, message: Message) -> Proof:
    """Prove a post. Our server's findings are no help: they are about the list's delivery."""
    if doubt := evidence.doubt():
        return Proof(False, doubt)
    auth = evidence.config.auth
    trusted = "forum" in auth.trust and evidence.comes_from_list()
    how = "auth.trust believes the forum, and the post comes from its domain"
    if trusted and _sole_author(message):
        return Proof(True, how, author=message.author)
    if auth.dkim and (proof := _by_restoring(evidence, message) or _by_google(evidence, message)):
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
    home = domain(message.author)
    why_not = f"it has no DKIM signature of {home}"
    for signature in (found for found in evidence.signatures if within(home, found.domain)):
        flaw = evidence.flaw(signature, subject_is_command=subject_is_command)
        if not flaw and message.public and evidence.is_the_lists(signature):
            flaw = "is the list's own"
        if not flaw and evidence.verifier.genuine(signature):
            return Proof(
                True,
                f"DKIM signature of {signature.domain}",
                tuple(sorted(evidence.fingerprints)),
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
        spent = evidence.fingerprints | {each.fingerprint for each in found if each.number}
        return replace(
            proof,
            signatures=tuple(sorted(spent)),
            message=_as_signed(message, signed),
            forged_list=_was_never_posted(original, original.signatures[0]),
        )
    return None


def _by_google(evidence: Evidence, message: Message) -> Proof | None:
    author = evidence.sender_by_google()
    if author != message.author:
        return None
    how = f"Google Groups' signed findings for {domain(author)}"
    return Proof(True, how, tuple(sorted(evidence.fingerprints)), author)


def _was_never_posted(evidence: Evidence, signature: Signature) -> bool:
    """Whether an author signed a List-Id of eir own, or recipients that leave the forum out."""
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
    """The proof of a would-be post, as the mail that it is without its List-Id."""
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


def _shares_domain(message: Message, signature: Signature) -> bool:
    return within(domain(message.author), signature.domain)


def _sole_author(message: Message) -> str:
    return message.author if len(message.candidates) <= 1 else ""
