"""`dealer mail` and `ingest`: taking in messages, and seeing to those and to letters."""

import sys
from datetime import timedelta
from itertools import chain
from pathlib import Path

import click

from dealer.cli import terminal
from dealer.cli.access import Player, carry_out, open_store, send
from dealer.cli.terminal import example, json_option, show, show_json, show_table, working
from dealer.duties.mail import SeeToMail
from dealer.errors import TryLater
from dealer.ledger import journal, outbox, pruning, sqlite
from dealer.ledger.schema import InboxRow, Letter
from dealer.mail.parsing.message import read
from dealer.mail.transport.files import checked_messages
from dealer.oversight import stuck_mail
from dealer.play.store import GameWriter
from dealer.service import receiving, sending, worker
from rules.errors import Refusal
from rules.model.text import counted, utc


@click.group()
@example("dealer mail list --player Rob")
def mail() -> None:
    """Messages that came in, numbered 1, 2, 3, and letters going out, numbered L1, L2, L3."""


@mail.command("list")
@click.option("--player", type=Player(or_departed=True), help="Only eirs.")
@click.option("--all", "everything", is_flag=True, help="Not only the latest 50.")
@json_option
@example("dealer mail list --all --json")
def list_(player: int | None, everything: bool, as_json: bool) -> None:
    """List messages with their proof, outcome and entries, then any letters not yet sent."""
    with open_store().looking() as (session, state):
        listed = stuck_mail.listing(session, state, player, None if everything or as_json else 50)
    if as_json:
        show_json(listed)
        return
    for kind, if_none in (("messages", "No messages.\n"), ("letters", "No letters are waiting.")):
        if rows := listed[kind]:
            show_table([key.title() for key in rows[0]], [list(row.values()) for row in rows])
        show("" if rows else if_none)


@mail.command("show")
@click.argument("number")
@click.option("--raw", is_flag=True, help="Write the message exactly as it came.")
@example("dealer mail show 42")
@example("dealer mail show L7")
def show_(number: str, raw: bool) -> None:
    """Show a message and the letters that it led to, or one letter. Both may hold secrets."""
    store = open_store()
    with store.ledger.read_only() as session:
        found = stuck_mail.find(session, number)
        letters = [found] if isinstance(found, Letter) else outbox.answering(session, found.id)
        entries = journal.entries_by_mail(session).get(found.id, [])
    if isinstance(found, InboxRow) and raw:
        if sys.stdout.isatty():
            show(found.raw.decode(errors="replace").replace("\r\n", "\n"))
        else:
            click.echo(found.raw, nl=False)
        return
    if isinstance(found, InboxRow):
        message = read(found.raw, store.config)
        show(f"Message {found.id}, by {found.source}, {utc(found.arrived)}: {found.status}")
        show(f"From:     {message.author}\nSubject:  {message.subject}\nProof:    {found.proof}")
        show(f"Outcome:  {found.outcome}\nEntries:  {' '.join(map(str, entries)) or 'none'}")
        show(f"\n{message.own_text.strip()}\n")
    for letter in letters:
        show(f"Letter L{letter.id}, to {letter.recipient}: {letter.status} {letter.error}".strip())
        show(f"Subject:  {letter.subject}\n\n{letter.text or '(pruned)'}")


@mail.command()
@click.argument("numbers", nargs=-1, metavar="[NUMBER]...")
@example("dealer mail retry")
@example("dealer mail retry 42 50-57 L7")
@example("dealer mail retry all")
def retry(numbers: tuple[str, ...]) -> None:
    """Run set-aside messages, or send letters again.

    With no number, it sends every letter that is queued or has failed. Whatever was set aside or
    has bounced must be asked for, by number or range, and "all" is every set-aside message. One
    that the mailbox would not hand over is fetched again.
    """
    store = open_store()
    chosen = _see_to(store, "retry", numbers or ("letters",))
    try:
        for each in chosen:
            if isinstance(each, InboxRow) and each.place:
                _fetch_again(store, each)
    finally:
        worker.act_on_all(store)
        sending.send_unless_running(store)
    show(f"Tried {counted(len(chosen), 'item')} again. `dealer status` shows what is left.")


@mail.command()
@click.argument("numbers", nargs=-1, required=True, metavar="NUMBER...")
@example("dealer mail dismiss 42 L7")
def dismiss(numbers: tuple[str, ...]) -> None:
    """Give up on letters, or on waiting or set-aside messages. `retry` can bring them back."""
    chosen = _see_to(open_store(), "dismiss", numbers)
    show(f"Dismissed {counted(len(chosen), 'item')}.")


@mail.command()
@click.option("--days", type=click.IntRange(0, 36_500), required=True, help="Keep this many days.")
@example("dealer mail prune --days 90")
def prune(days: int) -> None:
    """Empty old messages that asked for nothing, and letters long since sent.

    Every message with a command in it is kept. `limits.keep_mail_days` has the daemon do this.
    """
    store = open_store()
    with working("Pruning"):
        messages, letters = pruning.prune(store.ledger, store.clock() - timedelta(days=days))
        sqlite.shrink(store.ledger.path)
    show(f"Pruned {counted(messages, 'message')} and {counted(letters, 'letter')}.")


def _see_to(store: GameWriter, verb: str, numbers: tuple[str, ...]) -> list[InboxRow | Letter]:
    """Retry or dismiss what these numbers name, and return it."""
    with store.transaction() as transaction:
        chosen = [it for typed in numbers for it in stuck_mail.chosen(transaction.session, typed)]
        for typed in numbers:
            carry_out(transaction, SeeToMail(verb, typed))
    return chosen


def _fetch_again(store: GameWriter, message: InboxRow) -> None:
    try:
        receiving.fetch_again(store, message)
    except (Refusal, TryLater) as error:
        advice = f"`dealer mail dismiss {message.id}` gives it up."
        raise type(error)(f"Message {message.id} was not fetched. {error} {advice}") from None


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, allow_dash=True))
@example("dealer ingest move.eml")
@example("dealer ingest - < move.eml")
def ingest(paths: tuple[Path, ...]) -> None:
    """Act on .eml files, an mbox, a Maildir, or - for a pipe, and send the replies.

    An mbox may be compressed, as .gz, .bz2 or .xz. If any file is not mail, nothing is taken.
    A message that has been seen before is not run again.
    """
    store = open_store()
    if missing := [path for path in paths if str(path) != "-" and not path.exists()]:
        raise Refusal(f"There is no {missing[0]}. Nothing was taken.")
    terminal.log_to_stderr()
    try:
        sources = [checked_messages(path) for path in paths]
    except Refusal as refusal:
        raise Refusal(f"{refusal} Nothing was taken.") from None
    taken = 0
    for fetched in chain(*sources):
        with store.ledger.writing() as session:
            receiving.keep(store, session, fetched, "ingest")
        taken += 1
    try:
        worker.act_on_all(store)
    finally:
        send(store)
    show(f"Took {counted(taken, 'message')}. `dealer mail list` shows what became of each.")
