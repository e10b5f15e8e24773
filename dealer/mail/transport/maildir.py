"""Where letters go in a game that has no SMTP server."""

import secrets
import time
from pathlib import Path

from dealer.files.atomic import put_in_place


def create(maildir: Path) -> None:
    for folder in (maildir, maildir / "tmp", maildir / "new", maildir / "cur"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def deliver(maildir: Path, raw: bytes) -> None:
    """Unlike `mailbox.Maildir.add`, this is for the owner only, and survives a power cut."""
    create(maildir)
    seconds, nanoseconds = divmod(time.time_ns(), 10**9)
    scratch = maildir / "tmp" / f"{seconds}.{nanoseconds:09}R{secrets.token_hex(8)}.dealer"
    try:
        scratch.touch(mode=0o600, exist_ok=False)
        scratch.write_bytes(raw.replace(b"\r\n", b"\n"))
        put_in_place(scratch, maildir / "new" / scratch.name)
    finally:
        scratch.unlink(missing_ok=True)
