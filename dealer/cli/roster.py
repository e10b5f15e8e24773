"""`dealer player`: adds, lists, edits and removes players."""

import click

from dealer.cli.access import Player, open_store, perform
from dealer.cli.terminal import example, json_option, show_json, show_table, yes_option
from dealer.duties import players
from dealer.duties.duty import Duty
from dealer.ledger import addresses


@click.group()
@example('dealer player add "Orc in a Spacesuit" orc@example.org --nickname Orc')
@example("dealer player edit Rob --inactive")
def player() -> None:
    """The roster."""


@player.command()
@click.argument("name")
@click.argument("typed", nargs=-1, required=True, metavar="ADDRESS...")
@click.option("--points", type=int, default=0, help="Eir opening balance.")
@click.option("--nickname", "nicknames", multiple=True, help="Another name that mail may use.")
@example("dealer player add Rob rob@example.org rob@phone.example --points 12")
def add(name: str, typed: tuple[str, ...], points: int, nicknames: tuple[str, ...]) -> None:
    """Add a player, and send em a welcome, with what the rules give a newcomer.

    E may write from any of the addresses. Secrets go only to the first.
    """
    perform(players.AddPlayer(name, typed, points, nicknames))


@player.command("list")
@json_option
@example("dealer player list --json")
def list_(as_json: bool) -> None:
    """List the players."""
    with open_store().looking() as (session, state):
        known = {number: addresses.of(session, number) for number in state.roster}
    records, rows = [], []
    for number, theirs in known.items():
        each, points = state.players[number], state.points[number]
        standing = "" if each.active else "inactive"
        if number == state.dealer:
            standing = "Dealer"
        written, nicknames = " ".join(theirs), ", ".join(each.nicknames)
        rows.append((number, each.name, points, written, nicknames, standing))
        records.append(
            {"number": number, "name": each.name, "points": points, "addresses": theirs}
            | {"nicknames": each.nicknames, "active": each.active}
        )
    if as_json:
        show_json(records)
    else:
        show_table(("No.", "Name", "Points", "Addresses", "Nicknames", ""), rows)


@player.command()
@click.argument("player", type=Player())
@click.option("--name", "new_name", help="A new name.")
@click.option("--address", "typed", multiple=True, help="Eir addresses from now on, in order.")
@click.option("--add-address", "more", multiple=True, help="One more that e may write from.")
@click.option("--nickname", "nicknames", multiple=True, help='Eir nicknames from now on; "": none.')
@click.option("--active/--inactive", default=None, help="Deals pass over the inactive.")
@yes_option
@example("dealer player edit Rob --name Robert --nickname Rob --address new@example.org")
def edit(
    player: int,
    new_name: str | None,
    typed: tuple[str, ...],
    more: tuple[str, ...],
    nicknames: tuple[str, ...],
    active: bool | None,
    yes: bool,
) -> None:
    """Change a player's name, addresses, nicknames or activity."""
    duties: list[Duty] = []
    if new_name or nicknames or active is not None:
        kept = tuple(filter(None, nicknames)) if nicknames else None
        duties.append(players.EditPlayer(player, new_name or None, kept, active=active))
    if typed or more:
        with open_store().ledger.read_only() as session:
            wanted = (*(typed or addresses.of(session, player)), *more)
        duties.append(players.Readdress(player, wanted))
    if not duties:
        raise click.UsageError("Say what to change.")
    perform(*duties, yes=yes)


@player.command()
@click.argument("player", type=Player())
@click.option("--reason", default="", help="Why. The next report has it as a note.")
@yes_option
@example("dealer player remove Rob")
def remove(player: int, reason: str, yes: bool) -> None:
    """Take a player out of the game. Eir cards go back to the pool; eir history stays."""
    perform(players.RemovePlayer(player, reason), yes=yes)
