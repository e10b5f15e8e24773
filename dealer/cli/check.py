"""dealer check."""

import sys
from contextlib import closing

import click

from dealer import receiving
from dealer.cli.access import config_path, open_desk
from dealer.cli.terminal import show, show_table, warn
from dealer.desk import Desk
from dealer.errors import TryLater
from dealer.mail.smtp import Postman
from rules.errors import Refusal


@click.command()
def check() -> None:
    """Report every fault in the config, and try the IMAP and SMTP logins.

    It also shows the List-Ids on recent mail, one of which should be forum.list_id.

    \b
    Example:
      DEALER_PASSWORD=... dealer check
    """
    desk = open_desk()
    show(f"ok      {config_path()}")
    auth = desk.config.auth
    if auth.trust == ("forum",) and not auth.dkim and not auth.authserv_id:
        warn("Trusting the forum does nothing without auth.dkim or auth.authserv_id to know it by.")
    failed = False
    for trial in (_try_ledger, _try_receiving, _try_sending):
        try:
            show(f"ok      {trial(desk)}")
        except (Refusal, TryLater) as error:
            show(f"FAILED  {error}")
            failed = True
    if failed:
        sys.exit(1)


def _try_ledger(desk: Desk) -> str:
    return f"{desk.config.game.ledger}, up to entry {desk.state().entry}"


def _try_receiving(desk: Desk) -> str:
    imap, listen, forum = desk.config.imap, desk.config.listen, desk.config.forum
    if not imap:
        way = f"{listen.protocol.upper()} on {listen.host}:{listen.port}" if listen else None
        return f"mail comes in by {way or '`dealer ingest` alone: there is no [imap] or [listen]'}"
    if seen := receiving.mailbox(desk).list_ids():
        show_table(("List-Id on recent mail", "Messages"), seen.most_common())
    if forum and forum.list_id not in seen:
        warn(f"No recent mail bears the List-Id {forum.list_id}. Is the Dealer subscribed?")
    return f"logged in to IMAP at {imap.host}"


def _try_sending(desk: Desk) -> str:
    with closing(Postman(desk.config)) as postman:
        postman.check()
    if smtp := desk.config.smtp:
        return f"reached SMTP at {smtp.host}"
    return f"letters go to the Maildir {desk.config.game.maildir}: there is no [smtp]"
