"""`dealer import` and `dealer handover`: a game passing from one Dealer's machine to another's."""

import shlex
from pathlib import Path

import click
import tomli_w

from dealer.admin import spreadsheet
from dealer.admin.handover import GAME_FILE, check_unused, looking_into, pack, take_over
from dealer.admin.spreadsheet import Row
from dealer.cli.access import acting, open_store, send
from dealer.cli.ruleset import as_toml
from dealer.cli.terminal import ask, show, show_table, warn, yes_option
from dealer.files.atomic import new_file
from dealer.files.text import read_text
from dealer.ledger import addresses
from dealer.play.store import GameStore
from dealer.play.transaction import Transaction
from dealer.service import once
from rules.errors import Refusal
from rules.model.cards import in_order, listed
from rules.model.ruleset import Ruleset
from rules.model.text import counted
from rules.office import manual, roster, term
from rules.office.report import Publish

_ROSTER = "roster.csv"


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
    if file.name != _ROSTER or not beside.exists() or ours.players:
        return False
    with looking_into(store.config, beside) as game:
        same_rules = ours.ruleset in (Ruleset(), game.state.ruleset)
        return same_rules and nweek in (None, game.state.nweek) and read_text(file) == _roster(game)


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


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@yes_option
def handover(folder: Path, yes: bool) -> None:
    """Publish a last report, vacate the office, and write the game out for its next host.

    Play stops here. The roster and the rules are written too, for a Dealer who keeps them by hand.

    \b
    Example:
      dealer handover for-the-next-dealer
    """
    store = open_store()
    ask("Publish a last report and end the term? Every card goes back to the pool.", yes)
    once.catch_up(store)
    folder.mkdir(parents=True, exist_ok=True)
    players, rules = folder / _ROSTER, folder / "rules.toml"
    with (
        new_file(players) as csv,
        new_file(rules) as toml,
        new_file(folder / GAME_FILE) as ledger,
        acting(store) as transaction,
    ):
        transaction.act(Publish())
        if transaction.state.term:
            transaction.act(term.Vacate())
        csv.write_text(_roster(transaction), encoding="utf-8")
        toml.write_text(as_toml(transaction.state.ruleset), encoding="utf-8")
        for entry, waiting in transaction.state.pending.items():
            edits = tomli_w.dumps(waiting.edits)
            (folder / f"pending-{entry}.toml").write_text(edits, encoding="utf-8")
        pack(transaction, ledger)
    show(f"The office is vacant. Send {folder}, in private, to the next Dealer, who runs:\n")
    show("  dealer init")
    show(f"  dealer import {shlex.quote(str(folder))}")
    show("  dealer minister appoint NAME")
    show("\nTo let players check your term's deals: dealer disclose FILE")


def _roster(transaction: Transaction) -> str:
    state = transaction.state
    rows: list[tuple[object, ...]] = [("name", "address", "points", "nicknames", "active")]
    for number in state.roster:
        player, theirs = state.players[number], addresses.of(transaction.session, number)
        nicknames = spreadsheet.nicknames_cell(player.nicknames)
        active = "yes" if player.active else "no"
        rows.append((player.name, " ".join(theirs), state.points[number], nicknames, active))
    return spreadsheet.as_csv(rows)
