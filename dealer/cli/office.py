"""`dealer minister` and `dealer nweek`: the term of office, claims of error, and the schedule."""

import click

from dealer.cli.access import acting, complete_player, open_store, player_argument, reason_option
from dealer.cli.terminal import ask, show, warn, yes_option
from dealer.commands.minister import next_advance
from dealer.ledger import holds
from dealer.letters.render import utc
from dealer.play.office import players
from dealer.service import once, schedule
from rules.office import roster, term
from rules.office.claims import AnswerClaim
from rules.office.debts import is_owing
from rules.office.deputy import Name
from rules.office.nweek import SetClock

_VACANCY = "Every card goes back to the pool, and open Trades lapse."


@click.group()
def minister() -> None:
    """The office of Dealer.

    \b
    Example:
      dealer minister appoint Orc
    """


@minister.command()
@player_argument
@click.option("--salt-from", metavar="SOURCE", help="A public random value that is yet to come.")
@click.option("--address", help="Eir address, if e is not a player yet. It admits em.")
@yes_option
def appoint(name: str, salt_from: str | None, address: str | None, yes: bool) -> None:
    """Begin a term, with a new secret, and publish the commitment to it.

    With --salt-from, deals wait for `minister salt`. That proves that the Dealer did not try
    secrets until one suited. Under a beacon, the daemon fetches a salt from "beacon".

    \b
    Examples:
      dealer minister appoint Orc --address orc@example.org
      dealer minister appoint Orc --salt-from "drand round 5000000"
    """
    store = open_store()
    state = store.state()
    number = None if address else roster.find(state, name)
    if number and state.dealer == number:
        show(f"{state.name(number)} is the Dealer already. Nothing has changed.")
        return
    if state.dealer:
        ask(f"End {state.name(state.dealer)}'s term? {_VACANCY}", yes)
    elif number and state.hand(number):
        ask(f"A Dealer holds no cards. Return {state.name(number)}'s to the pool?", yes)
    with acting(store) as transaction:
        number = number or players.admit(transaction, name, [address or ""])
        players.appoint(transaction, number, salt_from)
    show(f"{transaction.state.name(number)} is the Dealer.")
    show(f"Commitment: {transaction.state.in_office().commitment}")
    if salt_from and not is_owing(transaction.state):
        show("Deals wait until you run `dealer minister salt VALUE`.")


@minister.command()
@click.argument("value")
@yes_option
def salt(value: str, yes: bool) -> None:
    """Enter the salt, once, in lowercase hex, and make the deals that waited for it.

    \b
    Example:
      dealer minister salt 9f86d081884c7d65
    """
    store = open_store()
    ask(f"A salt is entered once. Is {value} right?", yes, routine=True)
    with acting(store) as transaction:
        transaction.act(term.Salt(value))
    show("The salt is entered, and dealing can begin.")


@minister.command()
@yes_option
def vacate(yes: bool) -> None:
    """End the term. Every card goes back to the pool; points stay.

    \b
    Example:
      dealer minister vacate
    """
    store = open_store()
    if store.state().term:
        ask(f"Vacate the office? {_VACANCY}", yes)
    with acting(store) as transaction:
        transaction.act(term.Vacate())
    show("The office is vacant. `dealer disclose FILE` lets players check the term's deals.")


@minister.command()
@click.argument("name", metavar="[PLAYER]", required=False, shell_complete=complete_player)
@click.option("--none", "nobody", is_flag=True, help="Have no deputy from now on.")
def deputy(name: str | None, nobody: bool) -> None:
    """Let a player report, advance, enter points and admit players, by mail. E sees no card.

    The forum is told of it, and of all that e does. It lasts until the term ends.

    \b
    Examples:
      dealer minister deputy Bob
      dealer minister deputy --none
    """
    if bool(name) == nobody:
        raise click.UsageError("Name a player, or give --none.")
    with acting(open_store()) as transaction:
        player = roster.find(transaction.state, name) if name else None
        transaction.act(Name(player))
    show(f"{transaction.state.name(player) if player else 'Nobody'} is the deputy.")


@minister.command()
@click.argument("claim", type=int)
@click.option("--reason", default="", help="Anything to add. It is published.")
def accept(claim: int, reason: str) -> None:
    """Accept a claim of error, and tell the forum. Put the error right with `dealer undo`.

    \b
    Example:
      dealer minister accept 412
    """
    with acting(open_store()) as transaction:
        transaction.act(AnswerClaim(claim, accepted=True, reason=reason))
    show(f"Claim {claim} is accepted.")


@minister.command()
@click.argument("claim", type=int)
@reason_option
def deny(claim: int, reason: str) -> None:
    """Deny a claim of error, and tell the forum.

    \b
    Example:
      dealer minister deny 412 --reason "The fee was due"
    """
    with acting(open_store()) as transaction:
        transaction.act(AnswerClaim(claim, accepted=False, reason=reason))
    show(f"Claim {claim} is denied.")


@click.group()
def nweek() -> None:
    """The nweek, and the schedule that advances it.

    \b
    Example:
      dealer nweek next --except Bob
    """


@nweek.command("next")
@click.option(
    "--except", "left_out", multiple=True, shell_complete=complete_player, help="Deal em nothing."
)
@yes_option
def next_(left_out: tuple[str, ...], yes: bool) -> None:
    """Act on waiting mail, publish the report, begin the next nweek, deal, and mail hands.

    It stands for the next scheduled advance.

    \b
    Example:
      dealer nweek next --except Bob --except Carol
    """
    store = open_store()
    state = store.state()
    numbers = [roster.find(state, name) for name in left_out]
    ask(f"End nweek {state.nweek}?", yes, routine=True)
    once.catch_up(store)
    with acting(store) as transaction:
        schedule.next_nweek(transaction, "minister", numbers)
    state = transaction.state
    show(f"The report is out, and nweek {state.nweek} has begun.")
    if not state.term:
        warn("Nothing was dealt, since there is no Dealer.")
    elif state.term.salt is None and not is_owing(state):
        warn("The deal waits for the salt: `dealer minister salt VALUE`.")


@nweek.command()
def pause() -> None:
    """Stop the schedule from advancing the nweek.

    \b
    Example:
      dealer nweek pause
    """
    with acting(open_store()) as transaction:
        transaction.act(SetClock(paused=True))
    show("The schedule is paused.")


@nweek.command()
def resume() -> None:
    """Let the schedule run again. Dates that passed in the pause are not made up for.

    After a leap of the clock, it says instead that the time is right, so that deadlines pass again.

    \b
    Example:
      dealer nweek resume
    """
    with acting(open_store()) as transaction:
        if holds.leapt_from(transaction.session, transaction.now):
            holds.trust_clock(transaction.session, transaction.now)
        else:
            transaction.act(SetClock(paused=False))
    due = next_advance(transaction.config, transaction.state)
    show(f"The next nweek begins at {utc(due)}." if due else "The config has no [schedule] yet.")
