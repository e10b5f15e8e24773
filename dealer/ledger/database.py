"""The open ledger, and the two ways into it: to read, and to write."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, SQLModel

from dealer.ledger import sqlite, upgrade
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
        with sqlite.opened(path) as connection:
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
    def writing(self) -> Iterator[Session]:
        """All or nothing. The lock is taken first, so what is read here cannot go stale."""
        if not self._turn.acquire(timeout=2 * sqlite.BUSY_SECONDS):
            raise sqlite.locked(self.path)
        try:
            with self._session("BEGIN IMMEDIATE") as session:
                yield session
                if session.in_transaction():  # The ORM has been used.
                    session.commit()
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
                discard(session)
                self._idle.append(session)
        except DBAPIError as error:
            raise sqlite.explained(self.path, error.orig) or error from None
        except sqlite3.Error as error:
            raise sqlite.explained(self.path, error) or error from None

    def _idle_session(self) -> Session:
        try:
            return self._idle.pop()
        except IndexError:
            connection = self._engine.connect()
            info = {"driver": connection.connection.driver_connection}
            return Session(connection, expire_on_commit=False, info=info)

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite.connect(self.path)
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
            connection.execute(f"PRAGMA {pragma}")
        return connection


def discard(session: Session) -> None:
    """Forget whatever the session has read, and whatever it has written and not committed."""
    if session.in_transaction() or session.identity_map:
        session.close()
    driver(session).rollback()
