"""Reads messages from an .eml file, an mbox, a Maildir, a folder of .eml files, or a pipe."""

import os
import re
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO

from dealer.mail.parsing.limits import MEBIBYTE, MESSAGE_BYTES
from dealer.mail.transport.fetched import Fetched
from rules.errors import Refusal

# The time of day tells it from a sentence that starts with "From".
_ENVELOPE_LINE = re.compile(rb"From \S* +\w{3},? [\w ]{5,12} \d\d?:\d\d")
_ESCAPED_FROM = re.compile(rb">+From ")


def messages(path: Path) -> Iterator[Fetched]:
    """The messages at a path, in order of arrival. The path `-` is standard input.

    A huge message is cut one byte past the size limit, so that it is refused later.
    """
    try:
        if path == Path("-"):
            yield Fetched(_single(sys.stdin.buffer), datetime.now(UTC))
        elif path.is_dir():
            for member in _members(path):
                with member.open("rb") as file:
                    yield Fetched(_single(file), _modified(file))
        else:
            with path.open("rb") as file:
                is_mbox = path.suffix.lower() != ".eml" and file.peek().startswith(b"From ")
                for raw in _mbox(file) if is_mbox else [_single(file)]:
                    yield Fetched(raw, _modified(file))
    except OSError as error:
        raise Refusal(f"Cannot read {error.filename or path}: {error.strerror}.") from error


def _members(folder: Path) -> list[Path]:
    """The message files in a Maildir or a folder, oldest first."""
    if (folder / "new").is_dir() or (folder / "cur").is_dir():
        found = [*folder.glob("new/[!.]*"), *folder.glob("cur/[!.]*")]
    else:
        found = list(folder.glob("*.[eE][mM][lL]"))
        if not found:
            raise Refusal(f"{folder} is not a Maildir, and holds no .eml files.")
    return sorted(
        filter(Path.is_file, found), key=lambda file: (file.stat().st_mtime_ns, file.name)
    )


def _modified(file: BinaryIO) -> datetime:
    return datetime.fromtimestamp(os.fstat(file.fileno()).st_mtime, UTC)


def _single(file: BinaryIO) -> bytes:
    """Read a file as one message, less any mbox envelope line at its top.

    It is never split, so a sender cannot append a second.
    """
    first = file.readline(MESSAGE_BYTES + 1)
    if first.startswith(b"From ") and not first.startswith(b"From :"):
        first = b""
    return first + file.read(MESSAGE_BYTES + 1 - len(first))


def _mbox(file: BinaryIO) -> Iterator[bytes]:
    """Split an mbox into messages. `mailbox.mbox` would also split at "From now on"."""
    file.readline(MEBIBYTE)
    message = bytearray()
    for line in iter(partial(file.readline, MEBIBYTE), b""):
        if _ENVELOPE_LINE.match(line):
            yield _less_separator(message)
            message.clear()
        elif len(message) <= MESSAGE_BYTES + 2:
            message += line[1:] if _ESCAPED_FROM.match(line) else line
    yield _less_separator(message)


def _less_separator(message: bytearray) -> bytes:
    """A message without the blank line that an mbox puts after it."""
    if message.endswith((b"\n\n", b"\n\r\n")):
        message = message.removesuffix(b"\n").removesuffix(b"\r")
    return bytes(message[: MESSAGE_BYTES + 1])
