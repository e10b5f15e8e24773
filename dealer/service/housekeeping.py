"""Prunes old mail, if the config says how long to keep it."""

import logging
from datetime import timedelta

from dealer.ledger import holds, pruning
from dealer.play.store import GameStore

log = logging.getLogger("dealer")


def prune_old_mail(store: GameStore) -> None:
    """Prune whatever is older than `limits.keep_mail_days`, unless the clock is in doubt."""
    with store.ledger.reading() as session:
        if holds.leapt_from(session, store.clock()):
            return
    if days := store.config.limits.keep_mail_days:
        pruned = pruning.prune(store.ledger, store.clock() - timedelta(days=days))
        if any(pruned):
            log.info("pruned %d messages and %d letters", *pruned)
