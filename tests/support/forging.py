"""Tampering with a ledger, as a dishonest Dealer with an SQL prompt could."""

import re
import sqlite3
from contextlib import closing, contextmanager

from rules.engine import codec, seals

FACE = re.compile(r"\b(10|[2-9JQKA])[SHDC]\b")


@contextmanager
def unguarded(nomic):
    """A connection to the ledger, less the triggers that keep the journal from being changed."""
    with closing(sqlite3.connect(nomic.config.game.ledger)) as connection, connection:
        connection.execute("DROP TRIGGER IF EXISTS no_update")
        connection.execute("DROP TRIGGER IF EXISTS no_delete")
        yield connection


def tamper(nomic, script):
    """Runs SQL on the ledger, and leaves the seals as they were."""
    with unguarded(nomic) as connection:
        connection.executescript(script)


def rewrite(nomic, number, change):
    """Puts `change(entry)` in an entry's place, and covers the tracks by resealing."""
    with unguarded(nomic) as connection:
        [[body]] = connection.execute("SELECT body FROM journal WHERE number = ?", [number])
        forged = codec.encode(change(codec.decode(body)))
        assert forged != body
        connection.execute("UPDATE journal SET body = ? WHERE number = ?", [forged, number])
    reseal(nomic)


def reseal(nomic):
    """Works out every seal afresh, so that the chain fits whatever the entries now say."""
    seal = seals.BEFORE_FIRST
    with unguarded(nomic) as connection:
        rows = connection.execute("SELECT number, nonce, body FROM journal ORDER BY number")
        for number, nonce, body in rows.fetchall():
            seal = seals.seal(seal, seals.leaf(nonce, body))
            connection.execute("UPDATE journal SET seal = ? WHERE number = ?", [seal, number])


def cut(nomic, last):
    """Deletes the entries after `last`, and every sign in the file that there were more."""
    tamper(
        nomic,
        f"DELETE FROM journal WHERE number > {last};"
        f"UPDATE sqlite_sequence SET seq = {last} WHERE name = 'journal'",
    )


def with_event(kind, **changes):
    """A change to the first event of a kind, for `rewrite`."""

    def change(entry):
        first = next(event for event in entry.events if isinstance(event, kind))
        events = (event.but(**changes) if event is first else event for event in entry.events)
        return entry.but(events=tuple(events))

    return change


def faults(nomic, line="audit"):
    """Runs a check that must fail and name no card. Returns what it says, by entry number."""
    output = nomic.cli(line, status=1)
    assert "FAILED" in output
    assert not FACE.search(output)
    found = {}
    for number, text in re.findall(r"^Entry (-?\d+): (.*)$", output, re.MULTILINE):
        found[int(number)] = f"{found.get(int(number), '')} {text}"
    return found
