"""dealer check."""

import sys
from contextlib import closing

import click

from dealer.cli.access import config_path, open_store
from dealer.cli.terminal import show, show_table, warn
from dealer.errors import TryLater
from dealer.mail.transport.smtp import Sender
from dealer.play.store import GameStore
from dealer.service import receiving
from rules.errors import Refusal


@click.command()
def check() -> None:
    """Report every fault in the config, and try the IMAP and SMTP logins.

    It also shows the List-Ids on recent mail, one of which should be forum.list_id.

    \b
    Example:
      DEALER_PASSWORD=... dealer check
    """
    store = open_store()
    show(f"ok      {config_path()}")
    auth = store.config.auth
    if auth.trust == ("forum",) and not auth.dkim and not auth.authserv_id:
        warn("Trusting the forum does nothing without auth.dkim or auth.authserv_id to know it by.")
    failed = False
    for trial in (_try_ledger, _try_receiving, _try_sending):
        try:
            show(f"ok      {trial(store)}")
        except (Refusal, TryLater) as error:
            show(f"FAILED  {error}")
            failed = True
    if failed:
        sys.exit(1)


def _try_ledger(store: GameStore) -> str:
    return f"{store.config.game.ledger}, up to entry {store.state().entry}"


def _try_receiving(store: GameStore) -> str:
    imap, listen, forum = store.config.imap, store.config.listen, store.config.forum
    if not imap:
        way = f"{listen.protocol.upper()} on {listen.host}:{listen.port}" if listen else None
        return f"mail comes in by {way or '`dealer ingest` alone: there is no [imap] or [listen]'}"
    if seen := receiving.mailbox(store).list_ids():
        show_table(("List-Id on recent mail", "Messages"), seen.most_common())
    if forum and forum.list_id not in seen:
        warn(f"No recent mail bears the List-Id {forum.list_id}. Is the Dealer subscribed?")
    return f"logged in to IMAP at {imap.host}"


def _try_sending(store: GameStore) -> str:
    with closing(Sender(store.config)) as postman:
        postman.check()
    if smtp := store.config.smtp:
        return f"reached SMTP at {smtp.host}"
    return f"letters go to the Maildir {store.config.game.maildir}: there is no [smtp]"
