"""The ledger file, and the two ways into it: to read, and to write."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, SQLModel

from dealer.ledger import upgrade
from dealer.ledger.prepared import driver
from dealer.ledger.schema import APPEND_ONLY
from rules.errors import Refusal


class Ledger:
    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise Refusal(f"There is no ledger at {path}. Run `dealer init` to make one.")
        upgrade.upgrade(path)
        self.path = path
        # Parameters hold cards and codes, which must stay out of error messages.
        self._engine = create_engine(
            "sqlite://", creator=self._connect, poolclass=NullPool, hide_parameters=True
        )
        self._idle: list[Session] = []
        # Our own threads queue here. In SQLite's busy handler they would sleep and poll.
        self._turn = threading.Lock()

    @staticmethod
    def create(path: Path) -> None:
        """Lay out an empty file."""
        with upgrade.opened(path) as connection:
            connection.execute(f"PRAGMA application_id = {upgrade.APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {upgrade.current_format()}")
        ledger = Ledger(path)
        with ledger.writing() as session:
            SQLModel.metadata.create_all(session.connection())
            for trigger in APPEND_ONLY:
                driver(session).execute(trigger)
        ledger.close()

    def close(self) -> None:
        while self._idle:
            connection = self._idle.pop().get_bind()
            assert isinstance(connection, Connection)
            connection.close()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """One consistent view, which holds up no writer."""
        with self._session("BEGIN") as session:
            yield session

    @contextmanager
    def writing(self, *, keep: bool = True) -> Iterator[Session]:
        """All or nothing. The lock is taken first, so what is read here cannot go stale."""
        if not self._turn.acquire(timeout=2 * upgrade.BUSY_SECONDS):
            raise upgrade.locked(self.path)
        try:
            with self._session("BEGIN IMMEDIATE") as session:
                yield session
                if keep and session.in_transaction():
                    session.commit()
                if keep:
                    driver(session).commit()
        finally:
            self._turn.release()

    @contextmanager
    def _session(self, begin: str) -> Iterator[Session]:
        try:
            session = self._idle_session()
            try:
                driver(session).execute(begin)
                yield session
            finally:
                if session.in_transaction() or session.identity_map:
                    session.close()
                driver(session).rollback()
                self._idle.append(session)
        except DBAPIError as error:
            raise upgrade.explained(self.path, error.orig) or error from None
        except sqlite3.Error as error:
            raise upgrade.explained(self.path, error) or error from None

    def _idle_session(self) -> Session:
        try:
            return self._idle.pop()
        except IndexError:
            connection = self._engine.connect()
            info = {"driver": connection.connection.driver_connection}
            return Session(connection, expire_on_commit=False, info=info)

    def _connect(self) -> sqlite3.Connection:
        connection = upgrade.connect(self.path)
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
            connection.execute(f"PRAGMA {pragma}")
        return connection


def lock(ledger: Path, purpose: str) -> FileLock:
    """Held between processes, and let go by the system when one dies."""
    return FileLock(f"{ledger}.{purpose}-lock", mode=0o600, thread_local=False)
