"""Messages at and past the limits."""

import subprocess
import sys
from pathlib import Path

import pytest

from dealer.mail.parsing import limits
from dealer.mail.parsing.message import read
from tests.support.samples import ALICE, CONFIG, mail, multipart, part

ALMOST_FULL = limits.MESSAGE_BYTES - 1000
MIXED = "multipart/mixed; boundary=b"


def nested(depth):
    levels = (
        f"--{n}\nContent-Type: multipart/mixed; boundary={n + 1}\n\n" for n in range(1, depth)
    )
    return mail(f"{''.join(levels)}--{depth}\n\nhand\n", Content_Type="multipart/mixed; boundary=1")


def with_parts(count):
    return mail(**multipart("mixed", "\nhand", *[part("image/png", "x")] * (count - 1)))


def hostile():
    """Messages past each limit, with the fault that each should be given."""
    yield mail() + b"x" * limits.MESSAGE_BYTES, limits.TOO_LARGE
    yield mail() + b"\n" * ALMOST_FULL, limits.TOO_MUCH_TEXT
    yield mail() + b"x" * limits.TEXT_BYTES, limits.TOO_MUCH_TEXT
    yield mail("")[:-2] + b"a:\n" * (ALMOST_FULL // 3), limits.TOO_MANY_HEADERS
    yield mail(Content_Type=MIXED) + b"--b\n" * (ALMOST_FULL // 4), limits.TOO_MANY_PARTS
    yield mail(Content_Type=MIXED) + b"--bx\n" * (ALMOST_FULL // 5), limits.TOO_MANY_PARTS
    yield with_parts(limits.PARTS + 1), limits.TOO_MANY_PARTS
    yield nested(limits.DEPTH + 1), limits.TOO_DEEP
    yield nested(5000), limits.TOO_DEEP


def refuse_all():
    """Run in a process of its own, whose memory is capped."""
    for raw, fault in hostile():
        message = read(raw, CONFIG)
        assert (message.fault, message.own_text, message.other_text) == (fault, "", "")
        assert (message.author, message.subject) == (ALICE, "cards")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_message_past_a_limit_is_refused_within_300_megabytes():
    script = (
        "import resource; resource.setrlimit(resource.RLIMIT_AS, (300_000_000, 300_000_000));"
        "from tests.mail.parsing.test_limits import refuse_all; refuse_all()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[3],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-2000:]


def test_a_message_at_a_limit_is_read():
    assert read(nested(limits.DEPTH), CONFIG).own_text == "hand"
    assert read(with_parts(limits.PARTS), CONFIG).own_text == "hand"
    assert len(read(mail("x" * limits.TEXT_BYTES), CONFIG).own_text) == limits.TEXT_BYTES


@pytest.mark.parametrize("kind", ["image/png", "text/csv"])
def test_a_big_attachment_is_no_fault(kind):
    attachment = part(kind, ("QUJD" * 19 + "\n") * 100_000, "Content-Transfer-Encoding: base64")
    message = read(mail(**multipart("mixed", "\nhand", attachment)), CONFIG)
    assert (message.fault, message.own_text) == (None, "hand")
