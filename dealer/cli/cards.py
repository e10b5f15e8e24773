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
from dealer.cli.duties import carry_out, perform
from dealer.cli.sheets import encoding_option, sheet_option
from dealer.cli.terminal import ask, show, warn, yes_option
from dealer.cli.widgets import show_table
from dealer.language.command import Answer
from dealer.language.cursor import read_cards
from dealer.language.faces import rank_words, suit_words
from dealer.office.cards import MOST_DEALT, Deal, Grant, SendHands, Take
from dealer.office.points import EnterPoints
from dealer.play.transaction import Transaction
from rules.errors import Refusal, suggestion
from rules.model.cards import listed
from rules.model.state import State
from rules.model.text import counted
from rules.office import roster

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
    packs = {back.casefold(): back for back in state.ruleset.packs}
    duty = Deal(
        _chosen(state, names, everyone),
        count,
        tuple(_one_of(back, "Back", packs) for back in backs),
        suit and _one_of(suit, "Suit", suit_words(state.ruleset)),
        rank and _one_of(rank, "Rank", rank_words(state.ruleset)),
        reason,
    )
    perform(store, duty, yes=yes)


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
    store = open_store()
    state = store.state()
    perform(store, Grant(roster.find(state, name), read_cards(", ".join(cards), state), reason))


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
    store = open_store()
    state = store.state()
    named = read_cards(", ".join(cards), state) if cards else ()
    perform(store, Take(roster.find(state, name), named, reason, count or 0))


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
    store = open_store()
    player = roster.find(store.state(), name or "")
    perform(store, _entering(player, add or balance or 0, balance is not None, reason))


def _entering(player: int, number: int, is_total: bool, reason: str) -> EnterPoints:
    change = ("=", number) if is_total else ("-" if number < 0 else "+", abs(number))
    return EnterPoints(((player, *change),), reason)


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
        duty = _entering(score.player, score.points, of_totals, score.reason or reason)
        try:
            carry_out(transaction, duty)
        except Refusal as fault:
            raise Refusal(f"Nothing was entered. Row {score.row}: {fault}") from None
        if (has := transaction.state.points[score.player]) != had:
            rows.append((transaction.state.name(score.player), has - had, has))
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
    players = _chosen(store.state(), names, everyone)
    if send:
        perform(store, SendHands(players))
        return
    with store.rehearsal() as transaction:
        state, hand_report = transaction.state, Answer("general.hand")
        drafts = [
            transaction.letters.answer(state, p, hand_report) for p in players or state.roster
        ]
    show("\n\n".join(draft.content() for draft in drafts))


def _chosen(state: State, names: tuple[str, ...], everyone: bool) -> tuple[int, ...]:
    """The players who are named. None stands for them all."""
    if bool(names) == everyone:
        raise click.UsageError("Name the players, or give --all.")
    return tuple(dict.fromkeys(roster.find(state, name) for name in names))


def _one_of(typed: str, what: str, meanings: dict[str, str]) -> str:
    if meaning := meanings.get(typed.casefold()):
        return meaning
    hint = suggestion(typed, meanings) or f" There are: {listed(dict.fromkeys(meanings.values()))}."
    raise Refusal(f"There is no {what} called {typed!r}.{hint}")
