"""The game that a ledger holds, for a process that only looks at it.

A snapshot beside the ledger saves folding every entry at start-up. It is only a cache: it is used
if this very code made it, from an entry that still has the same seal. The audit never reads it.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

import msgspec

import rules
from dealer.config import Config
from dealer.files import put_in_place, scratch_for
from dealer.ledger import journal
from dealer.ledger.database import Ledger, Session
from dealer.ledger.journal import Head
from rules.engine import codec, game
from rules.engine.codec import Undecodable
from rules.errors import Refusal
from rules.model import plugins
from rules.model.registry import REGISTERED
from rules.model.state import State

SNAPSHOT_EVERY = 1000


def wall_clock() -> datetime:
    return datetime.now(UTC)


class GameReader:
    """An open ledger, and a cache of the game's state. Processes may share the ledger."""

    def __init__(self, config: Config, clock: Callable[[], datetime] = wall_clock) -> None:
        self.config, self.clock = config, clock
        self.ledger = Ledger(config.game.ledger)
        self._head = Head()
        self._snapshot_entry = 0

    def head(self, session: Session) -> Head:
        """The latest state and seal, after folding in any entries that are new."""
        # Until it has players, a game may be replaced by one that is handed over.
        head = self._head
        if not head.state.players:
            head = load_snapshot(self.ledger.path, session)
            self._snapshot_entry = head.state.entry
        for entry, seal in journal.sealed(session, head.state.entry + 1):
            head = Head(game.fold(head.state, entry), seal)
        self._head = head
        if head.state.entry >= self._snapshot_entry + SNAPSHOT_EVERY:
            self._snapshot_entry = head.state.entry
            save_snapshot(self.ledger.path, head)
        return head

    @contextmanager
    def looking(self) -> Iterator[tuple[Session, State]]:
        """A session that only reads, and the game as it stands in that session."""
        with self.ledger.read_only() as session:
            yield session, self.head(session).state

    def state(self) -> State:
        with self.looking() as (_, state):
            return state


class _Snapshot(msgspec.Struct):
    entry: int
    plugins: list[str]
    state: bytes
    check: bytes  # a hash of the state, the entry's seal and the code


def snapshot_path(ledger: Path) -> Path:
    """Where a ledger's snapshot is kept."""
    return ledger.with_name(f"{ledger.name}.snapshot")


def load_snapshot(ledger: Path, session: Session) -> Head:
    """The state in the snapshot, or that before the first entry if there is no sound snapshot."""
    with suppress(OSError, msgspec.DecodeError, Undecodable, Refusal):
        file = msgspec.msgpack.decode(snapshot_path(ledger).read_bytes(), type=_Snapshot)
        seal = journal.seal_of(session, file.entry)
        if seal and file.check == _check(file.state, seal, file.plugins):
            return Head(codec.decode_state(file.state), seal)
    return Head()


def save_snapshot(ledger: Path, head: Head) -> None:
    """Replace the snapshot. A failure costs only time, so it is no error."""
    state = codec.encode_state(head.state)
    if not state:
        return
    loaded, path = sorted(plugins.LOADED), snapshot_path(ledger)
    with suppress(OSError, Refusal), scratch_for(path) as scratch:
        file = _Snapshot(head.state.entry, loaded, state, _check(state, head.seal, loaded))
        scratch.write_bytes(msgspec.msgpack.encode(file))
        put_in_place(scratch, path)


def _check(state: bytes, seal: bytes, plugin_names: list[str]) -> bytes:
    """Hash a state with what it was made from. Other code might fold the same entries otherwise."""
    for name in plugin_names:
        plugins.require(name)
    tags = (kind for name in plugin_names for kind in REGISTERED[name].tags)
    plugin_code = _digest({Path(inspect.getfile(kind)) for kind in tags})
    return sha256(seal + _RULES_CODE + plugin_code + state).digest()


def _digest(files: Iterable[Path]) -> bytes:
    return sha256(b"".join(file.read_bytes() for file in sorted(files))).digest()


# Read now, since an upgrade may replace the files under a daemon that is running.
_RULES_CODE = _digest(Path(rules.__file__).parent.rglob("*.py"))
