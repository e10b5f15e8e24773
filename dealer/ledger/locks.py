"""Locks between the processes that share a ledger. A process that dies releases its own."""

import os
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from dealer.config import Config
from dealer.errors import TryLater


def sending(config: Config) -> FileLock:
    """The lock that a process must hold to send letters."""
    return _lock(config, "sending")


def working(config: Config) -> FileLock:
    """The lock that a process must hold to act on waiting mail."""
    return _lock(config, "working")


def daemon_lock(config: Config) -> AbstractContextManager[object]:
    """Take the one daemon's lock, for a `with` block. Raises TryLater if another has it."""
    try:
        return _lock(config, "daemon").acquire(timeout=1)
    except Timeout:
        raise TryLater(f"A daemon is running on {config.game.ledger}. Stop it first.") from None


def daemon_is_running(config: Config) -> bool:
    """Whether some process holds the daemon's lock."""
    try:  # It waits a moment, since another command may be asking the same.
        with _lock(config, "daemon").acquire(timeout=0.1, poll_interval=0.01):
            return False
    except Timeout:
        return True


def _lock(config: Config, purpose: str) -> FileLock:
    path = Path(f"{config.game.ledger}.{purpose}-lock")
    with suppress(OSError):  # A lock that root owned would shut out the game's own user.
        ledger = config.game.ledger.stat()
        if ledger.st_uid != 0 and os.geteuid() == 0:
            with path.open("x") as made:
                os.fchown(made.fileno(), ledger.st_uid, ledger.st_gid)
    return FileLock(path, mode=0o600, thread_local=False)
