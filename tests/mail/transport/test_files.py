"""Messages from files and pipes."""

import io
import mailbox
import os
from contextlib import closing
from pathlib import Path

import pytest

from dealer.mail.transport import files
from rules.errors import Refusal
from tests.support.samples import mail

ENVELOPE = b"From alice@example.org  Fri May  1 12:00:00 2026\n"
ONE, TWO = (mail(text).replace(b"\r", b"") for text in ("one\n\nFrom me to you\n", "two\n"))


def raws(path):
    return [fetched.raw for fetched in files.messages(path)]


def test_an_mbox_gives_back_what_was_put_in(tmp_path):
    with closing(mailbox.mbox(tmp_path / "box")) as box:
        box.add(ONE)
        box.add(TWO)
    assert raws(tmp_path / "box") == [ONE, TWO]


@pytest.mark.parametrize("names", [("new/z", "cur/a:2,S"), ("z.eml", "a.EML")])
def test_a_folder_is_read_in_order_of_arrival(tmp_path, names):
    for second, (name, raw) in enumerate(zip(names, (ONE, TWO), strict=True)):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(raw)
        os.utime(tmp_path / name, (second, second))
    found = [(each.raw, each.arrived.timestamp()) for each in files.messages(tmp_path)]
    assert found == [(ONE, 0), (TWO, 1)]


def test_a_piped_message_cannot_carry_a_second(monkeypatch):
    raw = ONE + b"\n" + ENVELOPE + TWO
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(ENVELOPE + raw)))
    assert raws(Path("-")) == [raw]


@pytest.mark.parametrize("start", [b"", ENVELOPE])
def test_a_huge_message_is_cut_just_past_the_limit(tmp_path, monkeypatch, start):
    monkeypatch.setattr(files, "MESSAGE_BYTES", 200)
    (tmp_path / "huge").write_bytes(start + ONE + b"\n" * 1000)
    assert list(map(len, raws(tmp_path / "huge"))) == [201]


def test_a_path_with_no_mail_is_refused(tmp_path):
    with pytest.raises(Refusal, match="No such file"):
        raws(tmp_path / "missing.eml")
    with pytest.raises(Refusal, match="not a Maildir"):
        raws(tmp_path)
