"""dealer serve, ingest and say: the three ways in for players' commands."""

import gc
import logging
import signal
import sys
from datetime import UTC, datetime
from pathlib import Path

import click

from dealer import daemon, intake, receiving
from dealer.cli.access import acting, open_desk, player_argument, send
from dealer.cli.terminal import log_to_stderr, show
from dealer.commands.base import Channel
from dealer.commands.parser import parse
from dealer.conversation import Conversation
from dealer.letters.render import counted
from dealer.mail.files import messages
from rules import roster
from rules.errors import Refusal

log = logging.getLogger("dealer")


@click.command()
@click.option("--once", is_flag=True, help="Fetch, act, send and exit, for cron.")
@click.option(
    "--since",
    type=click.DateTime(["%Y-%m-%d", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M:%S%z"]),
    metavar="DATE",
    help="Also take mail that reached the mailbox before the ledger was made, back to DATE (UTC).",
)
def serve(once: bool, since: datetime | None) -> None:
    """Read mail, act on it and answer, until stopped by SIGTERM or Ctrl-C.

    \b
    Examples:
      dealer serve
      dealer serve --once --since 2027-01-01
    """
    gc.freeze()  # What has been imported lives for ever, so no collection need look at it again.
    desk = open_desk()
    log_to_stderr()
    since = since and since.replace(tzinfo=since.tzinfo or UTC)
    if once:
        daemon.serve_once(desk, since)
        return
    running, listen, imap = daemon.Daemon(desk, since), desk.config.listen, desk.config.imap
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: running.stop.set())
    with running.running():
        if listen:
            log.info("listening for %s on %s:%d", listen.protocol.upper(), listen.host, listen.port)
        if imap:
            log.info("watching the mailbox at %s", imap.host)
        if not listen and not imap:
            log.info("running, but with no [imap] or [listen], mail comes only by `dealer ingest`")
        running.stop.wait()
    log.info("stopped")


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, allow_dash=True))
def ingest(paths: tuple[Path, ...]) -> None:
    """Act on .eml files, an mbox, a Maildir, or - for a pipe, and send the replies.

    A message that has been seen before is not run again.

    \b
    Examples:
      dealer ingest move.eml
      dealer ingest - < move.eml
    """
    desk = open_desk()
    if missing := [path for path in paths if str(path) != "-" and not path.exists()]:
        raise Refusal(f"There is no {missing[0]}. Nothing was taken.")
    log_to_stderr()
    taken = 0
    for path in paths:
        for fetched in messages(path):
            with desk.ledger.writing() as session:
                receiving.keep(desk, session, fetched, "ingest")
            taken += 1
    intake.act_on_all(desk)
    send(desk)
    show(f"Took {counted(taken, 'message')}. `dealer mail list` shows what became of each.")


@click.command()
@player_argument
@click.argument("text")
@click.option("--public", is_flag=True, help="E said it on the forum.")
@click.option("--reason", default="", help="Why you are entering it. It is published.")
def say(name: str, text: str, public: bool, reason: str) -> None:
    """Enter commands for a player, and print the reply.

    If they change the game, the player gets the reply too, and the report says that you did this.

    \b
    Examples:
      dealer say Rob "reveal Red AS, Blue AS" --reason "E sent it to my own address"
      dealer say Bob "trade with Rob" --public
    """
    with acting(open_desk()) as transaction:
        before = transaction.state
        player = roster.find(before, name)
        channel: Channel = "public" if public else "private"
        conversation = Conversation(transaction, player, channel, True, minister_says=reason)
        conversation.reply_to(parse(text, before, player))
        reply = transaction.mailbag.reply(player)
        if transaction.state is before:
            transaction.mailbag.drafts.clear()
    show(reply.content())
    if conversation.refused or set(conversation.outcomes) <= {"skipped"}:
        sys.exit(1)
