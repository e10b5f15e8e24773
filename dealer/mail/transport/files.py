"""Reads messages from an .eml file, an mbox, a Maildir, a folder of .eml files, or a pipe."""

import bz2
import gzip
import logging
import lzma
import re
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from dealer.mail.parsing.headers import Headers
from dealer.mail.parsing.limits import MEBIBYTE, MESSAGE_BYTES
from dealer.mail.transport.fetched import Fetched, without_bom
from rules.errors import Refusal

PIPE = Path("-")

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_MAIL_FIELDS = ("from", "received", "return-path", "message-id")
# How a file begins, and what it then is.
_NOT_MAIL = {
    rb"\x1f\x8b|BZh|\xfd7zXZ|\(\xb5/\xfd": "compressed. Unpack it first",
    rb"PK\x03\x04|7z\xbc|Rar!|.{257}ustar": "an archive, such as a zip or tar. Unpack it first",
    rb"\xd0\xcf\x11\xe0|!BDN": "an Outlook or Office file. Save the mail as .eml",
    rb"\xff\xfe|\xfe\xff": "text in UTF-16, not mail as it was sent. Save the original as .eml",
    rb"%PDF": "a PDF. Save the original mail as .eml",
    rb"\d+ *\n[\w-]+:": "in Apple Mail's own format. Export the mailbox, or save it as raw source",
    rb"\s*<": "a web page. Save the original mail as .eml",
}
# Pipermail writes "rob at example.org", in the list's language, and HyperKitty "rob(a)example.org".
_HIDDEN_ADDRESS = re.compile(r"\S(?: \S{1,4} |\(a\))[\w-]+\.\w")
_FROM_LINE = re.compile(rb"(?:\xef\xbb\xbf)?From(?:[ \t](?![ \t]*:)|\r?\n)")
_TIME = re.compile(rb"\d:\d\d")
_ESCAPED_FROM = re.compile(rb">+From ")
_USUAL_FIELDS = ("to", "date", "subject", "message-id")
_MOST_BYTES = MESSAGE_BYTES + 2  # with the blank line that follows a message

log = logging.getLogger(__name__)


def messages(path: Path) -> Iterator[Fetched]:
    """The messages at a path, in order of arrival. The path `-` is standard input.

    A huge message is cut one byte past the size limit, so that it is refused later.
    """
    for file in _files(path):
        yield from _read(file, may_be_mbox=file == path and _may_be_mbox(file))


def checked_messages(path: Path) -> Iterator[Fetched]:
    """The same, for mail that is to be acted on. Refuses at once unless all of it can be read."""
    if path == PIPE or not (path.is_dir() or path.is_file()):  # A pipe can be read only once.
        piped = list(messages(path))
        _check(path, iter(piped))
        return iter(piped)
    files = _files(path)
    for file in files:
        _check(file, messages(file))
    others = sorted({*path.glob("[!.]*")} - {*files})
    if others and not _is_maildir(path):
        log.warning("Not read, since they are not .eml files: %s", ", ".join(map(str, others)))
    return messages(path)


def _files(path: Path) -> list[Path]:
    """The file at a path, or the message files in a Maildir or a folder, oldest first."""
    if path == PIPE or not path.is_dir():
        return [path]
    if _is_maildir(path):
        found = [*path.glob("new/[!.]*"), *path.glob("cur/[!.]*")]
    else:
        found = list(path.glob("*.[eE][mM][lL]"))
        if not found:
            raise Refusal(f"{path} is not a Maildir, and holds no .eml files.")
    return sorted(
        filter(Path.is_file, found), key=lambda file: (file.stat().st_mtime_ns, file.name)
    )


def _is_maildir(folder: Path) -> bool:
    return (folder / "new").is_dir() or (folder / "cur").is_dir()


def _may_be_mbox(file: Path) -> bool:
    """A piped message or an .eml is never split, so that its sender cannot append a second."""
    return file != PIPE and file.suffix.lower() != ".eml"


