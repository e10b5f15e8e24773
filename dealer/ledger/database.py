"""Opens the ledger, and gives out sessions that read it or write it."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from sqlalchemy import Connection, CursorResult, Executable, QueuePool, create_engine, text
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session as Session  # Other packages only pass it to the functions here.
from sqlmodel import SQLModel, func, select

from dealer.ledger import sqlite, upgrade
from dealer.ledger.schema import APPEND_ONLY, InboxRow, Letter
from rules.errors import Refusal

_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    f"journal_size_limit = {sqlite.LOG_BYTES}",
)


class Ledger:
    """An open ledger file, upgraded to the current format. Threads may share it."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise Refusal(
                f"There is no ledger at {path}. If it is lost, `dealer restore FILE` brings back "
                "a backup. `dealer init` begins a new game."
            )
        upgrade.upgrade(path)
        self.path = path
        self._engine = create_engine(
            "sqlite://",
            creator=self._connect,
            poolclass=QueuePool,
            max_overflow=-1,
            pool_use_lifo=True,
            hide_parameters=True,  # They hold cards and codes, which must stay out of errors.
        )
        # Our own threads queue here. In SQLite's busy handler they would sleep and poll.
        self._write_lock = threading.Lock()

    @staticmethod
    def create(path: Path) -> None:
        """Create the ledger's tables in an empty file."""
        with sqlite.opened(path) as connection:
            connection.execute(f"PRAGMA application_id = {upgrade.APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {upgrade.current_format()}")
        ledger = Ledger(path)
        with ledger.writing() as session:
            SQLModel.metadata.create_all(session.connection())
            for trigger in APPEND_ONLY:
                session.connection().exec_driver_sql(trigger)
        ledger.close()

    def close(self) -> None:
        """Close the connections that are not in use."""
        self._engine.dispose()

    def read_only(self) -> AbstractContextManager[Session]:
        """A session that sees one consistent snapshot, and holds up no writer."""
        return self._session("BEGIN")

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """A session that commits all of its changes or none.

        It takes the write lock first, so nothing that it reads can go stale.
        """
        if not self._write_lock.acquire(timeout=2 * sqlite.BUSY_SECONDS):
            raise sqlite.locked(self.path)
        try:
            with suppress(FileNotFoundError):
                if sqlite.log_of(self.path).stat().st_size > sqlite.LOG_BYTES:
                    sqlite.checkpoint(self.path)
            with self._session("BEGIN IMMEDIATE") as session:
                yield session
                session.flush()
                _connection(session).commit()
        finally:
            self._write_lock.release()

    @contextmanager
    def _session(self, begin: str) -> Iterator[Session]:
        try:
            with self._engine.connect() as connection, Session(connection) as session:
                connection.exec_driver_sql(begin)
                yield session
        except (DBAPIError, sqlite3.Error) as error:
            raise sqlite.explained(self.path, getattr(error, "orig", error)) or error from None

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite.connect(self.path)
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
        return connection


def execute(session: Session, statement: Executable, /, **values: object) -> CursorResult[Any]:
    """Run a statement through SQLAlchemy Core, after any changes that the session holds.

    It converts times and fills in defaults, in a fifth of the ORM's time if it was built once.
    """
    session.flush()
    return _connection(session).execute(statement, values)


def driver(session: Session) -> sqlite3.Connection:
    """SQLite's own connection, with the session's changes in it. Plain SQL is quicker still."""
    session.flush()
    return cast(sqlite3.Connection, _connection(session).connection.driver_connection)


def scalar(session: Session, query: str, *values: object) -> Any:
    """The first value that a query in plain SQL gives, or None."""
    rows = driver(session).execute(query, values).fetchall()
    return rows[0][0] if rows else None


def count_by_status(
    session: Session, table: type[InboxRow | Letter], commonest: str
) -> dict[str, int]:
    """How many rows have each status. Only the others are indexed, so the commonest is the rest."""
    others = select(table.status, func.count()).where(text(f"status != '{commonest}'"))
    counts = dict(session.exec(others.group_by(table.status)).all())
    total = session.exec(select(func.count()).select_from(table)).one()
    counts[commonest] = total - sum(counts.values())
    return {status: count for status, count in sorted(counts.items()) if count}


def discard(session: Session) -> None:
    """Roll a session back, and forget the rows that it has loaded."""
    session.close()
    session.info.clear()
    _connection(session).rollback()


def _connection(session: Session) -> Connection:
    # Session.connection() would begin an ORM transaction, which costs more than most statements.
    return cast(Connection, session.get_bind())
