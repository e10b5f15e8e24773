"""Tells a ledger file's format, and brings an older one up to date."""

import sqlite3
from collections.abc import Callable
from pathlib import Path

from dealer.ledger import from_format_1, from_format_2
from dealer.ledger.sqlite import copy, damaged, opened
from rules.errors import Refusal

APPLICATION_ID = int.from_bytes(b"Deal")

# STEPS[0] takes format 1 to format 2, and so on. A new tag in the journal needs a step too, if
# only an empty one, so that older releases refuse the file rather than misread it.
STEPS: list[list[str | Callable[[sqlite3.Connection], None]]] = [
    [
        "ALTER TABLE mail ADD COLUMN gist VARCHAR",
        "ALTER TABLE code ADD COLUMN understood VARCHAR",
        "ALTER TABLE code ADD COLUMN doubted BOOLEAN",
        "ALTER TABLE mail ADD COLUMN place VARCHAR",
        "ALTER TABLE mail ADD COLUMN held_until FLOAT",
        "CREATE INDEX held ON mail (held_until) WHERE held_until NOT NULL",
        "CREATE INDEX passed_over ON mail (status) WHERE place NOT NULL",
        "ALTER TABLE letter ADD COLUMN priority INTEGER DEFAULT '0' NOT NULL",
        "ALTER TABLE letter ADD COLUMN sent_at FLOAT",
        "ALTER TABLE letter ADD COLUMN came_back FLOAT",
        "CREATE INDEX sent ON letter (sent_at) WHERE sent_at NOT NULL",
        "CREATE INDEX not_done ON mail (status) WHERE status != 'done'",
        "CREATE INDEX not_sent ON letter (status) WHERE status != 'sent'",
        "CREATE TABLE request (id INTEGER NOT NULL, made FLOAT NOT NULL, mail INTEGER, "
        "address VARCHAR NOT NULL, mailbox VARCHAR NOT NULL, status VARCHAR NOT NULL, "
        "code VARCHAR, name VARCHAR NOT NULL, player INTEGER, replaces BOOLEAN NOT NULL, "
        "PRIMARY KEY (id))",
        from_format_1.INDEX_PAYEES,
        from_format_1.report_as_data,
    ],
    [
        "ALTER TABLE mail RENAME COLUMN believed TO via_our_server",
        "ALTER TABLE mail ADD COLUMN held_moves VARCHAR",
        "UPDATE mail SET held_until = NULL "
        "WHERE id IN (SELECT mail FROM code WHERE used OR void = 'you said no')",
        # A handover is now for good, so forget one after which a term was begun here all the same.
        "DELETE FROM memo WHERE key = 'handed over' AND EXISTS (SELECT 1 FROM journal "
        "WHERE number > CAST(value AS INTEGER) AND instr(body, 'ministry.appointed/'))",
        "INSERT INTO memo SELECT 'time seen', json_extract(CAST(body AS TEXT), '$.at') "
        "FROM journal WHERE json_valid(CAST(body AS TEXT)) ORDER BY number DESC LIMIT 1",
        from_format_2.rename_waiting_duties,
        "ALTER TABLE mail RENAME COLUMN outcome TO outcomes",
        "ALTER TABLE mail ADD COLUMN detail VARCHAR DEFAULT '' NOT NULL",
        from_format_2.name_outcomes,
    ],
]


def current_format() -> int:
    """The format that this release writes."""
    return len(STEPS) + 1


def format_of(path: Path) -> int:
    """The file's format. Refuses, without writing, a file that this release cannot read."""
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
    """Bring a ledger to the current format in one transaction, after making a backup."""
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
                if callable(statement):
                    statement(connection)
                else:
                    connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {current_format()}")
        connection.execute("COMMIT")
