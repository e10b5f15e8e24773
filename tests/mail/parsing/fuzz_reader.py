"""Coverage-guided fuzzing of the mail reader. From the top of the repository:

pip install atheris
python -m tests.mail.parsing.fuzz_reader -max_total_time=600 -max_len=4096 -timeout=5
"""

import sys
import tempfile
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


def check(raw):
    message = read(raw, CONFIG)
    (message.own_text + message.other_text + message.subject).encode()
    assert "\r" not in message.own_text
    in_headers = "".join([message.subject, message.author, message.message_id, *message.references])
    assert not {"\r", "\n", "\0"} & set(in_headers)
    proof = prove(raw, message, CONFIG, believed=False, lookup=lambda name: None)
    assert not proof.proven


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([*sys.argv, corpus], check)
        atheris.Fuzz()
