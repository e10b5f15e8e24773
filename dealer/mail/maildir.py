"""Where letters go in a game that has no SMTP server."""

import os
import secrets
import time
from pathlib import Path


def create(maildir: Path) -> None:
    for folder in (maildir, maildir / "tmp", maildir / "new", maildir / "cur"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def deliver(maildir: Path, raw: bytes) -> None:
    """Unlike `mailbox.Maildir.add`, this is for the owner only, and survives a power cut."""
    create(maildir)
    seconds, nanoseconds = divmod(time.time_ns(), 10**9)
    draft = maildir / "tmp" / f"{seconds}.{nanoseconds:09}R{secrets.token_hex(8)}.dealer"
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(raw.replace(b"\r\n", b"\n"))
            file.flush()
            os.fsync(file.fileno())
        draft.rename(maildir / "new" / draft.name)
    finally:
        draft.unlink(missing_ok=True)
    folder = os.open(maildir / "new", os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
