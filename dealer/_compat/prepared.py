"""Statements that are compiled once and given straight to the SQLite driver.

Kept for code that was written against release 1.0. New code uses `dealer.ledger.database.execute`.
"""

import sqlite3
from datetime import datetime
from types import SimpleNamespace
from typing import Any

from sqlalchemy import ClauseElement, insert
from sqlalchemy.dialects import sqlite
from sqlalchemy.dialects.sqlite.base import SQLiteCompiler
from sqlmodel import Session, SQLModel

# With named parameters, the driver would let go of the interpreter once for each.
_DIALECT = sqlite.dialect(paramstyle="qmark")


def driver(session: Session) -> sqlite3.Connection:
    """The SQLite connection under a session."""
    connection = session.connection().connection.driver_connection
    assert isinstance(connection, sqlite3.Connection)
    return connection


class Prepared:
    """One compiled statement. Keyword arguments give its parameters."""

    def __init__(self, statement: ClauseElement, **defaults: object) -> None:
        compiled = SQLiteCompiler(_DIALECT, statement)
        self._sql, self._order = str(compiled), compiled.positiontup or []
        self._defaults = {**(compiled.params or {}), **defaults}
        columns = getattr(statement, "selected_columns", ())
        self._names = [column.name for column in columns]
        self._conversions = [
            (column.name, convert)
            for column in columns
            if (convert := column.type.result_processor(_DIALECT, None))
        ]

    @classmethod
    def insert(cls, table: type[SQLModel]) -> "Prepared":
        fields = table.model_fields.items()
        return cls(insert(table), **{k: f.default for k, f in fields if not f.is_required()})

    def run(self, session: Session, /, **values: object) -> sqlite3.Cursor:
        session.flush()
        given = map((self._defaults | values).__getitem__, self._order)
        stored = [each.timestamp() if type(each) is datetime else each for each in given]
        return driver(session).execute(self._sql, stored)

    def rows(self, session: Session, /, **values: object) -> list[Any]:
        """Run the query. Each row is a copy, so changing it does not change the ledger."""
        return [self._copy(row) for row in self.run(session, **values).fetchall()]

    def first(self, session: Session, /, **values: object) -> Any:
        return next(iter(self.rows(session, **values)), None)

    def _copy(self, row: tuple[Any, ...]) -> SimpleNamespace:
        fields = dict(zip(self._names, row, strict=True))
        for name, convert in self._conversions:
            fields[name] = convert(fields[name])
        return SimpleNamespace(**fields)
