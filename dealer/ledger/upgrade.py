"""Tells a ledger file's format, and brings an older one up to date."""

import json
import re
import sqlite3
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from dealer.ledger.schema import Outcome
from dealer.ledger.sqlite import copy, damaged, opened
from rules.errors import Refusal

APPLICATION_ID = int.from_bytes(b"Deal")

# Format 1's markup of a letter. It must stay so, whatever `dealer.letters.pieces` comes to use.
_GLUE = "\x1d"  # a space at which no line breaks
_MARK = "\x1e"  # on both sides of a piece, such as a heading
_FIELD = "\x1f"  # between a piece's kind, text and note

# `history` reads this index, which left out whoever was paid by an entry but not told of it.
_INDEX_PAYEES = """
    INSERT OR IGNORE INTO mention (player, entry)
    SELECT json_extract(event.value, '$.player'), number
    FROM (SELECT number, CAST(body AS TEXT) AS entry FROM journal),
        json_each(CASE WHEN json_valid(entry) THEN entry ELSE '{}' END, '$.events') AS event
    WHERE event.type = 'object' AND json_extract(event.value, '$.is') = 'core.paid/1'
"""

# Format 2 kept the words of a message's outcomes, with any of these marks between them.
_END = r"(?=[,;:] |$)"
_DETAIL = r"(\d+|(?<=: ).*?(?=; pruned$|$))"  # a number, or a reason after a colon
_WORDS: dict[Outcome, str] = {
    outcome: re.escape(outcome.value).replace(r"\{\}", _DETAIL) + _END
    for outcome in Outcome
    if outcome is not Outcome.FAULT
}


def _report_as_data(connection: sqlite3.Connection) -> None:
    """Rewrite the last report as JSON. It was kept as text, marked up with control characters."""
    row = connection.execute("SELECT value FROM memo WHERE key = 'last report'").fetchone()
    if not row:
        return
    blocks = row[0].replace(_GLUE, "\xa0").split("\n\n")
    data = [[_piece(marked) for marked in block.split(_MARK)[1::2]] for block in blocks]
    connection.execute("UPDATE memo SET value = ? WHERE key = 'last report'", [json.dumps(data)])


def _piece(marked: str) -> dict[str, object]:
    kind, text, note = marked.split(_FIELD)
    if kind == "row":
        return {"cells": text.split("\t")}
    return {"kind": kind, "text": text, "note": note}


def _name_outcomes(connection: sqlite3.Connection) -> None:
    """Store each message's outcomes by name, in place of their words."""
    for number, words in connection.execute("SELECT id, outcomes FROM mail").fetchall():
        outcomes, detail = _read_outcomes(words)
        names = " ".join(outcome.name for outcome in outcomes)
        update = "UPDATE mail SET outcomes = ?, detail = ? WHERE id = ?"
        connection.execute(update, [names, detail, number])


@cache  # Most messages have one of a few.
def _read_outcomes(words: str) -> tuple[list[Outcome], str]:
    """The outcomes that some words list, and their detail. Other words are kept whole."""
    outcomes, detail, place = [], "", 0
    while place < len(words):
        for outcome, pattern in _WORDS.items():
            if found := re.match(pattern, words[place:]):
                outcomes.append(outcome)
                detail, place = "".join(found.groups()) or detail, place + found.end() + len(", ")
                break
        else:
            return [Outcome.FAULT], words
    return outcomes, detail


def rename_waiting_duties(connection: sqlite3.Connection) -> None:
    """Give each command of the Minister's that awaits a code its duty's name and fields."""
    query = "SELECT code, understood FROM code WHERE instr(understood, '\"minister.')"
    for code, understood in connection.execute(query).fetchall():
        readings = (json.loads(line, object_hook=_renamed) for line in understood.splitlines())
        rewritten = "\n".join(map(json.dumps, readings))
        connection.execute("UPDATE code SET understood = ? WHERE code = ?", [rewritten, code])


def _renamed(data: dict[str, Any]) -> dict[str, Any]:
    match data:
        case {"is": "minister.Minister", "advances": advances}:
            return {**data, "is": "minister.NextNweek" if advances else "minister.Report"}
        case {"is": "minister.Note", "publishes": True, "text": text}:
            return {"is": "minister.Report", "note": text}
        case {"is": "minister.EndTerm", "successor": successor}:
            return {**data, "is": "minister.Appoint" if successor else "minister.Resign"}
        case {"is": "minister.EditPlayer", "change": "nickname", "name": name}:
            return {**data, "name": None, "new_nickname": name}
        case {"is": "minister.EditPlayer", "change": "active" | "inactive" as change}:
            return {**data, "name": None, "active": change == "active"}
    return data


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
        _INDEX_PAYEES,
        _report_as_data,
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
        rename_waiting_duties,
        "ALTER TABLE mail RENAME COLUMN outcome TO outcomes",
        "ALTER TABLE mail ADD COLUMN detail VARCHAR DEFAULT '' NOT NULL",
        _name_outcomes,
    ],
    [],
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
