"""`dealer mail`: shows what became of messages and letters, and retries or dismisses them."""

import sys
from datetime import timedelta

import click

from dealer.cli.access import complete_player, open_store
from dealer.cli.duties import carry_out
from dealer.cli.terminal import json_option, show, show_json
from dealer.cli.widgets import show_table, working
from dealer.errors import TryLater
from dealer.ledger import journal, outbox, pruning, sqlite
from dealer.ledger.schema import InboxRow, Letter
from dealer.mail.parsing.message import read
from dealer.office import stuck_mail
from dealer.office.mail import SeeToMail
from dealer.play.store import GameStore
from dealer.service import receiving, sending, worker
from rules.errors import Refusal
from rules.model.text import counted, utc
from rules.office import roster

_numbers_argument = click.argument("numbers", nargs=-1, metavar="[NUMBER]...")


@click.group()
def mail() -> None:
    """Messages that came in, numbered 1, 2, 3, and letters going out, numbered L1, L2, L3.

    \b
    Example:
      dealer mail list --player Rob
    """


@mail.command("list")
@click.option("--player", "name", shell_complete=complete_player, help="Only eirs.")
@click.option("--all", "everything", is_flag=True, help="Not only the latest 50.")
@json_option
def list_(name: str | None, everything: bool, as_json: bool) -> None:
    """List messages with their proof, outcome and entries, then any letters not yet sent.

    \b
    Example:
      dealer mail list --all --json
    """
    store = open_store()
    with store.ledger.reading() as session:
        state = store.head(session).state
        player = roster.find(state, name, or_departed=True) if name else None
        listed = stuck_mail.listing(session, state, player, None if everything or as_json else 50)
    if as_json:
        show_json(listed)
        return
    for rows, none in zip(
        listed.values(), ("No messages.\n", "No letters are waiting."), strict=True
    ):
        if rows:
            show_table([key.title() for key in rows[0]], [list(row.values()) for row in rows])
        show("" if rows else none)


@mail.command("show")
@click.argument("number")
@click.option("--raw", is_flag=True, help="Write the message exactly as it came.")
def show_(number: str, raw: bool) -> None:
    """Show a message and the letters that it led to, or one letter. Both may hold secrets.

    \b
    Examples:
      dealer mail show 42
      dealer mail show L7
    """
    store = open_store()
    with store.ledger.reading() as session:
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
@_numbers_argument
def retry(numbers: tuple[str, ...]) -> None:
    """Run set-aside messages, or send letters again.

    With no number, it sends every letter that is queued or has failed. Whatever was set aside or
    has bounced must be asked for, by number or range, and "all" is every set-aside message. One
    that the mailbox would not hand over is fetched again.

    \b
    Examples:
      dealer mail retry
      dealer mail retry 42 50-57 L7
      dealer mail retry all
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
@_numbers_argument
def dismiss(numbers: tuple[str, ...]) -> None:
    """Give up on letters, or on waiting or set-aside messages. `retry` can bring them back.

    \b
    Example:
      dealer mail dismiss 42 L7
    """
    if not numbers:
        raise click.UsageError("Give the numbers, as `dealer mail list` shows them.")
    chosen = _see_to(open_store(), "dismiss", numbers)
    show(f"Dismissed {counted(len(chosen), 'item')}.")


@mail.command()
@click.option("--days", type=click.IntRange(0, 36_500), required=True, help="Keep this many days.")
def prune(days: int) -> None:
    """Empty old messages that asked for nothing, and letters long since sent.

    Every message with a command in it is kept. `limits.keep_mail_days` has the daemon do this.

    \b
    Example:
      dealer mail prune --days 90
    """
    store = open_store()
    with working("Pruning"):
        messages, letters = pruning.prune(store.ledger, store.clock() - timedelta(days=days))
        sqlite.shrink(store.ledger.path)
    show(f"Pruned {counted(messages, 'message')} and {counted(letters, 'letter')}.")


def _see_to(store: GameStore, verb: str, numbers: tuple[str, ...]) -> list[InboxRow | Letter]:
    """Retry or dismiss what these numbers name, and return it."""
    with store.transaction() as transaction:
        chosen = [it for typed in numbers for it in stuck_mail.chosen(transaction.session, typed)]
        for typed in numbers:
            carry_out(transaction, SeeToMail(verb, typed))
    return chosen


def _fetch_again(store: GameStore, message: InboxRow) -> None:
    try:
        receiving.fetch_again(store, message)
    except (Refusal, TryLater) as error:
        advice = f"`dealer mail dismiss {message.id}` gives it up."
        raise type(error)(f"Message {message.id} was not fetched. {error} {advice}") from None
