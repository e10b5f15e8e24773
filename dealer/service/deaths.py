"""Counting the times that a worker has died on a message, by the marker files that it leaves.

A marker is locked while its worker lives, and removed when it finishes. It is not in the ledger,
since that would cost every batch a second write to the disk.
"""

import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from dealer.config import Config


@contextmanager
def marked(config: Config, mail: int) -> Iterator[None]:
    """Keep a marker while a message is acted on. It stays behind only if the process dies."""
    folder, prefix = config.game.ledger.parent, _prefix(config, mail)
    with ExitStack() as stack:
        with suppress(OSError):  # A full disk is the ledger's to report.
            marker = stack.enter_context(NamedTemporaryFile(dir=folder, prefix=prefix))
            fcntl.flock(marker, fcntl.LOCK_EX)
        yield


def count(config: Config, mail: int) -> int:
    """How many workers have died while they were acting on this message."""
    return sum(1 for marker in _markers(config, mail) if _is_abandoned(marker))


def forget(config: Config, mail: int) -> None:
    """Remove the markers that dead workers left for this message."""
    for marker in _markers(config, mail):
        if _is_abandoned(marker):
            marker.unlink(missing_ok=True)


def _prefix(config: Config, mail: int) -> str:
    return f".{config.game.ledger.name}.in-hand-{mail}-"


def _markers(config: Config, mail: int) -> list[Path]:
    folder, prefix = config.game.ledger.parent, _prefix(config, mail)
    return [file for file in folder.iterdir() if file.name.startswith(prefix)]


def _is_abandoned(marker: Path) -> bool:
    """Whether no living worker holds the marker's lock."""
    with suppress(OSError), marker.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        return True
    return False
