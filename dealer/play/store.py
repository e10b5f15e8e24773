"""Opening and creating a game's ledger."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime

from dealer.config import Config
from dealer.files.atomic import new_file
from dealer.ledger import holds, journal, memos, snapshots
from dealer.ledger.database import Ledger, Session, discard
from dealer.ledger.journal import Head
from dealer.play.transaction import Transaction
from rules.model.ruleset import Ruleset
from rules.model.state import State
from rules.office.amendment import Found


def _wall_clock() -> datetime:
    return datetime.now(UTC)


class GameStore:
    """Opens transactions on a ledger and caches its state. Processes may share the ledger."""

    def __init__(self, config: Config, clock: Callable[[], datetime] = _wall_clock) -> None:
        self.config, self.clock = config, clock
        self.ledger = Ledger(config.game.ledger)
        self._head = Head()
        self._snapshot_entry = 0

    def head(self, session: Session) -> Head:
        """The latest state and seal, after folding in any entries that are new."""
        # Until it has players, a game may be replaced by one that is handed over.
        known = self._head
        if not known.state.players:
            known = snapshots.load(self.ledger.path, session)
            self._snapshot_entry = known.state.entry
        self._head = head = journal.catch_up(session, known)
        if head.state.entry >= self._snapshot_entry + snapshots.EVERY_ENTRIES:
            self._snapshot_entry = head.state.entry
            snapshots.save(self.ledger.path, head)
        return head

    def state(self) -> State:
        with self.ledger.reading() as session:
            return self.head(session).state

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self._locked() as session:
            transaction = Transaction(self.config, session, self.head(session), self.clock())
            holds.note_time(session, transaction.now)
            yield transaction
            transaction.post_letters()
        self._head = transaction.head  # Only now is it true.

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """A transaction in which actions can be decided, but not carried out. It takes no lock."""
        with self.ledger.reading() as session:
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
    config: Config, clock: Callable[[], datetime] = _wall_clock, ruleset: Ruleset | None = None
) -> None:
    """Make the ledger, with its first entry."""
    with new_file(config.game.ledger) as path:
        Ledger.create(path)
        store = GameStore(config.with_ledger(path), clock)
        with store.transaction() as transaction:
            transaction.act(Found(ruleset or Ruleset()))
            memos.put(transaction.session, memos.FOUNDED, transaction.now)
        store.ledger.close()
