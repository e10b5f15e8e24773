"""dealer import and handover: a game passing from one Dealer's machine to another's."""

import shlex
from pathlib import Path

import click
import tomli_w

from dealer.admin import spreadsheet
from dealer.admin.spreadsheet import Row
from dealer.cli.access import acting, open_store
from dealer.cli.ruleset import as_toml
from dealer.cli.terminal import ask, show, show_table, warn, yes_option
from dealer.files.atomic import new_file
from dealer.ledger import addresses
from dealer.letters.render import counted
from dealer.play.transaction import Transaction
from dealer.service import once
from rules.engine import game
from rules.errors import Refusal
from rules.model.cards import in_order, listed
from rules.office import manual, roster
from rules.office import term as ministry
from rules.office.report import Publish


@click.command("import")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--nweek", type=click.IntRange(0, 1_000_000), help="The nweek that the game is in.")
@yes_option
def import_(file: Path, nweek: int | None, yes: bool) -> None:
    """Take over a game from a CSV file: all of it or nothing.

    Its columns are name and address, and if you like points, cards, nicknames and active. The
    cards are an opening position, which no report counts as received.

    \b
    Example:
      dealer import players.csv --nweek 31
    """
    store = open_store()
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
    """A player who is on the roster already, as the new Dealer may be, stays the same player."""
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
    """Publish a last report, vacate the office, and write what the next Dealer starts from.

    \b
    Example:
      dealer handover for-the-next-dealer
    """
    store = open_store()
    state = store.state()
    if any(action for player in state.roster for action in game.parting(state, player)):
        warn("Games are in progress at tables. They go on only while this Dealer's daemon runs.")
    ask("Publish a last report and end the term? Every card goes back to the pool.", yes)
    once.catch_up(store)
    folder.mkdir(parents=True, exist_ok=True)
    players, rules = folder / "roster.csv", folder / "rules.toml"
    with new_file(players) as csv, new_file(rules) as toml, acting(store) as transaction:
        transaction.act(Publish())
        if transaction.state.term:
            transaction.act(ministry.Vacate())
        csv.write_text(_roster(transaction), encoding="utf-8")
        toml.write_text(as_toml(transaction.state.ruleset), encoding="utf-8")
        state = transaction.state
        pending = {folder / f"pending-{entry}.toml": it for entry, it in state.pending.items()}
        for path, waiting in pending.items():
            path.write_text(tomli_w.dumps(waiting.edits), encoding="utf-8")
    show(f"The office is vacant. Send {folder} to the next Dealer, who runs:\n")
    show("  dealer init")
    show(f"  dealer rules amend {shlex.quote(str(rules))} --reason Handover")
    show(f"  dealer import {shlex.quote(str(players))} --nweek {transaction.state.nweek}")
    for path, waiting in sorted(pending.items(), key=lambda each: each[1].nweek):
        options = ["--at-nweek", str(waiting.nweek), "--reason", waiting.reason]
        show(f"  dealer rules amend {shlex.join([str(path), *options])}")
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
