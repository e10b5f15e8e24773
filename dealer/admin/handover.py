"""Moves a game to a new host, with its whole journal, so that play goes on unbroken.

The file is a ledger with no mail in it. It shows nothing that a disclosure would not, apart from
the addresses and the secrets of running tables.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import tomli_w

from dealer.admin import spreadsheet
from dealer.config import Config
from dealer.files import new_file
from dealer.ledger import addresses, memos, stoppages
from dealer.ledger.copying import copy_game, scratch_copy
from dealer.ledger.database import Ledger
from dealer.play.store import GameWriter
from dealer.play.transaction import Transaction
from rules.errors import Refusal
from rules.model.ruleset import Ruleset
from rules.model.state import State
from rules.office.amendment import as_amendment
from rules.office.report import Publish
from rules.office.term import Rehost, Vacate

GAME_FILE = "game.db"
_OF_THIS_HOST = (
    memos.IMAP_FAULT,
    memos.MAILBOX_LOST,
    memos.SMTP_FAULT,
    memos.BEACON_FAULT,
    memos.ALERTS,
    memos.RESTORED,
    memos.LOSSES,
    memos.LEAPT,
    memos.POSTPONED,
    memos.DAMAGE_TOLD,
    memos.TIME_SEEN,
    memos.CAUGHT_UP_BY,
)


def hand_over(store: GameWriter, folder: Path) -> None:
    """Publish a last report, end the term, write the game to a folder, and stop play here."""
    folder.mkdir(parents=True, exist_ok=True)
    with (
        new_file(folder / "roster.csv") as players,
        new_file(folder / "rules.toml") as rules,
        new_file(folder / GAME_FILE) as ledger,
        store.transaction() as transaction,
    ):
        transaction.act(Publish())
        if transaction.state.term:
            transaction.act(Vacate())
        players.write_text(_roster_csv(transaction), encoding="utf-8")
        rules.write_text(as_toml(transaction.state.ruleset), encoding="utf-8")
        for entry, waiting in transaction.state.pending.items():
            edits = tomli_w.dumps(waiting.edits)
            (folder / f"pending-{entry}.toml").write_text(edits, encoding="utf-8")
        _pack(transaction, ledger)


def _pack(transaction: Transaction, path: Path) -> None:
    """Write the game to an empty file, and stop play on this host."""
    Ledger.create(path)
    with closing(Ledger(path)) as ledger, ledger.writing() as session:
        copy_game(transaction.session, session)
        for key in (*_OF_THIS_HOST, memos.HANDED_OVER):
            memos.put(session, key, "")
        memos.put(session, memos.FOUNDED, transaction.now)  # Older mail has been dealt with.
        memos.put(session, memos.TAKEN_OVER, transaction.state.entry)
    memos.put(transaction.session, memos.HANDED_OVER, transaction.state.entry)


@contextmanager
def opened_handover(config: Config, file: Path) -> Iterator[Transaction]:
    """Open a copy of the game in a handover's file, to read it."""
    if not file.exists():
        raise Refusal(f"There is no {file}. Give the folder that `dealer handover` wrote.")
    with scratch_copy(file, beside=config.game.ledger) as scratch:
        store = GameWriter(config.with_ledger(scratch))
        with closing(store.ledger), store.rehearsal() as game:
            if memos.get(game.session, memos.TAKEN_OVER) != str(game.state.entry):
                raise Refusal(f"{file} is not from a handover. `dealer restore` takes a backup.")
            yield game


def take_over(store: GameWriter, game: Transaction) -> None:
    """Go on with a handed-over game in a ledger that has no players, and tell the forum."""
    with store.transaction() as transaction:
        session = transaction.session
        check_unused(transaction.state)
        copy_game(game.session, session)
        stoppages.trust_clock(session, transaction.now)
        transaction.head = game.head
        transaction.act(Rehost(game.head.seal.hex()))


def check_unused(state: State) -> None:
    """Refuse if there is a game here already."""
    if state.players:
        raise Refusal("This ledger has players already. Take the game over on a new `dealer init`.")


def _roster_csv(transaction: Transaction) -> str:
    """The players as a spreadsheet, for a Minister who will keep the game by hand."""
    state = transaction.state
    rows: list[tuple[object, ...]] = [("name", "address", "points", "nicknames", "active")]
    for number in state.roster:
        player, theirs = state.players[number], addresses.of(transaction.session, number)
        nicknames = spreadsheet.nicknames_cell(player.nicknames)
        active = "yes" if player.active else "no"
        rows.append((player.name, " ".join(theirs), state.points[number], nicknames, active))
    return spreadsheet.as_csv(rows)


def as_toml(ruleset: Ruleset) -> str:
    """The ruleset as an amendment that would give a new game the same rules."""
    return tomli_w.dumps(as_amendment(ruleset), multiline_strings=True)
