"""Putting pages in a folder that a web server reads, and that may hold other people's files."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from dealer.files import scratch_for
from rules.errors import Refusal

# Every page begins so, which is how a later run knows its own.
OPENING = "<!DOCTYPE html>\n<!-- Written by `dealer site`, which will replace or remove it. -->\n"

Page = Callable[[], str]
"""Renders one page. It is called as the page is written, so a site is never in memory whole."""


def write(folder: Path, pages: Mapping[str, Page]) -> None:
    """Write the pages, and remove any other that an earlier run wrote."""
    _make(folder)
    ours = {path.name for path in folder.glob("*.html") if _is_ours(path)}
    for name in pages:
        if name not in ours and os.path.lexists(folder / name):
            raise Refusal(
                f"{folder / name} is not a page that the Dealer wrote, so nothing was changed. "
                "Move it, or name another folder."
            )
    for name, page in pages.items():
        _replace(folder / name, page())
    for name in ours - pages.keys():  # A restore from backup can take back a report or a table.
        (folder / name).unlink()


def _make(folder: Path) -> None:
    """Make the folder, open to all whatever the umask, unless it is there already."""
    if not folder.exists():
        _make(folder.parent)
        folder.mkdir()
        folder.chmod(0o755)


def _is_ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
        return False
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(len(OPENING)) == OPENING


def _replace(path: Path, text: str) -> None:
    """Replace a page in one step, so that a reader never gets half of it."""
    with scratch_for(path) as scratch:
        scratch.write_bytes(text.encode())
        scratch.chmod(0o644)
        scratch.replace(path)
