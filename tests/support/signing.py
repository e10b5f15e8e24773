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


def sign(raw, domain="example.org", covered=COVERED, **options):
    """The message with a signature on top. `options` are dkimpy's, such as `length=True`."""
    key = private_key().private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    names = [name.encode() for name in covered]
    return dkim.sign(raw, b"test", domain.encode(), key, include_headers=names, **options) + raw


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
