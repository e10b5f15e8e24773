"""The part of the upgrade from format 2 that rewrites the Minister's commands that await a code."""

import json
import sqlite3
from typing import Any


def rename_waiting_duties(connection: sqlite3.Connection) -> None:
    """Store each such command under the name and fields that its duty now has."""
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
