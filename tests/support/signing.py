"""Real DKIM signatures, with a key made here and a look-up that needs no DNS."""

import base64
from functools import cache

import dkim
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

COVERED = ("from", "to", "cc", "subject", "message-id", "content-type")


@cache
def private_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=1024)


def sign(raw, domain="example.org", covered=COVERED, signer=dkim.DKIM, **options):
    """The message with a signature on top. `options` are dkimpy's, such as `length=True`."""
    key = private_key().private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    names = [name.encode() for name in covered]
    return signer(raw).sign(b"test", domain.encode(), key, include_headers=names, **options) + raw


def sign_expiring(raw, expiry, **options):
    """The same, with a signature that was made a week before this Unix time, and lasts until it."""

    class Expiring(dkim.DKIM):
        def gen_header(self, fields, *rest):
            times = [(b"t", b"%d" % (expiry - 7 * 86400)), (b"x", b"%d" % expiry)]
            *others, value = [field for field in fields if field[0] != b"t"]
            return super().gen_header([*others, *times, value], *rest)

    return sign(raw, signer=Expiring, **options)


def lookup(name):
    """Stands in for `dealer.mail.auth.proof.dns_lookup`. Every domain has the one key."""
    if not name.startswith("test._domainkey."):
        return None
    key = (
        private_key()
        .public_key()
        .public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
    )
    return b"v=DKIM1; k=rsa; p=" + base64.b64encode(key)
