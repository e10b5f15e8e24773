"""The parts of the upgrade from format 1 that rewrite data, and not only tables."""

import json
import sqlite3

# `history` reads this index, which left out whoever was paid by an entry but not told of it.
INDEX_PAYEES = """
    INSERT OR IGNORE INTO mention (player, entry)
    SELECT json_extract(event.value, '$.player'), number
    FROM (SELECT number, CAST(body AS TEXT) AS entry FROM journal),
        json_each(CASE WHEN json_valid(entry) THEN entry ELSE '{}' END, '$.events') AS event
    WHERE event.type = 'object' AND json_extract(event.value, '$.is') = 'core.paid/1'
"""


def report_as_data(connection: sqlite3.Connection) -> None:
    """Rewrite the last report as JSON. It was kept as text, marked up with control characters."""
    for (text,) in connection.execute(
        "SELECT value FROM memo WHERE key = 'last report'"
    ).fetchall():
        blocks = text.replace("\x1d", "\xa0").split("\n\n")
        data = [[_piece(marked) for marked in block.split("\x1e")[1::2]] for block in blocks]
        connection.execute(
            "UPDATE memo SET value = ? WHERE key = 'last report'", [json.dumps(data)]
        )


def _piece(marked: str) -> dict[str, object]:
    kind, text, note = marked.split("\x1f")
    return (
        {"cells": text.split("\t")} if kind == "row" else {"kind": kind, "text": text, "note": note}
    )
