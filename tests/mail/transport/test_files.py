"""Messages from files and pipes."""

import bz2
import gzip
import io
import lzma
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


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf", b"\n"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize(
    "line",
    [
        b"From \n",
        b"From\n",
        b"From alice@example.org\n",
        b"From Alice Liddell Fri May  1 12:00:00 2026\n",
        b'From "Liddell, A" <alice@example.org> 2026-05-01\n',
        b"From 123@xxx Fri May 01 12:00:00 +0000 2026\n",
    ],
)
def test_an_mbox_may_have_anything_on_its_from_lines(tmp_path, start, line_end, line):
    box = start + line + ONE + b"\n" + line + TWO + ENVELOPE + ONE
    (tmp_path / "box").write_bytes(box.replace(b"\n", line_end))
    assert raws(tmp_path / "box") == [raw.replace(b"\n", line_end) for raw in (ONE, TWO, ONE)]


@pytest.mark.parametrize(
    "text", [b"From next Mon 5 January 10:00 on\nI am away\n", b"From the archive:\n" + TWO]
)
def test_a_sentence_that_begins_with_from_splits_nothing(tmp_path, text):
    (tmp_path / "box").write_bytes(ENVELOPE + ONE + b"\n" + text)
    assert raws(tmp_path / "box") == [ONE + b"\n" + text]


@pytest.mark.parametrize(("suffix", "packer"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_a_compressed_mbox_is_read(tmp_path, suffix, packer):
    path = tmp_path / f"box.{suffix}"
    path.write_bytes(packer.compress(ENVELOPE + ONE + b"\n" + ENVELOPE + TWO))
    assert raws(path) == [ONE, TWO]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("cut.gz", gzip.compress((ENVELOPE + ONE) * 9, mtime=0)[:-9], "damaged"),
        ("misnamed.mbox", gzip.compress(ONE, mtime=0), "is compressed"),
        ("takeout.zip", b"PK\x03\x04\x14\x00", "zip or tar"),
        ("saved.msg", b"\xd0\xcf\x11\xe0\xa1\xb1", "Outlook"),
        ("notepad.eml", ONE.decode().encode("utf-16"), "UTF-16"),
        ("1.emlx", b"120      \n" + ONE, "Apple Mail"),
        ("note.txt", b"reveal Red AS\n", "not mail"),
        ("May.txt", ENVELOPE + b"From: alice at example.org (Alice)\n\nhand", "public archive"),
        ("export", ENVELOPE + b"From: Alice <alice(a)example.org>\n\nhand", "public archive"),
        ("two.eml", ENVELOPE + ONE + b"\n" + ENVELOPE + TWO, "several messages"),
    ],
    ids=range(10),
)
def test_ingest_says_what_a_file_is_and_takes_nothing(nomic, name, data, cause):
    good, bad = nomic.folder / "good.eml", nomic.folder / name
    good.write_bytes(ONE)
    bad.write_bytes(data)
    assert cause in " ".join(nomic.cli(f"ingest {good} {bad}", status=1).split())
    assert "Messages: none" in " ".join(nomic.cli("status").split())


def test_ingest_names_what_it_leaves_in_a_folder(nomic, tmp_path):
    (folder := tmp_path / "saved").mkdir()
    (folder / "one.eml").write_bytes(b"\xef\xbb\xbf" + nomic.message("Rob", "hand"))
    (folder / "two.msg").write_bytes(b"x")
    assert "two.msg" in nomic.cli(f"ingest {folder}")
    assert "and hold" in nomic.letters().text


def test_a_piped_message_cannot_carry_a_second(monkeypatch):
    raw = ONE + b"\n" + ENVELOPE + TWO
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(ENVELOPE + raw)))
    assert raws(Path("-")) == [raw]


@pytest.mark.parametrize("start", [b"", ENVELOPE])
def test_a_huge_message_is_cut_just_past_the_limit(tmp_path, monkeypatch, start):
    monkeypatch.setattr(files, "MESSAGE_BYTES", 200)
    monkeypatch.setattr(files, "MESSAGE_BYTES", 200)
    (tmp_path / "huge").write_bytes(start + ONE + b"\n" * 1000)
    assert list(map(len, raws(tmp_path / "huge"))) == [201]


def test_a_path_with_no_mail_is_refused(tmp_path):
    with pytest.raises(Refusal, match="No such file"):
        raws(tmp_path / "missing.eml")
    with pytest.raises(Refusal, match="not a Maildir"):
        raws(tmp_path)
