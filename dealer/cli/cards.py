"""`dealer deal`, `grant`, `take`, `points` and `hand`: the Minister's work on cards and points."""

from pathlib import Path

import click

from dealer.admin import scoresheet
from dealer.admin.sheets.source import Source
from dealer.cli.access import (
    acting,
    complete_player,
    open_store,
    player_argument,
    players_argument,
    reason_option,
)
from dealer.cli.sheets import encoding_option, sheet_option
from dealer.cli.terminal import ask, show, show_table, warn, yes_option
from dealer.commands.office.cards import MOST_DEALT
from dealer.language.command import Answer
from dealer.language.cursor import read_cards
from dealer.language.faces import rank_words, suit_words
from dealer.play.transaction import Transaction
from rules.errors import Refusal, suggestion
from rules.model.cards import listed
from rules.model.state import State
from rules.model.text import counted
from rules.office import dealing, debts, manual, roster

_FILE = click.Path(dir_okay=False, path_type=Path)
_all_option = click.option("--all", "everyone", is_flag=True, help="Every player.")


@click.command()
@players_argument
@_all_option
@click.option(
    "--count", type=click.IntRange(1, MOST_DEALT), default=1, help="Cards to each player."
)
@click.option("--back", "backs", multiple=True, help="Only from this pack. The default is any.")
@click.option("--suit", help="Only of this Suit. The report says that the deal was limited.")
@click.option("--rank", help="Only of this Rank, likewise.")
@click.option("--reason", default="", help="Why. It is published.")
@yes_option
def deal(
    names: tuple[str, ...],
    everyone: bool,
    count: int,
    backs: tuple[str, ...],
    suit: str | None,
    rank: str | None,
    reason: str,
    yes: bool,
) -> None:
    """Deal random cards, and mail each player eir hand. A deal cannot be undone.

    \b
    Examples:
      dealer deal --all --count 5 --back Red --back Blue
      dealer deal Rob --suit hearts --reason "Proposal 1204"
    """
    store = open_store()
    state = store.state()
    players = _chosen(state, names, everyone)
    packs = {back.casefold(): back for back in state.ruleset.packs}
    action = dealing.Deal(
        tuple(each for each in players if not everyone or each != state.dealer),
        count,
        tuple(_one_of(back, "Back", packs) for back in backs),
        suit and _one_of(suit, "Suit", suit_words(state.ruleset)),
        rank and _one_of(rank, "Rank", rank_words(state.ruleset)),
        reason,
    )
    ask(f"Deal {counted(count, 'card')} each? It cannot be undone.", yes, routine=True)
    with acting(store) as transaction:
        before = transaction.state
        transaction.act(action)
    if debts.is_owing(transaction.state):
        return
    for player in action.players:
        got = len(transaction.state.hand(player)) - len(before.hand(player))
        why = _why_short(transaction.state, player) if got < count else ""
        show(f"{before.name(player)} was dealt {counted(got, 'card')}.{why}")


def _why_short(state: State, player: int) -> str:
    if not state.players[player].active:
        return " E is inactive."
    return " No more are left that match." if state.room(player) else " Eir hand is full."


@click.command()
@player_argument
@click.argument("cards", nargs=-1, required=True, metavar="CARD...")
@reason_option
def grant(name: str, cards: tuple[str, ...], reason: str) -> None:
    """Give a player cards that nobody holds. The report shows their Backs and the reason.

    \b
    Example:
      dealer grant Rob "Red AS" --reason "Proposal 1187"
    """
    entry = _move(manual.Grant, name, cards, reason)
    show(f"Granted, in entry {entry}.")


@click.command()
@player_argument
@click.argument("cards", nargs=-1, metavar="[CARD]...")
@click.option("--random", "count", type=click.IntRange(1, MOST_DEALT), help="So many, at random.")
@reason_option
def take(name: str, cards: tuple[str, ...], count: int | None, reason: str) -> None:
    """Return a player's cards to the pool. The report shows how many, and the reason.

    \b
    Example:
      dealer take Rob "Red AS" "Blue 7H" --reason "Judgement 88"
      dealer take Bob --random 1 --reason "Proposal 1210 failed"
    """
    if bool(cards) == bool(count):
        raise click.UsageError("Name the cards, or give --random.")
    if not count:
        entry = _move(manual.Take, name, cards, reason)
        show(f"Taken, in entry {entry}.")
        return
    with acting(open_store()) as transaction:
        transaction.act(manual.TakeAtRandom(roster.find(transaction.state, name), count, reason))
    verb = "Ordered" if debts.is_owing(transaction.state) else "Taken"
    show(f"{verb}, in entry {transaction.state.entry}.")


