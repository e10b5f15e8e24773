"""The ledger file's format: telling which it is, and bringing an older one up to date."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import mkstemp

from dealer.errors import TryLater
from rules.errors import Refusal

APPLICATION_ID = int.from_bytes(b"Deal")
BUSY_SECONDS = 5.0

# STEPS[0] takes format 1 to format 2, and so on. A new tag in the journal needs a step too, if
# only an empty one, so that older releases refuse the file rather than misread it.
STEPS: list[list[str]] = []


def current_format() -> int:
    return len(STEPS) + 1


def connect(path: Path) -> sqlite3.Connection:
    """Never creates the file, and leaves transactions to the caller."""
    uri = f"{path.absolute().as_uri()}?mode=rw"
    return sqlite3.connect(
        uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )


def locked(path: Path) -> TryLater:
    return TryLater(f"{path} is locked by another program. Nothing was done; try again.")


def damaged(path: Path) -> Refusal:
    return Refusal(f"{path} is not a ledger, or is damaged. `dealer restore` takes a backup.")


def explained(path: Path, error: BaseException | None) -> Exception | None:
    """A database error in the Minister's terms, unless it is a fault of ours."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return locked(path)
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return TryLater(f"The disk that holds {path} is full or failing. Nothing was done.")
    if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
        return Refusal(f"Cannot open {path} to write. Run as the user who owns it and its folder.")
    if code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
        return damaged(path)
    if str(error).startswith(("no such table", "no such column", "Could not decode")):
        return damaged(path)
    return None


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(connect(path)) as connection:
            yield connection
    except sqlite3.Error as error:
        raise explained(path, error) or error from None


def format_of(path: Path) -> int:
    """Writes nothing, so that a ledger which is refused is also untouched."""
    with opened(path) as connection:
        if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise Refusal(f"{path} is not a Dealer's ledger.")
        found: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if found < 1:
        raise damaged(path)
    if found > current_format():
        raise Refusal(
            f"{path} is in format {found}, from a newer release; this one reads up to format "
            f"{current_format()}. Upgrade nomic-dealer. The file was not touched."
        )
    return found


def upgrade(path: Path) -> None:
    """All the steps or none, after a copy of the file as it was."""
    if format_of(path) == current_format():
        return
    with opened(path) as connection:
        connection.execute("BEGIN IMMEDIATE")
        if (found := format_of(path)) == current_format():
            return  # Another process got in first.
        backup = path.with_name(f"{path.name}.format-{found}")
        backup.unlink(missing_ok=True)  # left by an upgrade that did not finish
        copy(path, backup)
        for step in STEPS[found - 1 :]:
            for statement in step:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {current_format()}")
        connection.execute("COMMIT")


def copy(source: Path, target: Path) -> None:
    """A whole and consistent copy, even while the daemon writes."""
    with new_file(target) as draft, opened(draft) as duplicate:
        with opened(source) as original:
            original.backup(duplicate)
            # Better to hear of damage now than on the day the copy is needed.
            if duplicate.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise damaged(source)
        # With no write-ahead log it is one file, and can be read from a read-only disk.
        duplicate.execute("PRAGMA journal_mode = DELETE")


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
    draft = Path(name)
    try:
        yield draft
        put_in_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def put_in_place(draft: Path, path: Path) -> None:
    """Renames it, in a way that outlasts a power cut."""
    _flush(draft)
    draft.rename(path)
    _flush(path.parent)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
