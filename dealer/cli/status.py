"""`dealer status`: the game's health, and whatever needs the Minister."""

import click

from dealer import config
from dealer.cli.terminal import config_path, example, json_option, show, show_json
from dealer.ledger import inbox, locks, outbox
from dealer.ledger.game_reader import GameReader
from dealer.oversight import health
from dealer.oversight.health import next_advance
from rules.model.text import utc
from rules.office.deputy import deputy_of


@click.command()
@json_option
@example("dealer status")
def status(as_json: bool) -> None:
    """Show the game's health, and whatever needs the Minister."""
    store = GameReader(config.load(config_path()))
    click.get_current_context().call_on_close(store.ledger.close)
    running = locks.daemon_is_running(store.config)
    with store.ledger.read_only() as session:
        state, seal = store.head(session)
        messages, letters = inbox.counts(session), outbox.counts(session)
        warnings = list(health.all_warnings(store.config, session, state, store.clock()))
    due = next_advance(store.config, state)
    if as_json:
        game = {"nweek": state.nweek, "next_nweek": due, "entry": state.entry, "seal": seal.hex()}
        post = {"daemon": running, "messages": messages, "letters": letters}
        show_json(game | post | {"warnings": warnings})
        return
    no_end = "paused" if state.clock.paused else "with no schedule"
    ending = f"until {utc(due)}" if due else no_end
    show(f"Game:      {store.config.game.name}, nweek {state.nweek}, {ending}")
    show(f"Dealer:    {state.name(state.dealer) if state.dealer else 'none'}")
    if deputy := deputy_of(state):
        show(f"Deputy:    {state.name(deputy)}")
    show(f"Journal:   entry {state.entry}, seal {seal.hex()}")
    show(f"Daemon:    {'running' if running else 'not running'}")
    for label, counts in (("Messages:", messages), ("Letters: ", letters)):
        show(f"{label}  {', '.join(f'{n} {what}' for what, n in counts.items()) or 'none'}")
    show()
    show("\n".join(f"Warning: {text}" for text in warnings) or "All is well.")
