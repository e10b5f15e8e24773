"""Coverage-guided fuzzing of the mail reader, for crashes and time. From the repository's top:

pip install atheris
python -m tests.mail.parsing.fuzz_reader -max_total_time=600 -max_len=4096 -timeout=5
"""

import sys
import tempfile
import time
import zlib
from datetime import UTC, datetime
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["dealer"]):
    from dealer.mail.auth.proof import prove
    from dealer.mail.parsing.message import read

from tests.support.samples import ALICE, FORUM, configured, mail, multipart, part, post

CONFIG = configured(auth={"authserv_id": "mx.game.test", "trust": ["forum"]})
REPLY = "hand\n\nOn 1 May 2026, Bob <b@c.d>\nwrote:\n> x \n\nFrom: a@b.c\nTo: d\n-- \nA"
PAGE = '<div class="gmail_quote">a<blockquote>b</blockquote><s>c</s></div><li>&#65;<pre>\n</pre>'
SEEDS = [
    mail(REPLY, Subject="Re: =?utf-8?q?a?= =?gbk?b?YQ==?=", References="<a@b> <c@d>"),
    mail(REPLY, Content_Type="text/plain; format=flowed; delsp=yes; charset=utf-7"),
    mail("aGFuZA==", Content_Transfer_Encoding="base64"),
    mail(**multipart("alternative", part("text/plain", REPLY), part("text/html", PAGE))),
    mail(**multipart("report", part("message/delivery-status", "Action: failed\n"))),
    mail(
        Authentication_Results='mx.game.test; dkim=pass (a) header.d=example.org x="y"',
        DKIM_Signature="v=1; a=rsa-sha256; d=example.org; s=s; h=from:to; bh=YQ==; b=YQ==",
    ),
    post(From=FORUM, Cc=ALICE, **multipart("mixed", part("message/rfc822", mail().decode()))),
]


# Small inputs hide what is costly, so the body of one input in so many is repeated to this size.
TIMED_BYTES, TIMED_ONE_IN = 200_000, 20
PROSE = b"It was *late*, and Bob had won.\n> Had e?\n<p>The <b>Ace</b> of Spades was gone.</p>\n"
SLOWEST = 10  # times prose, which leaves room for noise and still catches anything quadratic


def seconds(head, body):
    raw = head + b"\r\n\r\n" + body * (TIMED_BYTES // len(body))
    start = time.process_time()
    read(raw, CONFIG)
    return time.process_time() - start


def check_time(raw):
    head, _, body = raw.partition(b"\r\n\r\n")
    if body:
        usual = seconds(b"Content-Type: text/html", PROSE)
        assert seconds(head, body) <= SLOWEST * usual, "reading is too slow"


def check(raw):
    if zlib.crc32(raw) % TIMED_ONE_IN == 0:
        check_time(raw)
    message = read(raw, CONFIG)
    (message.own_text + message.other_text + message.subject).encode()
    assert "\r" not in message.own_text
    in_headers = "".join([message.subject, message.author, message.message_id, *message.references])
    assert not {"\r", "\n", "\0"} & set(in_headers)
    proof = prove(
        message,
        CONFIG,
        arrived=datetime.now(UTC),
        via_our_server=False,
        lookup=lambda name: None,
    )
    assert not proof.proven


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([*sys.argv, corpus], check)
        atheris.Fuzz()
