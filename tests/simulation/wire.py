"""Made-up mail as bytes: as its sender's provider signs it, and as a list passes it on."""

import re
from base64 import b64encode
from hashlib import sha256
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.padding import PKCS1v15
from cryptography.hazmat.primitives.hashes import SHA256

from tests.support import signing
from tests.support.nomic import address_of
from tests.support.samples import DEALER, FORUM, LIST_ID

SERVER = "mx.game.test"
VOUCHED = f"Authentication-Results: {SERVER}; dmarc=pass header.from=example.org\n"
UNVOUCHED = f"Authentication-Results: {SERVER}; dmarc=none\n"
FROM_LIST = f"Authentication-Results: {SERVER}; spf=pass smtp.mailfrom=lists.game.test\n"
_FOOTER = f"{'_' * 47}\nBusiness mailing list -- {FORUM}\n"
_LIST_FIELDS = {"List-Id": f"Business <{LIST_ID}>", "Precedence": "list"}


class Mail(NamedTuple):
    fields: dict
    text: str
    signatures: str = ""

    @classmethod
    def written(cls, author, text, number, subject="my move", to=DEALER, cc=None):
        fields = {
            "From": f"A Player <{address_of(author)}>",
            "To": to,
            **({"Cc": cc} if cc else {}),
            "Subject": subject,
            "Message-ID": f"<{number}@players.test>",
            "Content-Type": "text/plain; charset=utf-8",
        }
        return cls(fields, text.removesuffix("\n") + "\n")

    def but(self, fields):
        return self._replace(fields=self.fields | fields)

    def signed(self, serial, domain="example.org", leaving_out=None):
        """With a DKIM signature (RFC 6376) that covers its fields. dkimpy's signer is slower."""
        covered = {name.lower(): it for name, it in self.fields.items() if name != leaving_out}
        body = re.sub(" +", " ", self.text).replace(" \n", "\n").rstrip("\n") + "\n"
        tags = (
            f"v=1; a=rsa-sha256; c=relaxed/relaxed; d={domain}; s=test; t={serial}; "
            f"h={':'.join(covered)}; bh={b64encode(sha256(_encoded(body)).digest()).decode()}; b="
        )
        head = "".join(f"{name}:{value}\n" for name, value in covered.items())
        signed = _encoded(f"{head}dkim-signature:{tags}")
        signature = b64encode(signing.private_key().sign(signed, PKCS1v15(), SHA256())).decode()
        return self._replace(signatures=f"DKIM-Signature: {tags}{signature}\n{self.signatures}")

    def with_list_id(self):
        return self.but(_LIST_FIELDS)

    def passed_on(self, setting, serial):
        """As the game's list sends it out."""
        post = self.with_list_id()
        if setting.forum in ("footer", "munging"):
            post = post.but({"Subject": f"[Business] {self.fields['Subject']}"})
            post = post._replace(text=post.text + _FOOTER)
        if setting.forum == "munging":
            author = self.fields["From"]
            post = post.but({"From": f"A Player via Business <{FORUM}>", "Reply-To": author})
        return post.signed(serial, "lists.game.test") if setting.list_signs else post

    def raw(self, findings=UNVOUCHED):
        """As it arrives, under the findings of the Dealer's own server."""
        head = "".join(f"{name}: {value}\n" for name, value in self.fields.items())
        return _encoded(f"{findings}{self.signatures}{head}\n{self.text}")


def _encoded(text):
    return text.replace("\n", "\r\n").encode()
