"""`dealer deal`, `grant`, `take`, `points`, `hand` and `say`: the Minister's part in play."""

import sys
from pathlib import Path

import click

from dealer.admin import scoresheet
from dealer.admin.sheets.source import Source
from dealer.cli.access import Player, acting, carry_out, open_store, perform, reason_option
from dealer.cli.terminal import ask, example, sheet_options, show, show_table, warn, yes_option
from dealer.duties.cards import MOST_DEALT, Deal, EnterPoints, Grant, SendHands, Take
from dealer.duties.entering import Entered, Say
from dealer.language.command import Answer
from dealer.language.cursor import read_cards
from dealer.language.faces import rank_words, suit_words
from dealer.play.transaction import Transaction
from dealer.reading.parser import moves_to_enter
from rules.errors import Refusal, suggestion
from rules.model.cards import Card, listed
from rules.model.text import counted

_FILE = click.Path(dir_okay=False, path_type=Path)
_all_option = click.option("--all", "everyone", is_flag=True, help="Every player.")


@click.command()
@click.argument("players", nargs=-1, type=Player(), metavar="[PLAYER]...")
@_all_option
@click.option(
    "--count", type=click.IntRange(1, MOST_DEALT), default=1, help="Cards to each player."
)
@click.option("--back", "backs", multiple=True, help="Only from this pack. The default is any.")
@click.option("--suit", help="Only of this Suit. The report says that the deal was limited.")
@click.option("--rank", help="Only of this Rank, likewise.")
@click.option("--reason", default="", help="Why. It is published.")
@yes_option
@example("dealer deal --all --count 5 --back Red --back Blue")
@example('dealer deal Rob --suit hearts --reason "Proposal 1204"')
def deal(
    players: tuple[int, ...],
    everyone: bool,
    count: int,
    backs: tuple[str, ...],
    suit: str | None,
    rank: str | None,
    reason: str,
    yes: bool,
) -> None:
    """Deal random cards, and mail each player eir hand. A deal cannot be undone."""
    players, rules = _chosen(players, everyone), open_store().state().ruleset
    packs = {back.casefold(): back for back in rules.packs}
    backs = tuple(_one_of(back, "Back", packs) for back in backs)
    suit = suit and _one_of(suit, "Suit", suit_words(rules))
    rank = rank and _one_of(rank, "Rank", rank_words(rules))
    perform(Deal(players, count, backs, suit, rank, reason), yes=yes)


@click.command()
@click.argument("player", type=Player())
@click.argument("cards", nargs=-1, required=True, metavar="CARD...")
@reason_option
@example('dealer grant Rob "Red AS" --reason "Proposal 1187"')
def grant(player: int, cards: tuple[str, ...], reason: str) -> None:
    """Give a player cards that nobody holds. The report shows their Backs and the reason."""
    perform(Grant(player, _cards(cards), reason))


@click.command()
@click.argument("player", type=Player())
@click.argument("cards", nargs=-1, metavar="[CARD]...")
@click.option("--random", "count", type=click.IntRange(1, MOST_DEALT), help="So many, at random.")
@reason_option
@yes_option
@example('dealer take Rob "Red AS" "Blue 7H" --reason "Judgement 88"')
@example('dealer take Bob --random 1 --reason "Proposal 1210 failed"')
def take(player: int, cards: tuple[str, ...], count: int | None, reason: str, yes: bool) -> None:
    """Return a player's cards to the pool. The report shows how many, and the reason."""
    if bool(cards) == bool(count):
        raise click.UsageError("Name the cards, or give --random.")
    perform(Take(player, _cards(cards) if cards else (), reason, count or 0), yes=yes)


@click.command()
@click.argument("player", required=False, type=Player())
@click.option("--add", type=int, help="Points to add; negative to subtract.")
@click.option("--set", "balance", type=int, help="The new balance.")
@click.option("--changes", type=_FILE, help="A spreadsheet: name, change, and any reason.")
@click.option("--totals", type=_FILE, help="A spreadsheet of the scorekeeper's: name and total.")
@sheet_options
@reason_option
@yes_option
@example('dealer points Rob --add 5 --reason "Proposal 1190 passed"')
@example('dealer points Bob --set 0 --reason "New era"')
@example('dealer points --totals scores.csv --reason "The scorekeeper\'s report"')
def points(
    player: int | None,
    add: int | None,
    balance: int | None,
    changes: Path | None,
    totals: Path | None,
    reason: str,
    yes: bool,
    **layout: str | None,
) -> None:
    """Enter a change of points that the wider nomic made, or a whole file: all of it or nothing."""
    if len([given for given in (add, balance, changes, totals) if given is not None]) != 1:
        raise click.UsageError("Give one of --add and --set, or of --changes and --totals.")
    file = changes or totals
    if file and not player:
        _enter_file(Source(file, **layout), bool(totals), reason, yes)
    elif player and not file:
        perform(_entering(player, add or balance or 0, balance is not None, reason))
    else:
        raise click.UsageError("Name a player with --add or --set, and none with a file.")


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
@click.argument("players", nargs=-1, type=Player(), metavar="[PLAYER]...")
@_all_option
@click.option("--send", is_flag=True, help="Mail each report to its player instead.")
@example("dealer hand Rob")
@example("dealer hand --all --send")
def hand(players: tuple[int, ...], everyone: bool, send: bool) -> None:
    """Show private hand reports, or mail them."""
    store = open_store()
    players = _chosen(players, everyone)
    if send:
        perform(SendHands(players))
        return
    with store.rehearsal() as transaction:
        state, report = transaction.state, Answer("general.named_hand")
        drafts = [transaction.letters.answer(state, it, report) for it in players or state.roster]
    show("\n\n".join(draft.content() for draft in drafts))


def _chosen(players: tuple[int, ...], everyone: bool) -> tuple[int, ...]:
    """The players who are named. None stands for them all."""
    if bool(players) == everyone:
        raise click.UsageError("Name the players, or give --all.")
    return tuple(dict.fromkeys(players))


def _cards(typed: tuple[str, ...]) -> tuple[Card, ...]:
    return read_cards(", ".join(typed), open_store().state())


def _one_of(typed: str, what: str, meanings: dict[str, str]) -> str:
    if meaning := meanings.get(typed.casefold()):
        return meaning
    hint = suggestion(typed, meanings) or f" There are: {listed(dict.fromkeys(meanings.values()))}."
    raise Refusal(f"There is no {what} called {typed!r}.{hint}")


@click.command()
@click.argument("player", type=Player())
@click.argument("text")
@click.option("--public", is_flag=True, help="E said it on the forum.")
@click.option("--reason", default="", help="Why you are entering it. It is published.")
@yes_option
@example('dealer say Rob "reveal Red AS, Blue AS" --reason "E sent it to my own address"')
@example('dealer say Bob "trade with Rob" --public')
def say(player: int, text: str, public: bool, reason: str, yes: bool) -> None:
    """Enter commands for a player, and print the reply.

    If they change the game, the player gets the reply too, and the report says that you did this.
    """
    duty = Say(player, moves_to_enter(text, open_store().state(), player), public, reason)
    _, [answer] = perform(duty, yes=yes, is_quiet=True)
    assert isinstance(answer.it, Entered)
    show(answer.it.reply)
    if answer.it.is_refused:
        sys.exit(1)
