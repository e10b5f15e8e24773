"""Writes letters to a Maildir, for a game that has no SMTP server."""

import secrets
import time
from pathlib import Path

from dealer.files.atomic import put_in_place


def create(maildir: Path) -> None:
    """Make the Maildir's folders, for their owner only, unless they exist."""
    for folder in (maildir, maildir / "tmp", maildir / "new", maildir / "cur"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def deliver(maildir: Path, raw: bytes) -> None:
    """Add a letter. Unlike `mailbox.Maildir.add`, it keeps the file private to its owner."""
    create(maildir)
    seconds, nanoseconds = divmod(time.time_ns(), 10**9)
    scratch = maildir / "tmp" / f"{seconds}.{nanoseconds:09}R{secrets.token_hex(8)}.dealer"
    try:
        scratch.touch(mode=0o600, exist_ok=False)
        scratch.write_bytes(raw.replace(b"\r\n", b"\n"))
        put_in_place(scratch, maildir / "new" / scratch.name)
    finally:
        scratch.unlink(missing_ok=True)
