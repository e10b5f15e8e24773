"""Locks between the processes that share a ledger. The system lets go of them when one dies."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from filelock import FileLock, Timeout

from dealer.config import Config
from dealer.errors import TryLater


def sending(config: Config) -> FileLock:
    """Whoever holds it empties the outbox."""
    return _lock(config, "sending")


@contextmanager
def daemon_lock(config: Config) -> Iterator[None]:
    """Keeps any other daemon off the ledger."""
    with ExitStack() as stack:
        try:
            stack.enter_context(_lock(config, "daemon").acquire(timeout=1))
        except Timeout:
            raise TryLater(f"A daemon is running on {config.game.ledger}. Stop it first.") from None
        yield


def daemon_is_running(config: Config) -> bool:
    try:  # It waits a moment, since another command may be asking the same.
        with _lock(config, "daemon").acquire(timeout=0.1, poll_interval=0.01):
            return False
    except Timeout:
        return True


def _lock(config: Config, purpose: str) -> FileLock:
    return FileLock(f"{config.game.ledger}.{purpose}-lock", mode=0o600, thread_local=False)
