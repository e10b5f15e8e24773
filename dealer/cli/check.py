"""`dealer check`: tries the config, the ledger and the mail servers."""

import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial

import click

from dealer.cli.access import open_store
from dealer.cli.terminal import config_path, show, warn
from dealer.cli.widgets import show_table, working
from dealer.errors import TryLater
from dealer.ledger import memos
from dealer.mail.transport import imap_lookups
from dealer.mail.transport.imap_session import ImapSession
from dealer.mail.transport.smtp import Sender
from dealer.mail.transport.smtp_faults import NOT_OUR_ADDRESS
from dealer.office import health
from dealer.play.store import GameStore
from dealer.service import round_trip
from rules.errors import Refusal
from rules.model.text import counted


@click.command()
@click.option("--send", is_flag=True, help="Also send the Dealer a real letter, and wait for it.")
@click.option("--post", is_flag=True, help="Also post a test to the forum, which everyone sees.")
@click.option(
    "--wait",
    type=click.IntRange(0, 3600),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="How long a test letter may take.",
)
def check(send: bool, post: bool, wait: int) -> None:
    """Report every fault in the config, and try the IMAP and SMTP logins.

    It also shows the List-Ids on recent mail, one of which should be forum.list_id, and looks for
    the game's mail in the spam folder.

    \b
    Examples:
      DEALER_PASSWORD=... dealer check
      dealer check --send
    """
    store = open_store()
    forum = store.config.forum
    trials: list[Callable[[GameStore], str]] = []
    if send:
        trials.append(partial(_try_round_trip, recipient=store.config.game.address, seconds=wait))
    if post:
        if not forum:
            raise Refusal("There is no [forum] in the config to post to.")
        trials.append(partial(_try_round_trip, recipient=forum.address, seconds=wait))
    if not run_checks(store, *trials):
        sys.exit(1)


def run_checks(store: GameStore, *more: Callable[[GameStore], str]) -> bool:
    """Try the ledger, the mail servers and any more trials, and return whether all passed."""
    auth = store.config.auth
    show(f"ok      {config_path()}")
    if auth.trust == ("forum",) and not auth.dkim and not auth.authserv_id:
        warn("Trusting the forum does nothing without auth.dkim or auth.authserv_id to know it by.")
    failed = False
    for trial in (_try_ledger, _try_receiving, _try_sending, *more):
        try:
            show(f"ok      {trial(store)}")
        except (Refusal, TryLater) as error:
            show(f"FAILED  {error}")
            failed = True
    return not failed


def _try_ledger(store: GameStore) -> str:
    return f"{store.config.game.ledger}, up to entry {store.state().entry}"


def _try_receiving(store: GameStore) -> str:
    imap, listen, forum = store.config.imap, store.config.listen, store.config.forum
    if not imap and not listen:
        return "mail comes in by `dealer ingest` alone: there is no [imap] or [listen]"
    if not imap:
        assert listen
        return f"mail comes in by {listen.protocol.upper()} on {listen.host}:{listen.port}"
    mailbox = ImapSession(imap)
    with mailbox.connected():
        seen = imap_lookups.list_ids(mailbox, imap.folders)
        spam = imap_lookups.ours_in_spam(mailbox, store.config)
    if seen:
        show_table(("List-Id on recent mail", "Messages"), seen.most_common())
    if forum and forum.list_id not in seen:
        warn(f"No recent mail bears the List-Id {forum.list_id}. Is the Dealer subscribed?")
    for folder, count in spam.items():
        warn(
            f"The spam folder {folder!r} holds {counted(count, 'message')} for the game, and is "
            "not read. Add it to imap.folders, or move them and make a filter."
        )
    # A login can succeed while downloads fail.
    with store.ledger.reading() as session:
        if fault := memos.get(session, memos.IMAP_FAULT):
            warn(f"When mail was last fetched: {fault}")
    return f"logged in to IMAP at {imap.host}"


def _try_sending(store: GameStore) -> str:
    with closing(Sender(store.config)) as sender:
        sender.check()
    # Providers refuse a spent quota, or our From, only once they have a whole letter.
    with store.ledger.reading() as session:
        for delay in health.sending_delays(store.config, session, store.clock()):
            if NOT_OUR_ADDRESS in delay:  # Unlike the others, this will not pass by itself.
                raise Refusal(f"Letters are waiting: {delay}")
            warn(f"Letters are waiting: {delay}")
    if smtp := store.config.smtp:
        return f"reached SMTP at {smtp.host}; only --send shows whether it takes a whole letter"
    return f"letters go to the Maildir {store.config.game.maildir}: there is no [smtp]"


def _try_round_trip(store: GameStore, recipient: str, seconds: int) -> str:
    with working(f"Waiting for a test letter to {recipient}"):
        round_trip.prove(store, recipient, seconds)
    return f"a test letter to {recipient} was sent, and came back"
