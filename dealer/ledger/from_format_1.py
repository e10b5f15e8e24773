"""The parts of the upgrade from format 1 that rewrite data, and not only tables."""

import json
import sqlite3

# Format 1's markup of a letter. It must stay so, whatever `dealer.letters.pieces` comes to use.
_GLUE = "\x1d"  # a space at which no line breaks
_MARK = "\x1e"  # on both sides of a piece, such as a heading
_FIELD = "\x1f"  # between a piece's kind, text and note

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
