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
    """Mark the message as in hand. The marker stays behind only if the process dies."""
    ledger = config.game.ledger
    with ExitStack() as stack:
        with suppress(OSError):  # A full disk is the ledger's to report.
            prefix = f".{ledger.name}.in-hand-{mail}-"
            marker = stack.enter_context(NamedTemporaryFile(dir=ledger.parent, prefix=prefix))
            fcntl.flock(marker, fcntl.LOCK_EX)
        yield


def count(config: Config, mail: int) -> int:
    return sum(1 for marker in _markers(config, mail) if _is_abandoned(marker))


def forget(config: Config, mail: int) -> None:
    for marker in _markers(config, mail):
        if _is_abandoned(marker):
            marker.unlink(missing_ok=True)


def _markers(config: Config, mail: int) -> list[Path]:
    ledger = config.game.ledger
    prefix = f".{ledger.name}.in-hand-{mail}-"
    return [file for file in ledger.parent.iterdir() if file.name.startswith(prefix)]


def _is_abandoned(marker: Path) -> bool:
    with suppress(OSError), marker.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        return True
    return False
