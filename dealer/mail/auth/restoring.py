"""Restoring the message that an author signed from the post that a list made of it.

The idea is that of draft-vesely-dmarc-mlm-transform. The body is chosen by the signature's `bh=`,
and the fields by trying guesses against the key. That is only a search: the result must still pass
dkimpy's own check, so a wrong guess can prove nothing.
"""

import hashlib
import re
from collections.abc import Callable, Iterator
from itertools import islice, product

from dealer.mail.auth import guesses
from dealer.mail.auth.dkim import Keys, Signature, canonical_field
from dealer.mail.auth.guesses import Body, Guesses
from dealer.mail.parsing import limits
from dealer.mail.parsing.charsets import with_crlf

_MOST_BODY_BYTES = 2 * limits.MEBIBYTE
_MOST_SIGNED_FIELDS = 100
_FEWEST_BODY_GUESSES = 3  # a smaller body is allowed more
_MOST_BODIES = 2  # that have the right hash
_LIKELY = 3  # how many of the guesses at each field are tried first
_MOST_HASHED_BYTES = 20 * limits.MEBIBYTE
_MOST_RSA_GUESSES = 40_000
_MOST_ED25519_GUESSES = 1000
_SIGNATURE_VALUE = re.compile(rb"((?:^|[;:])\s*+b\s*+=)[^;]*+")
_FORMS = re.compile(r"(simple|relaxed)(/simple|/relaxed)?")
_CONTENT_FIELDS = ("content-type", "content-transfer-encoding")
_OPENS_WITH_PART = re.compile(rb"(?:[^\n]*+\n){0,4}?--(\S++)\r?\ncontent-", re.IGNORECASE)


def restored(signature: Signature, author: str, keys: Keys) -> bytes | None:
    """The message that `author` may have signed, with that signature alone. None if not found."""
    post = signature.message
    if len(post.body) > _MOST_BODY_BYTES or len(signature.covered) > _MOST_SIGNED_FIELDS:
        return None
    if not _FORMS.fullmatch(signature.forms):
        return None
    most_guesses = _FEWEST_BODY_GUESSES + _MOST_BODY_BYTES // (1 + len(post.body))
    possible = islice(guesses.at_body(post), most_guesses)
    bodies = (body for body in possible if signature.signs_body(body.data))
    for body in islice(bodies, _MOST_BODIES):
        guessed = guesses.at_fields(post.headers, body, author)
        fields = _signed_fields(signature, guessed, keys)
        if fields is None:
            continue
        unsigned = [name for name in _CONTENT_FIELDS if name not in signature.covered]
        if "content-type" in unsigned and not _looks_like_its_type(body):
            return None
        fields += [_field(name, guessed[name][0]) for name in unsigned]
        return b"".join([signature.written, *fields, b"\r\n", with_crlf(body.data)])
    return None


def _signed_fields(
    signature: Signature, guessed: dict[str, Guesses], keys: Keys
) -> list[bytes] | None:
    """The fields that the signature covers, from the top down, if some guesses fit it."""
    try:
        fits, most = _digest_test(signature, keys)
    except Exception:  # a missing or malformed key raises errors of many kinds
        return None
    # For each signed field, its guesses: from the form that is hashed to the form as written.
    slots = [
        {canonical_field(field, signature.forms): field for field in choices}
        for choices in _choices(signature, guessed)
    ]
    unsigned = _SIGNATURE_VALUE.sub(rb"\1", signature.written.removesuffix(b"\r\n"))
    ending = canonical_field(unsigned, signature.forms).removesuffix(b"\r\n")
    size = len(ending) + sum(max(map(len, slot)) for slot in slots)
    for chosen in islice(_combinations(slots), min(most, _MOST_HASHED_BYTES // size)):
        if fits(hashlib.sha256(b"".join(chosen) + ending).digest()):
            return [slot[field] for slot, field in zip(slots, chosen, strict=True)][::-1]
    return None


def _combinations(slots: list[dict[bytes, bytes]]) -> Iterator[tuple[bytes, ...]]:
    """Every choice of one guess for each field, beginning with those made of likely guesses."""
    widest = max(slots, key=len)
    yield from product(*(slot if slot is widest else islice(slot, _LIKELY) for slot in slots))
    yield from product(*slots)


def _choices(signature: Signature, guessed: dict[str, Guesses]) -> Iterator[list[bytes]]:
    """The guesses at each field that `h=` names. Fields of one name are signed bottom up."""
    headers = signature.message.headers
    for place, name in enumerate(signature.covered):
        written, earlier = headers.written(name), signature.covered[:place].count(name)
        if name.startswith("list-") or (name in guessed and earlier):
            yield [b""]  # some signers name such fields to say that there were none
        elif name in guessed:  # The guess that is the post's own field keeps its folding.
            kept = {headers.get(name): written[0]} if written else {}
            yield [kept[value] if value in kept else _field(name, value) for value in guessed[name]]
        else:
            yield written[::-1][earlier : earlier + 1] or [b""]


def _field(name: str, value: str | None) -> bytes:
    return b"" if value is None else f"{name.title()}: {value}\r\n".encode("latin-1", "replace")


def _digest_test(signature: Signature, keys: Keys) -> tuple[Callable[[bytes], bool], int]:
    """A function that tests a digest against the signature, and the most guesses to try with it."""
    from nacl.exceptions import BadSignatureError  # slow to load

    key, _, kind, _ = signature.key(keys)
    if kind == b"rsa":
        opened = pow(signature.number, key["publicExponent"], key["modulus"])
        wanted = (opened % 2**256).to_bytes(32)  # the digest ends what RSA signs
        return (lambda digest: digest == wanted), _MOST_RSA_GUESSES
    signed = signature.number.to_bytes(64)

    def fits(digest: bytes) -> bool:
        try:
            key.verify(digest, signed)
        except BadSignatureError:
            return False
        return True

    return fits, _MOST_ED25519_GUESSES


def _looks_like_its_type(body: Body) -> bool:
    """Whether a body looks like what its Content-Type says that it is.

    Gmail does not sign that field. A forger who changed it could show only some of the signed text.
    """
    opening = _OPENS_WITH_PART.match(body.data)
    if body.part.type.startswith("multipart/"):
        return bool(opening and opening[1] == body.part.headers.boundary)
    is_markup = body.part.content(100).lstrip().startswith(b"<")
    return not opening and is_markup == (body.part.type == "text/html")
