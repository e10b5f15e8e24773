"""`dealer import`: takes a game over, from a spreadsheet or from its last host."""

from pathlib import Path

import click

from dealer.admin import spreadsheet
from dealer.admin.handover import (
    GAME_FILE,
    ROSTER_FILE,
    check_unused,
    looking_into,
    roster_csv,
    take_over,
)
from dealer.admin.spreadsheet import Row
from dealer.cli.access import acting, open_store, send
from dealer.cli.terminal import ask, show, show_table, warn, yes_option
from dealer.files.text import read_text
from dealer.ledger import addresses
from dealer.play.store import GameStore
from dealer.play.transaction import Transaction
from rules.errors import Refusal
from rules.model.cards import in_order, listed
from rules.model.ruleset import Ruleset
from rules.model.text import counted
from rules.office import manual, roster


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--nweek", type=click.IntRange(0, 1_000_000), help="The nweek that the game is in.")
@yes_option
def import_(file: Path, nweek: int | None, yes: bool) -> None:
    """Take over a game from a spreadsheet, or from the folder that `dealer handover` wrote.

    The spreadsheet is CSV, .xlsx or .ods, and is loaded whole or not at all. Its columns are name
    and address, and if you like points, cards, nicknames and active. The cards are an opening
    position, which no report counts as received.

    \b
    Examples:
      dealer import players.csv --nweek 31
      dealer import from-the-last-dealer
    """
    store = open_store()
    if file.is_dir() or _is_as_handed_over(store, file, nweek):
        _go_on_from(store, (file if file.is_dir() else file.parent) / GAME_FILE, nweek, yes)
        return
    sheet = spreadsheet.read(file, store.state())
    with store.rehearsal() as rehearsal:
        players = _load(rehearsal, sheet.rows, nweek)
        state, session = rehearsal.state, rehearsal.session
        preview = [
            (
                state.name(p),
                " ".join(addresses.of(session, p)),
                state.points[p],
                listed(state.hand(p)),
            )
            for p in players
        ]
    show_table(("Name", "Addresses", "Points", "Cards"), preview)
    if sheet.ignored:
        warn(f"These columns are ignored: {listed(sheet.ignored)}.")
    ask(f"Load {counted(len(players), 'player')} at nweek {state.nweek}, and write to them?", yes)
    with acting(store) as transaction:
        _load(transaction, sheet.rows, nweek)
    show(f"Loaded.{'' if state.term else ' Next: `dealer minister appoint NAME`.'}")


def _is_as_handed_over(store: GameStore, file: Path, nweek: int | None) -> bool:
    """Whether this is a handover's roster, and nothing has been asked for that its game lacks."""
    ours, beside = store.state(), file.with_name(GAME_FILE)
    if file.name != ROSTER_FILE or not beside.exists() or ours.players:
        return False
    with looking_into(store.config, beside) as game:
        same_rules = ours.ruleset in (Ruleset(), game.state.ruleset)
        return (
            same_rules and nweek in (None, game.state.nweek) and read_text(file) == roster_csv(game)
        )


def _go_on_from(store: GameStore, file: Path, nweek: int | None, yes: bool) -> None:
    check_unused(store.state())
    with looking_into(store.config, file) as game:
        state = game.state
        if nweek not in (None, state.nweek):
            raise Refusal(f"That game is in nweek {state.nweek}, and goes on from there.")
        show(f"{file} has {counted(len(state.roster), 'player')}, in nweek {state.nweek}.")
        ask(f"Go on from its entry {state.entry}, and give the forum this Dealer's address?", yes)
        take_over(store, game)
    send(store)
    show("The game goes on here. Next: `dealer minister appoint NAME`.")


def _load(transaction: Transaction, rows: list[Row], nweek: int | None) -> list[int]:
    holdings: dict[int, manual.Holding] = {}
    for row in rows:
        try:
            player = _enrol(transaction, row)
            if player in holdings:
                raise Refusal(f"{row.name} is in an earlier row too.")
            if row.cards:
                transaction.state.check_may_hold(player)
        except Refusal as fault:
            raise Refusal(f"Nothing was loaded. Row {row.number}: {fault}") from None
        holdings[player] = manual.Holding(player, row.points, in_order(row.cards))
    nweek = transaction.state.nweek if nweek is None else nweek
    transaction.act(manual.OpenPosition(tuple(holdings.values()), nweek))
    return list(holdings)


def _enrol(transaction: Transaction, row: Row) -> int:
    """Add a row's player, or update em if e is on the roster already, as the new Dealer may be."""
    if not (player := roster.lookup(transaction.state, row.name)):
        transaction.act(roster.Join(row.name, row.nicknames))
        player = len(transaction.state.players)
    was = transaction.state.players[player]
    transaction.act(roster.Edit(player, was.name, row.nicknames or was.nicknames, row.active))
    state = transaction.state
    addresses.assign(transaction.session, transaction.config, state, player, row.addresses)
    return player
