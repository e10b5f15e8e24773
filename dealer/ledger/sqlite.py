"""Opens and copies the ledger's SQLite file, and explains SQLite's errors."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from dealer.errors import TryLater
from dealer.files import new_file
from rules.errors import Refusal

BUSY_SECONDS = 5.0
LOG_BYTES = 4 * 1024 * 1024  # a write-ahead log that is longer is due for a checkpoint


def connect(path: Path) -> sqlite3.Connection:
    """Connect to an existing file. The caller begins its own transactions."""
    uri = f"{path.absolute().as_uri()}?mode=rw"
    connection = sqlite3.connect(
        uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )
    connection.execute("PRAGMA fullfsync = ON")  # On macOS, nothing less reaches the disk.
    connection.execute("PRAGMA wal_autocheckpoint = 0")  # `checkpoint` says why.
    return connection


def checkpoint(path: Path) -> None:
    """Move the write-ahead log into the ledger, while no other connection can write.

    Before 3.51.3, SQLite can damage a file if one connection commits as another begins a
    checkpoint (its "WAL-reset bug"). Its automatic checkpoints hold no write lock, so they are off.
    """
    with opened(path) as lock, opened(path) as connection:
        lock.execute("BEGIN IMMEDIATE")
        connection.execute("PRAGMA wal_checkpoint(PASSIVE)")


def log_of(path: Path) -> Path:
    """The write-ahead log, which exists while the ledger is open."""
    return path.with_name(f"{path.name}-wal")


def locked(path: Path) -> TryLater:
    """The error for a ledger that another program has locked."""
    return TryLater(f"{path} is locked by another program. Nothing was done; try again.")


def damaged(path: Path) -> Refusal:
    """The error for a file that cannot be read as a ledger."""
    return Refusal(f"{path} is not a ledger, or is damaged. `dealer restore` takes a backup.")


def explained(path: Path, error: BaseException | None) -> Exception | None:
    """A database error in the Minister's terms, or None if it points to a bug."""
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
    """A connection that is closed afterwards, and whose errors are explained."""
    try:
        with closing(connect(path)) as connection:
            yield connection
    except sqlite3.Error as error:
        raise explained(path, error) or error from None


def shrink(path: Path) -> None:
    """Give the file's free space back to the disk."""
    with opened(path) as connection:
        connection.execute("VACUUM")
    checkpoint(path)


def copy(source: Path, target: Path) -> None:
    """Copy a ledger to a new file. The copy is consistent even while the daemon writes."""
    with new_file(target) as scratch, opened(scratch) as duplicate:
        with opened(source) as original:
            original.backup(duplicate)
            # Better to hear of damage now than on the day the copy is needed.
            if duplicate.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise damaged(source)
        # With no write-ahead log it is one file, and can be read from a read-only disk.
        duplicate.execute("PRAGMA journal_mode = DELETE")
