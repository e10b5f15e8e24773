"""Writing the site, once or whenever there is news, to a folder that may hold others' files."""

import os
import time
from pathlib import Path

from dealer.files import scratch_for
from dealer.ledger import journal
from dealer.play.store import GameWriter
from dealer.site.pages import OPENING, Page, pages
from rules.engine import views
from rules.engine.public_record import Record, public_record
from rules.errors import Refusal
from rules.model.state import State

# A long game's site is slow to write, so the daemon then rests for this many times as long.
_REST = 10
_RETRY_SECONDS = 60


def publish(store: GameWriter, folder: Path) -> tuple[int, Record]:
    """Write every page. Returns how many there are, and the record that they show."""
    game = store.config.game
    for secret in (game.ledger, game.maildir):
        if secret.resolve().is_relative_to(folder.resolve()):
            raise Refusal(
                f"Publishing {folder} would publish {secret}, and every hand with it. "
                f"Give the pages a folder of their own, such as {folder / 'site'}."
            )
    with store.ledger.read_only() as session:
        record = public_record(journal.sealed(session))
    written = pages(record, store.config, store.clock())
    _write(folder, written)
    return len(written), record


class Publisher:
    """Keeps the site in the config's folder up to date."""

    def __init__(self, store: GameWriter) -> None:
        self._store = store
        self._game = views.public(State())  # as the site shows it
        self._rests_until = 0.0

    def refresh(self) -> str | None:
        """Write the site if it is behind. Returns the fault, if it cannot be written."""
        site, began = self._store.config.site, time.monotonic()
        if not site or began < self._rests_until or not self._has_news():
            return None
        try:
            self._game = publish(self._store, site.folder)[1].game
        except (OSError, Refusal) as fault:
            self._rests_until = began + _RETRY_SECONDS
            return f"The site was not written. {fault}"
        self._rests_until = began + (time.monotonic() - began) * _REST
        return None

    def _has_news(self) -> bool:
        """Only what is public counts, or watching the site would show each secret move."""
        with self._store.looking() as (session, state):
            if state.entry == self._game.entry:
                return False
            is_told = any(views.news(journal.entries(session, self._game.entry + 1)))
        game = views.public(state)
        if is_told or game != self._game.but(entry=game.entry, at=game.at):
            return True
        self._game = game
        return False


def _write(folder: Path, pages: dict[str, Page]) -> None:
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
        with scratch_for(folder / name) as scratch:  # so that a reader never gets half a page
            scratch.write_bytes(page().encode())
            scratch.chmod(0o644)
            scratch.replace(folder / name)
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
