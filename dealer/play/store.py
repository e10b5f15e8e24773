"""Creating a game, and opening the transactions that change it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime

from dealer.config import Config
from dealer.files import new_file
from dealer.ledger import memos, stoppages
from dealer.ledger.database import Ledger, Session, discard
from dealer.ledger.game_reader import GameReader, wall_clock
from dealer.play.transaction import Transaction
from rules.model.ruleset import Ruleset
from rules.office.amendment import Found


class GameWriter(GameReader):
    """A game that can be changed as well as read."""

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self._locked() as session:
            transaction = Transaction(self.config, session, self.head(session), self.clock())
            stoppages.note_time(session, transaction.now)
            yield transaction
            transaction.post_letters()
        self._head = transaction.head  # The commit has succeeded, so the new state can be kept.

    @contextmanager
    def read_only(self) -> Iterator[Transaction]:
        """A transaction in which actions can be decided, but not carried out. It takes no lock."""
        with self.ledger.read_only() as session:
            yield Transaction(self.config, session, self.head(session), self.clock())

    @contextmanager
    def rehearsal(self) -> Iterator[Transaction]:
        """A transaction that is thrown away."""
        with self._locked() as session:
            yield Transaction(self.config, session, self.head(session), self.clock())
            discard(session)

    def _locked(self) -> AbstractContextManager[Session]:
        if not self._head.state.entry:
            self.state()  # The first fold is long, and need not hold up other writers.
        return self.ledger.writing()


def create_game(
    config: Config, clock: Callable[[], datetime] = wall_clock, ruleset: Ruleset | None = None
) -> None:
    """Make the ledger, with its first entry."""
    with new_file(config.game.ledger) as path:
        Ledger.create(path)
        store = GameWriter(config.with_ledger(path), clock)
        with store.transaction() as transaction:
            transaction.act(Found(ruleset or Ruleset()))
            memos.put(transaction.session, memos.FOUNDED, transaction.now)
        store.ledger.close()
