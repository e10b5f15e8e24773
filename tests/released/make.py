"""Writes this release's ledger and disclosure beside this file: python tests/released/make.py

Once a format is released its files are never written again, since they stand for users' ledgers.
"""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1]))

from dealer.admin import disclosure  # noqa: E402
from dealer.ledger import upgrade  # noqa: E402
from dealer.service import sending  # noqa: E402
from tests.support.games import play_everything  # noqa: E402
from tests.support.nomic import Nomic  # noqa: E402


def make(folder):
    ledger = HERE / f"format-{upgrade.current_format()}.db"
    disclosed = HERE / f"disclosure-{disclosure.FORMAT}.json"
    game = play_everything(Nomic(folder, players=()))
    sending.send_all(game.nomic.store)
    ledger.unlink(missing_ok=True)
    disclosed.unlink(missing_ok=True)
    game.nomic.cli(f"disclose '{disclosed}' --entry {game.deal} --player Rob --yes")
    game.nomic.cli(f"backup '{ledger}'")
    game.nomic.store.ledger.close()
    with closing(sqlite3.connect(ledger)) as connection:
        connection.execute("VACUUM")
    print(f"Wrote {ledger.name} and {disclosed.name}.")


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        make(Path(name))
