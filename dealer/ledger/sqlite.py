"""The ledger as an SQLite file: opening it, copying it, and saying what is wrong with it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from dealer.errors import TryLater
from dealer.files.atomic import new_file
from rules.errors import Refusal

BUSY_SECONDS = 5.0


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


def copy(source: Path, target: Path) -> None:
    """A whole and consistent copy, even while the daemon writes."""
    with new_file(target) as scratch, opened(scratch) as duplicate:
        with opened(source) as original:
            original.backup(duplicate)
            # Better to hear of damage now than on the day the copy is needed.
            if duplicate.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise damaged(source)
        # With no write-ahead log it is one file, and can be read from a read-only disk.
        duplicate.execute("PRAGMA journal_mode = DELETE")