def _move(kind: type[manual.NamedCards], name: str, cards: tuple[str, ...], reason: str) -> int:
    with acting(open_store()) as transaction:
        state = transaction.state
        player = roster.find(state, name)
        transaction.act(kind(player, read_cards(", ".join(cards), state), reason))
    if 0 < state.ruleset.hand_limit < len(transaction.state.hand(player)):
        warn(f"{state.name(player)} holds more than the hand limit of {state.ruleset.hand_limit}.")
    return transaction.state.entry


@click.command()
@click.argument("name", metavar="[PLAYER]", required=False, shell_complete=complete_player)
@click.option("--add", type=int, help="Points to add; negative to subtract.")
@click.option("--set", "balance", type=int, help="The new balance.")
@click.option("--changes", type=_FILE, help="A spreadsheet: name, change, and any reason.")
@click.option("--totals", type=_FILE, help="A spreadsheet of the scorekeeper's: name and total.")
@sheet_option
@encoding_option
@reason_option
@yes_option
def points(
    name: str | None,
    add: int | None,
    balance: int | None,
    changes: Path | None,
    totals: Path | None,
    sheet: str | None,
    encoding: str | None,
    reason: str,
    yes: bool,
) -> None:
    """Enter a change of points that the wider nomic made, or a whole file: all of it or nothing.

    \b
    Examples:
      dealer points Rob --add 5 --reason "Proposal 1190 passed"
      dealer points Bob --set 0 --reason "New era"
      dealer points --totals scores.csv --reason "The scorekeeper's report"
    """
    if len([given for given in (add, balance, changes, totals) if given is not None]) != 1:
        raise click.UsageError("Give one of --add and --set, or of --changes and --totals.")
    file = changes or totals
    if bool(name) == bool(file):
        raise click.UsageError("Name a player with --add or --set, and none with a file.")
    if file:
        _enter_file(Source(file, encoding, sheet), bool(totals), reason, yes)
        return
    with acting(open_store()) as transaction:
        player = roster.find(transaction.state, name or "")
        change = (add or 0) if balance is None else balance - transaction.state.points[player]
        transaction.act(manual.Adjust(player, change, reason))
    state = transaction.state
    show(f"{state.name(player)} has {counted(state.points[player], 'point')}.")


def _enter_file(source: Source, of_totals: bool, reason: str, yes: bool) -> None:
    store = open_store()
    scores, notes = scoresheet.read(source, store.state(), of_totals=of_totals)
    with store.rehearsal() as rehearsal:
        rows = _enter(rehearsal, scores, of_totals, reason)
    for note in notes:
        warn(note)
    if not rows:
        show(f"The points are already as {source.path} has them. Nothing has changed.")
        return
    show_table(("Player", "Change", "Total"), rows)
    ask(f"Enter {counted(len(rows), 'change')}?", yes, routine=True)
    with acting(store) as transaction:
        rows = _enter(transaction, scores, of_totals, reason)
    show(f"Entered {counted(len(rows), 'change')}.")


def _enter(
    transaction: Transaction, scores: list[scoresheet.Score], of_totals: bool, reason: str
) -> list[tuple[str, int, int]]:
    """Make an entry of each change, so that each can be undone. Returns them, with the totals."""
    rows = []
    for score in scores:
        had = transaction.state.points[score.player]
        change = score.points - had if of_totals else score.points
        try:
            entry = transaction.act(manual.Adjust(score.player, change, score.reason or reason))
        except Refusal as fault:
            raise Refusal(f"Nothing was entered. Row {score.row}: {fault}") from None
        if entry:
            rows.append((transaction.state.name(score.player), change, had + change))
    return rows


@click.command()
@players_argument
@_all_option
@click.option("--send", is_flag=True, help="Mail each report to its player instead.")
def hand(names: tuple[str, ...], everyone: bool, send: bool) -> None:
    """Show private hand reports, or mail them.

    \b
    Examples:
      dealer hand Rob
      dealer hand --all --send
    """
    store = open_store()
    with acting(store) if send else store.rehearsal() as transaction:
        state = transaction.state
        players = _chosen(state, names, everyone)
        drafts = [transaction.letters.answer(state, p, Answer("general.hand")) for p in players]
    if send:
        show(f"Wrote to {listed(map(state.name, players))}.")
    else:
        show("\n\n".join(draft.content() for draft in drafts))


def _chosen(state: State, names: tuple[str, ...], everyone: bool) -> list[int]:
    if bool(names) == everyone:
        raise click.UsageError("Name the players, or give --all.")
    return list(dict.fromkeys(roster.find(state, name) for name in names)) or state.roster


def _one_of(typed: str, what: str, meanings: dict[str, str]) -> str:
    if meaning := meanings.get(typed.casefold()):
        return meaning
    hint = suggestion(typed, meanings) or f" There are: {listed(dict.fromkeys(meanings.values()))}."
    raise Refusal(f"There is no {what} called {typed!r}.{hint}")
