"""Puts one ledger's contents in another: the game alone for a handover, or all for a restore."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlmodel import Session, SQLModel, insert, select

from dealer.files import put_in_place
from dealer.ledger import sqlite, upgrade
from dealer.ledger.database import execute
from dealer.ledger.schema import APPEND_ONLY
from rules.errors import Refusal

_TABLES = ("journal", "mention", "secret", "address", "signature", "memo")


def copy_game(source: Session, target: Session) -> None:
    """Put the source's game in place of the target's, which has had no players. No mail goes."""
    # These are the only entries that are ever deleted.
    for statement in ("DROP TRIGGER no_delete", "DELETE FROM journal", APPEND_ONLY[-1]):
        target.connection().exec_driver_sql(statement)
    for table in (SQLModel.metadata.tables[name] for name in _TABLES):
        columns = [column for column in table.columns if column.name != "mail"]
        if rows := [row._asdict() for row in execute(source, select(*columns))]:
            target.connection().execute(insert(table).prefix_with("OR REPLACE"), rows)
    target.info.clear()  # It has cached the memos and addresses that were there before.


@contextmanager
def scratch_copy(file: Path, beside: Path) -> Iterator[Path]:
    """Yield a copy of a ledger's file, in a hidden folder that is then removed."""
    upgrade.format_of(file)
    with TemporaryDirectory(dir=beside.parent, prefix=".copy-") as folder:
        copy = Path(folder, beside.name)
        sqlite.copy(file, copy)
        yield copy


@contextmanager
def replacing(path: Path) -> Iterator[Callable[[Path], None]]:
    """Lock a ledger against all others, and yield a function that overwrites it with another."""
    with ExitStack() as stack:
        try:
            connection = stack.enter_context(_locked(path))
            overwrite = partial(_copy_into, connection)
        except Refusal:  # It is lost, or too damaged to lock.
            overwrite = partial(_rename_to, path)
        yield overwrite


@contextmanager
def _locked(path: Path) -> Iterator[sqlite3.Connection]:
    upgrade.format_of(path)
    with sqlite.opened(path) as connection:
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.execute("BEGIN EXCLUSIVE").execute("COMMIT")
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        yield connection


def _copy_into(connection: sqlite3.Connection, source: Path) -> None:
    with sqlite.opened(source) as original:
        original.backup(connection)


def _rename_to(path: Path, source: Path) -> None:
    for suffix in ("-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    put_in_place(source, path)
