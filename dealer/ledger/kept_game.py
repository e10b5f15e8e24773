"""The game that a ledger holds, for a process that only looks at it."""

from collections.abc import Callable
from datetime import UTC, datetime

from dealer.config import Config
from dealer.ledger import journal, snapshots
from dealer.ledger.database import Ledger, Session
from dealer.ledger.journal import Head
from rules.model.state import State


def wall_clock() -> datetime:
    return datetime.now(UTC)


class KeptGame:
    """An open ledger, and a cache of the game's state. Processes may share the ledger."""

    def __init__(self, config: Config, clock: Callable[[], datetime] = wall_clock) -> None:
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
