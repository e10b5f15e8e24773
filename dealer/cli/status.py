"""dealer status."""

from collections.abc import Iterator

import click
from sqlmodel import Session

from dealer.cli.access import open_store
from dealer.cli.terminal import json_option, show, show_json
from dealer.ledger import inbox, locks, memos, outbox
from dealer.letters.render import utc
from dealer.service import schedule
from rules.model.state import State


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show the game's health, and whatever needs the Minister.

    \b
    Example:
      dealer status
    """
    store = open_store()
    running = locks.daemon_is_running(store.config)
    with store.ledger.reading() as session:
        state, seal = store.head(session)
        messages, letters = inbox.counts(session), outbox.counts(session)
        warnings = list(_warnings(session, state))
    due = schedule.next_advance(store.config, state)
    if as_json:
        game = {"nweek": state.nweek, "next_nweek": due, "entry": state.entry, "seal": seal.hex()}
        post = {"daemon": running, "messages": messages, "letters": letters}
        show_json(game | post | {"warnings": warnings})
        return
    ending = f"until {utc(due)}" if due else "paused" if state.clock.paused else "with no schedule"
    show(f"Game:      {store.config.game.name}, nweek {state.nweek}, {ending}")
    show(f"Dealer:    {state.name(state.dealer) if state.dealer else 'none'}")
    show(f"Journal:   entry {state.entry}, seal {seal.hex()}")
    show(f"Daemon:    {'running' if running else 'not running'}")
    for label, counts in (("Messages:", messages), ("Letters: ", letters)):
        show(f"{label}  {', '.join(f'{n} {what}' for what, n in counts.items()) or 'none'}")
    show("\n".join(["", *(f"Warning: {text}" for text in warnings)]) or "\nAll is well.")


def _warnings(session: Session, state: State) -> Iterator[str]:
    if not state.term:
        yield "There is no Dealer: `dealer minister appoint NAME`."
    elif state.term.salt is None:
        yield f"Deals wait for the salt from {state.term.salt_from}: `dealer minister salt VALUE`."
    for key in (memos.IMAP_FAULT, memos.SMTP_FAULT):
        if fault := memos.get(session, key):
            yield fault
    for each in inbox.latest(session, 20, status="aside"):
        yield f"Message {each.id} is set aside: {each.outcome}. See `dealer mail show {each.id}`."
    for letter in [letter for letter in outbox.unsent(session) if letter.error][-20:]:
        yield f"Letter L{letter.id} to {letter.recipient} is {letter.status}: {letter.error}"
