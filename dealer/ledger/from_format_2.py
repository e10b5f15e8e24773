"""The parts of the upgrade from format 2 that rewrite data, and not only tables."""

import json
import re
import sqlite3
from functools import cache
from typing import Any

from dealer.ledger.outcomes import Outcome

# Format 2 kept the words of a message's outcomes, with any of these marks between them.
_END = r"(?=[,;:] |$)"
_DETAIL = r"(\d+|(?<=: ).*?(?=; pruned$|$))"  # a number, or a reason after a colon
_WORDS: dict[Outcome, str] = {
    outcome: re.escape(outcome.value).replace(r"\{\}", _DETAIL) + _END
    for outcome in Outcome
    if outcome is not Outcome.FAULT
}


def name_outcomes(connection: sqlite3.Connection) -> None:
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
