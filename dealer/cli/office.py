"""`dealer minister` and `dealer nweek`: the term of office, claims of error, and the schedule."""

import click

from dealer.cli.access import Player, open_store, perform, reason_option
from dealer.cli.terminal import example, yes_option
from dealer.duties import claims, nweeks, players, reports, term
from dealer.service import once
from rules.office import roster


@click.group()
@example("dealer minister appoint Orc")
def minister() -> None:
    """The office of Dealer."""


@minister.command()
@click.argument("name", metavar="PLAYER", shell_complete=Player().shell_complete)
@click.option("--salt-from", metavar="SOURCE", help="A public random value that is yet to come.")
@click.option("--address", help="Eir address, if e is not a player yet. It admits em.")
@yes_option
@example("dealer minister appoint Orc --address orc@example.org")
@example('dealer minister appoint Orc --salt-from "drand round 67000000"')
def appoint(name: str, salt_from: str | None, address: str | None, yes: bool) -> None:
    """Begin a term, with a new secret, and publish the commitment to it.

    With --salt-from, deals wait for `minister salt`. That proves that the Dealer did not try
    secrets until one suited. Under a beacon, the daemon fetches a salt from "beacon".
    """
    state = open_store().state()
    admission = [players.AddPlayer(name, (address,))] if address else []
    number = len(state.players) + 1 if address else roster.find(state, name)
    perform(*admission, term.Appoint(number, salt_from or ""), yes=yes)


@minister.command()
@click.argument("value")
@yes_option
@example("dealer minister salt 9f86d081884c7d65")
def salt(value: str, yes: bool) -> None:
    """Enter the salt, once, in lowercase hex, and make the deals that waited for it."""
    perform(term.EnterSalt(value), yes=yes)


@minister.command()
@yes_option
@example("dealer minister vacate")
def vacate(yes: bool) -> None:
    """End the term. Every card goes back to the pool; points stay."""
    perform(term.Resign(), yes=yes)


@minister.command()
@click.argument("player", required=False, type=Player())
@click.option("--none", "nobody", is_flag=True, help="Have no deputy from now on.")
@example("dealer minister deputy Bob")
@example("dealer minister deputy --none")
def deputy(player: int | None, nobody: bool) -> None:
    """Let a player report, advance, enter points and admit players, by mail. E sees no card.

    The forum is told of it, and of all that e does. It lasts until the term ends.
    """
    if bool(player) == nobody:
        raise click.UsageError("Name a player, or give --none.")
    perform(term.NameDeputy(player))


@minister.command()
@click.argument("text")
@example('dealer minister note "I am away until May"')
def note(text: str) -> None:
    """Put words of your own in the next report."""
    perform(reports.Note(text))


@minister.command()
@click.argument("claim", type=int)
@click.option("--reason", default="", help="Anything to add. It is published.")
@example("dealer minister accept 412")
def accept(claim: int, reason: str) -> None:
    """Accept a claim of error, and tell the forum. Put the error right with `dealer undo`."""
    perform(claims.AnswerClaim(claim, accepted=True, reason=reason))


@minister.command()
@click.argument("claim", type=int)
@reason_option
@example('dealer minister deny 412 --reason "The fee was due"')
def deny(claim: int, reason: str) -> None:
    """Deny a claim of error, and tell the forum."""
    perform(claims.AnswerClaim(claim, accepted=False, reason=reason))


@click.group()
@example("dealer nweek next --except Bob")
def nweek() -> None:
    """The nweek, and the schedule that advances it."""


@nweek.command("next")
@click.option("--except", "left_out", multiple=True, type=Player(), help="Deal em nothing.")
@yes_option
@example("dealer nweek next --except Bob --except Carol")
def next_(left_out: tuple[int, ...], yes: bool) -> None:
    """Act on waiting mail, publish the report, begin the next nweek, deal, and mail hands.

    It stands for the next scheduled advance.
    """
    perform(nweeks.NextNweek(left_out), yes=yes, first=once.catch_up)


@nweek.command("set")
@click.argument("number", type=click.IntRange(1, 999_999_999))
@yes_option
@example("dealer nweek set 33")
def set_nweek(number: int, yes: bool) -> None:
    """Move the nweek's number forward to the nomic's own. Nothing is reported or dealt."""
    perform(nweeks.SetNweek(number), yes=yes)


@nweek.command()
@example("dealer nweek pause")
def pause() -> None:
    """Stop the schedule from advancing the nweek."""
    perform(nweeks.Pause(paused=True))


@nweek.command()
@example("dealer nweek resume")
def resume() -> None:
    """Let the schedule run again. Dates that passed in the pause are not made up for.

    After a leap of the clock, it says instead that the time is right, so that deadlines pass again.
    """
    perform(nweeks.Pause(paused=False))
