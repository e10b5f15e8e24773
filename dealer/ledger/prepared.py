"""The few statements that every message runs, compiled once and given straight to the driver.

Through the ORM they would take three quarters of the daemon's time. Everything else uses it.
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
    connection: sqlite3.Connection = session.info["driver"]
    return connection


class Prepared:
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
        if session.in_transaction():  # The ORM has been used, and may have changes to write first.
            session.flush()
        given = map((self._defaults | values).__getitem__, self._order)
        stored = [each.timestamp() if type(each) is datetime else each for each in given]
        return driver(session).execute(self._sql, stored)

    def rows(self, session: Session, /, **values: object) -> list[Any]:
        """Copies, with the table's own attributes. Changing one does not change the ledger."""
        return [self._copy(row) for row in self.run(session, **values).fetchall()]

    def first(self, session: Session, /, **values: object) -> Any:
        return next(iter(self.rows(session, **values)), None)

    def _copy(self, row: tuple[Any, ...]) -> SimpleNamespace:
        fields = dict(zip(self._names, row, strict=True))
        for name, convert in self._conversions:
            fields[name] = convert(fields[name])
        return SimpleNamespace(**fields)
