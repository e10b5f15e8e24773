"""Years of made-up mail, never pruned, written straight into a ledger that has had none."""

import random
from datetime import timedelta

from sqlmodel import insert

from dealer.ledger import codes
from dealer.ledger.schema import Code, InboxRow, Letter, SpentSignature
from tests.support.nomic import address_of
from tests.support.samples import FORUM

_BETWEEN_ENTRIES = timedelta(days=20 * 365) / 100_000
_AT_ONCE = 1000


def write(nomic, entries):
    """For each entry: a signed move of 1.5 KB, a post of 3 KB, two letters of 1 KB, and a code."""
    chance, start = random.Random(0), nomic.clock() - timedelta(days=30)
    players = [(each, address_of(nomic.state.name(each))) for each in nomic.state.roster]
    for first in range(0, entries, _AT_ONCE):
        numbers = range(first, min(first + _AT_ONCE, entries))
        made = (
            _rows(chance, n, start - (entries - n) * _BETWEEN_ENTRIES, *chance.choice(players))
            for n in numbers
        )
        tables = zip(*made, strict=True)
        with nomic.store.ledger.writing() as session:
            for table, rows in zip((InboxRow, Letter, Code, SpentSignature), tables, strict=True):
                session.connection().execute(insert(table), [row for each in rows for row in each])


def _rows(chance, number, at, player, address):
    move = 2 * number + 1

    def message(mail, kind, size, commands, identity):
        arrival = {"id": mail, "arrived": at, "source": "listener", "via_our_server": True}
        content = {"digest": chance.randbytes(32), "raw": bytes(size), "identity": identity}
        made_of = {"status": "done", "kind": kind, "player": player, "commands": commands}
        return arrival | content | made_of

    def letter(recipient, budget):
        times = {"written": at, "due": at, "sent_at": at, "came_back": None if budget else at}
        content = {"subject": "Made up", "text": "x" * 1000, "status": "sent", "mail": move}
        message_id = f"<{chance.randbytes(16).hex()}@game.test>"
        return (
            times | content | {"message_id": message_id, "recipient": recipient, "budget": budget}
        )

    code = {"code": codes.new(), "player": player, "expires": at, "used": True, "mail": move}
    return (
        [
            message(move, "private", 1500, "a move", chance.randbytes(32)),
            message(move + 1, "forum", 3000, "", None),
        ],
        [letter(address, "proven"), letter(FORUM, None)],
        [code | {"after_entry": number}],
        [{"digest": chance.randbytes(32).hex()}],
    )
