"""The few statements that every message runs, compiled once and given straight to the driver.

Through the ORM they would take three quarters of the daemon's time. Everything else uses it.
"""

import sqlite3
from datetime import datetime
from types import SimpleNamespace
from typing import Any

from sqlalchemy import ClauseElement, insert
from sqlalchemy.dialects import sqlite
from sqlmodel import Session, SQLModel

_DIALECT = sqlite.dialect(paramstyle="named")


def driver(session: Session) -> sqlite3.Connection:
    connection: sqlite3.Connection = session.info["driver"]
    return connection


class Prepared:
    def __init__(self, statement: ClauseElement, **defaults: object) -> None:
        compiled = statement.compile(dialect=_DIALECT)
        self._sql, self._defaults = str(compiled), {**(compiled.params or {}), **defaults}
        self._columns = [
            (column.name, column.type.result_processor(_DIALECT, None))
            for column in getattr(statement, "selected_columns", ())
        ]

    @classmethod
    def insert(cls, table: type[SQLModel]) -> "Prepared":
        fields = table.model_fields.items()
        return cls(insert(table), **{k: f.default for k, f in fields if not f.is_required()})

    def run(self, session: Session, /, **values: object) -> sqlite3.Cursor:
        if session.in_transaction():  # The ORM has been used, and may have changes to write first.
            session.flush()
        stored = {k: v.timestamp() if type(v) is datetime else v for k, v in values.items()}
        return driver(session).execute(self._sql, self._defaults | stored)

    def rows(self, session: Session, /, **values: object) -> list[Any]:
        """Copies, with the table's own attributes. Changing one does not change the ledger."""
        return [
            SimpleNamespace(
                **{
                    name: convert(value) if convert else value
                    for (name, convert), value in zip(self._columns, row, strict=True)
                }
            )
            for row in self.run(session, **values)
        ]

    def first(self, session: Session, /, **values: object) -> Any:
        return next(iter(self.rows(session, **values)), None)