def _read(path: Path, *, may_be_mbox: bool) -> Iterator[Fetched]:
    """The messages in one file, which is unpacked if its name says that it is compressed."""
    opener = _OPENERS.get(path.suffix.lower(), open)
    try:
        saved = time.time() if path == PIPE else path.stat().st_mtime
        with nullcontext(sys.stdin.buffer) if path == PIPE else opener(path, "rb") as file:
            for raw in _split(file, may_be_mbox=may_be_mbox):
                yield Fetched(raw, datetime.fromtimestamp(saved, UTC))
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or f"it is damaged, or not a {path.suffix} file"
        raise Refusal(f"Cannot read {path}: {cause}.") from error


def _split(file: BinaryIO, *, may_be_mbox: bool) -> Iterator[bytes]:
    """The messages in an open file: none if it is blank, and only one unless it is an mbox."""
    lines = iter(partial(file.readline, MEBIBYTE), b"")
    first = next((line for line in map(without_bom, lines) if line.strip()), b"")
    if _FROM_LINE.match(first) and may_be_mbox:
        yield from _split_mbox(lines)
    elif first:
        start = without_bom(next(lines, b"")) if _FROM_LINE.match(first) else first
        yield (start + file.read(MESSAGE_BYTES + 1))[: MESSAGE_BYTES + 1]


def _check(path: Path, found: Iterator[Fetched]) -> None:
    """Refuse a file that is damaged, or that does not hold mail as it was sent."""
    first = next(found, None)
    if first is None:
        return
    name = "What was piped in" if path == PIPE else str(path)
    headers = Headers.of(first.raw)
    if not any(field in headers for field in _MAIL_FIELDS):
        known = (what for start, what in _NOT_MAIL.items() if re.match(start, first.raw, re.DOTALL))
        raise Refusal(f"{name} is {next(known, 'not mail: it does not begin with headers')}.")
    sender = headers.get("from")
    if "@" not in sender and "received" not in headers and _HIDDEN_ADDRESS.search(sender):
        raise Refusal(
            f"{name} is a list's public archive, which hides the writers' addresses. "
            "Ask the list's owner for its own mbox."
        )
    if not _may_be_mbox(path) and len([*islice(_split_mbox(first.raw.splitlines(True)), 2)]) > 1:
        advice = f"{name} seems to hold several messages. If it is an mbox, save it as NAME.mbox."
        if path != PIPE:
            raise Refusal(advice)
        log.warning("%s It is read as one message.", advice)  # A refusal would bounce it.
    for _ in found:  # Damage may show only at the end.
        pass


def _split_mbox(lines: Iterable[bytes]) -> Iterator[bytes]:
    """The messages in the lines after an mbox's first. A huge one is cut just past the limit.

    `mailbox.mbox` would split at every line that begins "From ", even at "From now on".
    """
    stretches = _stretches(lines)
    _, message = next(stretches)
    for from_line, text in stretches:
        if _begins_message(from_line, Headers.of(without_bom(bytes(text)))):
            yield _less_separator(message)
            message = text
        elif len(message) <= _MOST_BYTES:
            message += from_line + text
    yield _less_separator(message)


def _stretches(lines: Iterable[bytes]) -> Iterator[tuple[bytes, bytearray]]:
    """Each line that begins with "From ", and the text from there to the next."""
    from_line, text = b"", bytearray()
    for line in lines:
        if _FROM_LINE.match(line):
            yield from_line, text
            from_line, text = line, bytearray()
        elif len(text) <= _MOST_BYTES:
            text += line[1:] if _ESCAPED_FROM.match(line) else line
    yield from_line, text


def _begins_message(from_line: bytes, below: Headers) -> bool:
    """Whether a From line separates two messages. Programs write anything on it, or nothing."""
    if from_line.rstrip().endswith(b":"):  # "From the archive:", above a pasted message
        return False
    usual = any(name in below for name in _USUAL_FIELDS)
    if _TIME.search(from_line):
        return "from" in below or usual
    return "from" in below and usual


def _less_separator(message: bytearray) -> bytes:
    """A message without the blank line that an mbox puts after it."""
    if message.endswith((b"\n\n", b"\n\r\n")):
        message = message.removesuffix(b"\n").removesuffix(b"\r")
    return without_bom(bytes(message))[: MESSAGE_BYTES + 1]
