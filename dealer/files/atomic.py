"""Writing a file so that it gets its name only once it is whole."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkstemp

from rules.errors import Refusal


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
