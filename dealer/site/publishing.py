"""Writing the site from a ledger: once, or whenever there is news."""

import time
from pathlib import Path

from dealer.ledger import journal
from dealer.play.store import GameWriter
from dealer.site.folder import write
from dealer.site.pages import pages
from rules.engine import views
from rules.engine.public_record import public_record
from rules.errors import Refusal

# A long game's site is slow to write, so the daemon then rests for this many times as long.
_REST = 10
_RETRY_SECONDS = 60


def publish(store: GameWriter, folder: Path) -> tuple[int, int]:
    """Write every page. Returns how many there are, and the last entry that they cover."""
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
    write(folder, written)
    return len(written), record.game.entry


class Publisher:
    """Keeps the site in the config's folder up to date."""

    def __init__(self, store: GameWriter) -> None:
        self._store = store
        self._entry = 0  # the last that the site accounts for
        self._rests_until = 0.0

    def refresh(self) -> str | None:
        """Write the site if it is behind. Returns the fault, if it cannot be written."""
        site, began = self._store.config.site, time.monotonic()
        if not site or began < self._rests_until or not self._has_news():
            return None
        try:
            _, self._entry = publish(self._store, site.folder)
        except (OSError, Refusal) as fault:
            self._rests_until = began + _RETRY_SECONDS
            return f"The site was not written. {fault}"
        self._rests_until = began + (time.monotonic() - began) * _REST
        return None

    def _has_news(self) -> bool:
        """Only public events count, or watching the site would show when a secret move was made."""
        with self._store.ledger.read_only() as session:
            for entry in journal.entries(session, self._entry + 1):
                if any(views.news([entry])):
                    return True
                self._entry = entry.number
        return False
