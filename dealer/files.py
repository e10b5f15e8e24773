"""Reading the files that people type, and writing a file so that it is named only once whole."""

import os
import re
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkstemp
from typing import Any

from rules.errors import Refusal

LEGACY = "windows-1252"  # what a file is taken to be in, if it is not Unicode

_LINE_END = re.compile(r"\r\n?")
_STRING_OR_SPACE = re.compile(
    r"""("{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#[^\n]*)|\xa0""",
    re.DOTALL,
)


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str | None]:
    """The text, with plain line ends, and the encoding in which it was read."""
    from bs4 import UnicodeDammit  # slow to import

    decoded = UnicodeDammit(data, user_encodings=[encoding or "utf-8", LEGACY])
    return _LINE_END.sub("\n", decoded.unicode_markup or ""), decoded.original_encoding


def read_text(path: Path) -> str:
    """The file's text. It may be in UTF-8, in Windows-1252, or begin with a byte-order mark."""
    data = path.read_bytes()
    # Every command reads the config, which is seldom more than ASCII, and should start quickly.
    return _LINE_END.sub("\n", data.decode()) if data.isascii() else decode(data)[0]


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    """Parse TOML, taking a no-break space between its words for a space, as web pages write it."""
    try:
        return tomllib.loads(_STRING_OR_SPACE.sub(lambda found: found[1] or " ", text))
    except tomllib.TOMLDecodeError as error:
        if re.search("^```", text, re.MULTILINE):
            raise Refusal(
                f"{path} has the ``` lines of a Markdown page in it. Delete them."
            ) from error
        hint = ' Use straight quotes: ".' if set(text) & set("“”‘’") else ""
        raise Refusal(f"{path} is not valid TOML: {error}.{hint}") from error


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Yield a scratch file, for its owner alone, that then becomes `path`. It never overwrites."""
    taken = Refusal(f"{path} exists already, and will not be overwritten. Choose another name.")
    if path.exists():  # This only saves the work. The claim below is what makes sure.
        raise taken
    with scratch_for(path) as scratch:
        yield scratch
        _flush(scratch)
        try:
            path.touch(mode=0o600, exist_ok=False)
        except FileExistsError:
            raise taken from None
        put_in_place(scratch, path)


@contextmanager
def scratch_for(path: Path) -> Iterator[Path]:
    """Yield a hidden file beside `path`, which is removed unless it has been renamed."""
    try:
        descriptor, name = mkstemp(prefix=f".{path.name}.", dir=path.parent)
    except OSError as error:
        raise Refusal(f"Cannot create {path}: {error.strerror}.") from error
    os.close(descriptor)
    try:
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


def put_in_place(scratch: Path, path: Path) -> None:
    """Rename a file, in a way that outlasts a power cut."""
    _flush(scratch)
    scratch.replace(path)
    if sys.platform != "win32":  # There, a folder cannot be opened.
        _flush(path.parent, os.O_RDONLY)


def _flush(path: Path, mode: int = os.O_RDWR) -> None:
    descriptor = os.open(path, mode)
    try:
        if sys.platform == "darwin":  # There, fsync stops at the drive's cache.
            import fcntl

            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        else:
            os.fsync(descriptor)
    finally:
        os.close(descriptor)
