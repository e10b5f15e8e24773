"""`dealer serve`: runs the daemon, or does its work once."""

import gc
import logging
import signal
from datetime import UTC, datetime

import click

from dealer.cli.access import open_store
from dealer.cli.terminal import example, log_to_stderr
from dealer.service import daemon
from dealer.service.once import serve_once

log = logging.getLogger("dealer")


@click.command()
@click.option("--once", is_flag=True, help="Fetch, act, send and exit, for cron.")
@click.option(
    "--since",
    type=click.DateTime(["%Y-%m-%d", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M:%S%z"]),
    metavar="DATE",
    help="Also take mail that reached the mailbox before the ledger was made, back to DATE (UTC).",
)
@example("dealer serve")
@example("dealer serve --once --since 2027-01-01")
def serve(once: bool, since: datetime | None) -> None:
    """Read mail, act on it and answer, until stopped by SIGTERM or Ctrl-C."""
    store = open_store()
    log_to_stderr()
    if since and not since.tzinfo:
        since = since.replace(tzinfo=UTC)
    if once:
        serve_once(store, since)
        return
    running, listen, imap = daemon.Daemon(store, since), store.config.listen, store.config.imap
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: running.stop.set())
    gc.freeze()  # The code is all loaded, and from now on garbage must not pile up.
    gc.set_threshold(5000)
    with running.running():
        if listen:
            log.info("listening for %s on %s:%d", listen.protocol.upper(), listen.host, listen.port)
        if imap:
            log.info("watching the mailbox at %s", imap.host)
        if not listen and not imap:
            log.info("running, but with no [imap] or [listen], mail comes only by `dealer ingest`")
        running.stop.wait()
    log.info("stopped")
