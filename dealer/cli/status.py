"""`dealer status`: the game's health, and whatever needs the Minister."""

from collections.abc import Iterator

import click

from dealer.cli.access import open_store
from dealer.cli.terminal import json_option, show, show_json
from dealer.ledger import inbox, locks, outbox
from dealer.letters.render import utc
from dealer.service import health, schedule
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
        warnings = [
            *_office_warnings(state),
            *health.warnings(store.config, session, store.clock()),
        ]
    due = schedule.next_advance(store.config, state)
    if as_json:
        game = {"nweek": state.nweek, "next_nweek": due, "entry": state.entry, "seal": seal.hex()}
        post = {"daemon": running, "messages": messages, "letters": letters}
        show_json(game | post | {"warnings": warnings})
        return
    no_end = "paused" if state.clock.paused else "with no schedule"
    ending = f"until {utc(due)}" if due else no_end
    show(f"Game:      {store.config.game.name}, nweek {state.nweek}, {ending}")
    show(f"Dealer:    {state.name(state.dealer) if state.dealer else 'none'}")
    show(f"Journal:   entry {state.entry}, seal {seal.hex()}")
    show(f"Daemon:    {'running' if running else 'not running'}")
    for label, counts in (("Messages:", messages), ("Letters: ", letters)):
        show(f"{label}  {', '.join(f'{n} {what}' for what, n in counts.items()) or 'none'}")
    show()
    show("\n".join(f"Warning: {text}" for text in warnings) or "All is well.")


def _office_warnings(state: State) -> Iterator[str]:
    if not state.term:
        yield "There is no Dealer: `dealer minister appoint NAME`."
    elif state.term.salt is None:
        yield f"Deals wait for the salt from {state.term.salt_from}: `dealer minister salt VALUE`."
