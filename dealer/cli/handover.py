"""`dealer handover` and `import`: passing a game on to its next host, and taking one over."""

import shlex
from pathlib import Path

import click

from dealer.admin import position, spreadsheet
from dealer.admin.handover import GAME_FILE, check_unused, hand_over, opened_handover, take_over
from dealer.admin.sheets.source import Source
from dealer.cli.access import acting, open_store, send
from dealer.cli.terminal import ask, example, sheet_options, show, show_table, warn, yes_option
from dealer.ledger import addresses
from dealer.play.store import GameWriter
from dealer.play.transaction import Transaction
from dealer.service import once
from rules.errors import Refusal
from rules.model.cards import listed
from rules.model.text import counted


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@yes_option
@example("dealer handover for-the-next-dealer")
def handover(folder: Path, yes: bool) -> None:
    """Publish a last report, vacate the office, and write the game out for its next host.

    Play stops here. The roster and the rules are written too, for a Dealer who keeps them by hand.
    """
    store = open_store()
    ask("Publish a last report and end the term? Every card goes back to the pool.", yes)
    once.catch_up(store)
    hand_over(store, folder)
    send(store)
    show(f"The office is vacant. Send {folder}, in private, to the next Dealer, who runs:\n")
    show("  dealer init")
    show(f"  dealer import {shlex.quote(str(folder))}")
    show("  dealer minister appoint NAME")
    show("\nTo let players check your term's deals: dealer disclose FILE")


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--nweek", type=click.IntRange(0, 1_000_000), help="The nweek that the game is in.")
@sheet_options
@yes_option
@example("dealer import players.csv --nweek 31")
@example("dealer import from-the-last-dealer")
def import_(file: Path, nweek: int | None, yes: bool, **layout: str | None) -> None:
    """Take over a game from a spreadsheet, or from the folder that `dealer handover` wrote.

    The spreadsheet is CSV, .xlsx, .xls or .ods, and is loaded whole or not at all. Its columns are
    name and address, and if you like points, cards, nicknames and active. The cards are an opening
    position, which no report counts as received. Until the first move or deal, importing again
    replaces it.
    """
    store = open_store()
    if file.is_dir():
        _go_on_from(store, file / GAME_FILE, nweek, yes)
        return
    rows, notes = spreadsheet.read(Source(file, **layout), store.state())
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


def _go_on_from(store: GameWriter, file: Path, nweek: int | None, yes: bool) -> None:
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
