"""`dealer import`: takes a game over, from a spreadsheet or from its last host."""

from pathlib import Path

import click

from dealer.admin import position, spreadsheet
from dealer.admin.handover import (
    GAME_FILE,
    ROSTER_FILE,
    check_unused,
    opened_handover,
    roster_csv,
    take_over,
)
from dealer.admin.sheets.source import Source
from dealer.cli.access import acting, open_store, send
from dealer.cli.sheets import encoding_option, sheet_option
from dealer.cli.terminal import ask, show, warn, yes_option
from dealer.cli.widgets import show_table
from dealer.files.text import read_text
from dealer.ledger import addresses
from dealer.play.store import GameStore
from dealer.play.transaction import Transaction
from rules.errors import Refusal
from rules.model.cards import listed
from rules.model.ruleset import Ruleset
from rules.model.text import counted


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--nweek", type=click.IntRange(0, 1_000_000), help="The nweek that the game is in.")
@sheet_option
@encoding_option
@yes_option
def import_(
    file: Path, nweek: int | None, sheet: str | None, encoding: str | None, yes: bool
) -> None:
    """Take over a game from a spreadsheet, or from the folder that `dealer handover` wrote.

    The spreadsheet is CSV, .xlsx, .xls or .ods, and is loaded whole or not at all. Its columns are
    name and address, and if you like points, cards, nicknames and active. The cards are an opening
    position, which no report counts as received. Until the first move or deal, importing again
    replaces it.

    \b
    Examples:
      dealer import players.csv --nweek 31
      dealer import from-the-last-dealer
    """
    store = open_store()
    if file.is_dir() or _is_as_handed_over(store, file, nweek):
        _go_on_from(store, (file if file.is_dir() else file.parent) / GAME_FILE, nweek, yes)
        return
    rows, notes = spreadsheet.read(Source(file, encoding, sheet), store.state())
    with store.rehearsal() as rehearsal:
        before = rehearsal.state
        players, is_replacement = position.load(rehearsal, rows, nweek)
        state = rehearsal.state
        _preview(rehearsal, players)
    for note in notes:
        warn(note)
    if is_replacement:
        removed = listed(before.name(p) for p in before.roster if p not in state.roster)
        warn(f"This replaces the earlier import{f', and removes {removed}' if removed else ''}.")
    ask(f"Load {counted(len(players), 'player')} at nweek {state.nweek}, and write to them?", yes)
    with acting(store) as transaction:
        position.load(transaction, rows, nweek)
    show(f"Loaded.{'' if state.term else ' Next: `dealer minister appoint NAME`.'}")


def _preview(rehearsal: Transaction, numbers: list[int]) -> None:
    state = rehearsal.state
    players = [state.players[number] for number in numbers]
    columns: dict[str, list[object]] = {
        "Name": [player.name for player in players],
        "Addresses": [" ".join(addresses.of(rehearsal.session, number)) for number in numbers],
        "Points": [state.points[number] for number in numbers],
        "Cards": [listed(state.hand(number)) for number in numbers],
    }
    if any(player.nicknames for player in players):
        columns["Nicknames"] = ["; ".join(player.nicknames) for player in players]
    if not all(player.active for player in players):
        columns["Active"] = ["yes" if player.active else "no" for player in players]
    show_table(list(columns), zip(*columns.values(), strict=True))


def _is_as_handed_over(store: GameStore, file: Path, nweek: int | None) -> bool:
    """Whether this is a handover's roster, and nothing has been asked for that its game lacks."""
    ours, beside = store.state(), file.with_name(GAME_FILE)
    if file.name != ROSTER_FILE or not beside.exists() or ours.players:
        return False
    with opened_handover(store.config, beside) as game:
        same_rules = ours.ruleset in (Ruleset(), game.state.ruleset)
        return (
            same_rules and nweek in (None, game.state.nweek) and read_text(file) == roster_csv(game)
        )


def _go_on_from(store: GameStore, file: Path, nweek: int | None, yes: bool) -> None:
    check_unused(store.state())
    with opened_handover(store.config, file) as game:
        state = game.state
        if nweek not in (None, state.nweek):
            raise Refusal(f"That game is in nweek {state.nweek}, and goes on from there.")
        show(f"{file} has {counted(len(state.roster), 'player')}, in nweek {state.nweek}.")
        ask(f"Go on from its entry {state.entry}, and give the forum this Dealer's address?", yes)
        take_over(store, game)
    send(store)
    show("The game goes on here. Next: `dealer minister appoint NAME`.")
