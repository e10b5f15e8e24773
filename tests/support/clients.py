"""What mail clients do: the shapes that they give made-up signed posts, and the links they open."""

import base64
import binascii
from email import quoprimime
from email.utils import make_msgid
from itertools import product
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from bs4 import BeautifulSoup

from tests.support.signing import sign

MOVE = "I reveal Red KD, Blue KD."
_TALK = (
    "It has taken me three nweeks to collect these two cards, and I doubt that I will see a third."
)
_ACCENTED = (
    "Zoë told me that a pair of K♦ is worth “next to nothing”, but points = points all the same."
)
# The fields that each signer covers.
_GMAIL = "to:cc:subject:message-id:date:from:mime-version:from:to:cc:subject:date:reply-to"
_OPENDKIM = (
    "from:to:cc:reply-to:subject:date:message-id:content-type:content-transfer-encoding:from"
)
_EXIM = f"{_OPENDKIM}:mime-version:sender:in-reply-to:references:list-id:list-help:list-post"


class Post(NamedTuple):
    """A signed message, with the names of its body's shape and of its variant."""

    shape: str
    variant: str
    message_id: str
    raw: bytes


def _text(parameters, encoding, body):
    return (
        f"Content-Type: text/plain; {parameters}\nContent-Transfer-Encoding: {encoding}\n\n{body}"
    )


def _multipart(subtype, boundary, *parts, preamble=""):
    body = "".join(f"--{boundary}\n{part}\n" for part in parts)
    head = f'Content-Type: multipart/{subtype};\n boundary="{boundary}"'
    return f"{head}\n\n{preamble}{body}--{boundary}--\n"


def _bodies():
    """Each shape's variants: its Content- fields and body. The encoders are not the Dealer's."""
    short, accented = f"{MOVE}\n\nAlice\n", f"{MOVE}\n\n{_ACCENTED}\n"
    flowed = f"{MOVE}\n\n{_TALK[:60]} \n{_TALK[60:]}\n\n-- \nAlice\n"
    by_quopri = binascii.b2a_qp(accented.encode()).decode()
    by_email = quoprimime.body_encode(accented.encode().decode("latin-1"), 78)
    long_ascii = quoprimime.body_encode(f"{MOVE}\n\n{_TALK}\n")
    html = f'Content-Type: text/html; charset="UTF-8"\n\n<div dir="ltr">{MOVE}<p>Alice</p></div>\n'
    alternative = _multipart(
        "alternative", "00000a1", _text('charset="UTF-8"', "7bit", short), html
    )
    file = 'Content-Type: image/png; name="a.png"\nContent-Transfer-Encoding: base64\n\niVBORw0K\n'
    preamble = "This is a multi-part message in MIME format.\n"
    in_base64 = base64.encodebytes(accented.replace("\n", "\r\n").encode()).decode()
    return {
        "plain": [
            f"Content-Type: text/plain; charset=us-ascii\nContent-Disposition: inline\n\n{short}",
            f'Content-Type: text/plain; charset="UTF-8"\n\n{short}',
        ],
        "flowed": [
            _text("charset=UTF-8; format=flowed", "7bit", flowed),
            _text("format=flowed; delsp=yes; charset=utf-8", "8bit", f"{flowed}Zoë\n"),
        ],
        "8-bit": [
            _text("charset=utf-8", "8bit", accented),
            _text('charset="utf-8"', "base64", in_base64),
        ],
        "quoted-printable": [
            _text('charset="UTF-8"', "quoted-printable", by_quopri),
            _text("charset=utf-8", "quoted-printable", by_email),
            _text('charset="us-ascii"', "quoted-printable", long_ascii),
        ],
        "multipart": [
            alternative,
            _multipart(
                "mixed", "----=_1", _text("charset=UTF-8", "8bit", short), file, preamble=preamble
            ),
            _multipart("mixed", "00000b2", alternative, file),
        ],
    }


def signed_posts(author, forum, tag):
    """Every shape of body under each of four sets of headers, each signed in its own way."""
    heads = {
        "new": (f"From: Alice Player <{author}>\nSubject: My move", _GMAIL, "relaxed/relaxed"),
        "reply": (
            f'From: "Alice Player" <{author}>\nSubject: Re: {tag} Kings\nIn-Reply-To: <1@a>\n'
            "Cc: Bob <bob@elsewhere.test>",
            _OPENDKIM,
            "relaxed/simple",
        ),
        "accent": (
            f"From: {author}\nSubject: =?UTF-8?Q?For_Zo=C3=AB?=\nReply-To: home@elsewhere.test",
            _EXIM,
            "relaxed/relaxed",
        ),
        "strict": (f"From: Alice <{author}>\nSubject: My move", _OPENDKIM, "simple/simple"),
    }
    for (shape, bodies), (name, (head, covered, forms)) in product(
        _bodies().items(), heads.items()
    ):
        for number, body in enumerate(bodies):
            message_id = make_msgid(domain="example.org")
            text = (
                f"{head}\nTo: {forum}\nDate: Fri, 1 May 2026 12:00:00 +0000\n"
                f"Message-ID: {message_id}\nMIME-Version: 1.0\n{body}"
            )
            raw = sign(
                text.replace("\n", "\r\n").encode(),
                covered=covered.split(":"),
                canonicalize=tuple(forms.encode().split(b"/")),
            )
            yield Post(shape, f"{name} {number}", message_id, raw)


def tampered(raw):
    """The same post with other cards in its move, and its signature left as it was."""
    head, _, body = raw.partition(b"\r\n\r\n")
    if b"Encoding: base64" in head:
        changed = base64.encodebytes(base64.b64decode(body).replace(b"KD", b"AS"))
        return head + b"\r\n\r\n" + changed.replace(b"\n", b"\r\n")
    return head + b"\r\n\r\n" + body.replace(b"KD", b"AS")


class Link(NamedTuple):
    url: str
    to: str
    subject: str
    body: str


def links_in(html):
    """The `mailto:` links of a letter, by their words."""
    links = {}
    for anchor in BeautifulSoup(html, "html.parser").select("a[href^=mailto]"):
        url = urlsplit(anchor["href"])
        fields = dict(parse_qsl(url.query))
        links[anchor.text] = Link(anchor["href"], url.path, fields["subject"], fields["body"])
    return links
