"""The least that a durable mail robot could do: parse each message, and commit it to SQLite."""

import asyncio
import sqlite3
import sys
from email import message_from_bytes

from aiosmtpd.lmtp import LMTP


class Keeper:
    def __init__(self, path):
        self.database = sqlite3.connect(path)
        self.database.execute("PRAGMA journal_mode = WAL")
        self.database.execute("PRAGMA synchronous = FULL")
        self.database.execute("CREATE TABLE mail (sender, subject, body)")

    async def handle_DATA(self, server, session, envelope):
        message = message_from_bytes(envelope.content)
        row = message["from"], message["subject"], message.get_payload(decode=True)
        with self.database:
            self.database.execute("INSERT INTO mail VALUES (?, ?, ?)", row)
        return "250 OK"


async def serve(path, port):
    keeper, loop = Keeper(path), asyncio.get_running_loop()
    server = await loop.create_server(
        lambda: LMTP(keeper, hostname="floor.test"), "127.0.0.1", port
    )
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(sys.argv[1], int(sys.argv[2])))
