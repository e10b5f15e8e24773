"""Files that get their name only once they are whole and on the disk."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkstemp

from rules.errors import Refusal


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """A file for its owner alone, which gets its name only once it is complete."""
    if path.exists():
        raise Refusal(f"{path} exists already, and will not be overwritten. Choose another name.")
    try:
        descriptor, name = mkstemp(prefix=f".{path.name}.", dir=path.parent)
    except OSError as error:
        raise Refusal(f"Cannot create {path}: {error.strerror}.") from error
    os.close(descriptor)
    scratch = Path(name)
    try:
        yield scratch
        put_in_place(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


def put_in_place(scratch: Path, path: Path) -> None:
    """Renames it, in a way that outlasts a power cut."""
    _flush(scratch)
    scratch.rename(path)
    _flush(path.parent)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
