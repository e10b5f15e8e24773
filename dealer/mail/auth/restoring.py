"""Restoring the message that an author signed from the post that a list made of it.

The idea is that of draft-vesely-dmarc-mlm-transform. The body is chosen by the signature's `bh=`,
and the fields by trying guesses against the key. That is only a search: the result must still pass
dkimpy's own check, so a wrong guess can prove nothing.
"""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice, product

from dealer.mail.auth import body_guesses, field_guesses
from dealer.mail.auth.body_guesses import Body, with_crlf
from dealer.mail.auth.dkim import Signature
from dealer.mail.auth.keys import Lookup
from dealer.mail.parsing import limits
from dealer.mail.parsing.mime import Part

_MOST_BODY_BYTES = 2 * limits.MEBIBYTE
_MOST_HEADER_BYTES = 64 * 1024
_MOST_SIGNED_FIELDS = 100
_FEWEST_BODY_GUESSES = 3  # a smaller body is allowed more
_MOST_BODIES = 2  # that have the right hash
_LIKELY = 3  # how many of the guesses at each field are tried first
_MOST_HASHED_BYTES = 20 * limits.MEBIBYTE
_MOST_RSA_GUESSES = 40_000
_MOST_ED25519_GUESSES = 1000
_BLANKS = re.compile(rb"[ \t]{2,}|\t")
_SIGNATURE_VALUE = re.compile(rb"((?:^|[;:])\s*+b\s*+=)[^;]*+")
_CONTENT_FIELDS = ("content-type", "content-transfer-encoding")
_OPENS_WITH_PART = re.compile(rb"(?:[^\n]*+\n){0,4}?--(\S++)\r?\ncontent-", re.IGNORECASE)


def restored(post: Part, signature: Signature, author: str, keys: Lookup) -> bytes | None:
    """The message that `author` may have signed, with that signature alone. None if not found."""
    if len(post.body) > _MOST_BODY_BYTES or len(post.headers.block) > _MOST_HEADER_BYTES:
        return None
    if len(signature.covered) > _MOST_SIGNED_FIELDS:
        return None
    header_form, _, body_form = signature.tags.get("c", "simple").partition("/")
    most_guesses = _FEWEST_BODY_GUESSES + _MOST_BODY_BYTES // (1 + len(post.body))
    bodies = (
        body
        for body in islice(body_guesses.guesses(post), most_guesses)
        if _body_hash(body.data, body_form) == signature.tags.get("bh")
    )
    for body in islice(bodies, _MOST_BODIES):
        guesses = field_guesses.guesses(post.headers, body, author)
        fields = _signed_fields(post, guesses, signature, header_form, keys)
        if fields is None:
            continue
        unsigned = [name for name in _CONTENT_FIELDS if name not in signature.covered]
        if "content-type" in unsigned and not _is_plainly_its_type(body):
            return None
        fields += [_field(name, guesses[name][0]) for name in unsigned]
        return b"".join([_signature_field(post, signature), *fields, b"\r\n", with_crlf(body.data)])
    return None


def _body_hash(data: bytes, form: str) -> str:
    """The hash of a body, as `bh=` has it (RFC 6376, section 3.4)."""
    data = with_crlf(data)
    if form == "relaxed":
        data = _BLANKS.sub(b" ", data + b"\r\n").replace(b" \r\n", b"\r\n")
    data = data.rstrip(b"\r\n")
    ending = b"\r\n" if data or form != "relaxed" else b""
    return base64.b64encode(hashlib.sha256(data + ending).digest()).decode()


def _signed_fields(
    post: Part,
    guesses: dict[str, field_guesses.Guesses],
    signature: Signature,
    form: str,
    keys: Lookup,
) -> list[bytes] | None:
    """The fields that the signature covers, from the top down, if some guesses fit it."""
    try:
        fits, most = _checker(signature, keys)
    except Exception:  # dkimpy and the resolver raise all sorts, and each means "no usable key"
        return None
    # For each signed field, its guesses: from the form that is hashed to the form as written.
    slots = [
        {_canonical(field, form): field for field in choices}
        for choices in _choices(post, guesses, signature)
    ]
    unsigned = _SIGNATURE_VALUE.sub(rb"\1", _signature_field(post, signature).removesuffix(b"\r\n"))
    ending = _canonical(unsigned, form).removesuffix(b"\r\n")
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


def _choices(
    post: Part, guesses: dict[str, field_guesses.Guesses], signature: Signature
) -> Iterator[list[bytes]]:
    """What may have stood for each name in `h=`. Fields of one name are signed from the bottom."""
    seen: Counter[str] = Counter()
    for name in signature.covered:
        written = [with_crlf(field) for field in post.headers.written(name)[::-1]]
        if name.startswith("list-") or (name in guesses and seen[name]):
            yield [b""]  # some signers name such fields to say that there were none
        elif name in guesses:
            yield [_as_written(name, value, post, written) for value in guesses[name]]
        else:
            yield written[seen[name] : seen[name] + 1] or [b""]
        seen[name] += 1


def _as_written(name: str, value: str | None, post: Part, written: list[bytes]) -> bytes:
    """A guessed field, with its own folding if it is the one that the post has."""
    return written[-1] if written and value == post.headers.get(name) else _field(name, value)


def _field(name: str, value: str | None) -> bytes:
    return b"" if value is None else f"{name.title()}: {value}\r\n".encode("latin-1", "replace")


def _signature_field(post: Part, signature: Signature) -> bytes:
    """The signature as it was written, under its usual name if the list renamed it."""
    written = with_crlf(post.headers.written(signature.field)[signature.index])
    return b"DKIM-Signature:" + written.partition(b":")[2]


def _canonical(field: bytes, form: str) -> bytes:
    """A field as it is hashed (RFC 6376, section 3.4)."""
    if form != "relaxed" or not field:
        return field
    name, _, value = field.partition(b":")
    return name.strip().lower() + b":" + b" ".join(value.split()) + b"\r\n"


def _checker(signature: Signature, keys: Lookup) -> tuple[Callable[[bytes], bool], int]:
    """A quick test of whether a digest is the signed one, and how often it may be used."""
    import dkim  # slow to load, and many games never need it
    from nacl.exceptions import BadSignatureError

    record = keys(f"{signature.tags.get('s')}._domainkey.{signature.tags.get('d')}")
    key, _, kind, _ = dkim.load_pk_from_dns("", lambda name, timeout: record)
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


def _is_plainly_its_type(body: Body) -> bool:
    """Whether a body shows by itself that it is what its Content-Type says.

    Gmail does not sign that field. A forger who changed it could show only some of the signed text.
    """
    opening = _OPENS_WITH_PART.match(body.data)
    if body.part.type.startswith("multipart/"):
        boundary = body.part.headers.parameters("content-type").get("boundary", "")
        return bool(opening and opening[1] == boundary.encode("latin-1"))
    is_markup = body.part.content(100).lstrip().startswith(b"<")
    return not opening and is_markup == (body.part.type == "text/html")
