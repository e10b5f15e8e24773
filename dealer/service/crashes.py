"""Counts how often the worker has crashed on a message, by a file that a crash leaves behind.

The count is not in the ledger, since that would cost every batch a second write to the disk. Only
the holder of the working lock may use it.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dealer.config import Config


def count(config: Config, mail: int) -> int:
    """How many times in a row the worker has crashed in a batch that began with this message."""
    with suppress(OSError, ValueError):
        number, crashes = map(int, _file(config).read_text().split())
        return crashes if number == mail else 0
    return 0


@contextmanager
def counted(config: Config, mail: int) -> Iterator[None]:
    """Record a crash in advance, and erase the count if the block ends without one."""
    crashes = count(config, mail) + 1
    with suppress(OSError):  # A full disk is the ledger's to report.
        _file(config).write_text(f"{mail} {crashes}")
    try:
        yield
    finally:
        _file(config).unlink(missing_ok=True)


def _file(config: Config) -> Path:
    return config.game.ledger.with_name(f".{config.game.ledger.name}.in-hand")
