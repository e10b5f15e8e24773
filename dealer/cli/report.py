"""dealer report."""

from functools import partial

import click

from dealer.cli.access import acting, open_desk
from dealer.cli.terminal import ask, json_option, show, show_json, yes_option
from dealer.ledger import journal
from dealer.letters import public
from dealer.transaction import Desk
from rules import game, views
from rules.report import Publish


@click.command()
@click.option("--send", is_flag=True, help="Publish it. The next report counts from this one.")
@json_option
@yes_option
def report(send: bool, as_json: bool, yes: bool) -> None:
    """Preview the public report, or publish it.

    \b
    Examples:
      dealer report
      dealer report --send
    """
    desk = open_desk()
    if send:
        ask("Publish the report?", yes, routine=True)
    view, seal = _publish(desk) if send else (_preview(desk), None)
    if not as_json:
        show(public.report(desk.config, view, seal).content())
        return
    name = view.game.name
    show_json(
        {
            "nweek": view.tally.nweek,
            "received": {name(player): backs for player, backs in view.tally.received.items()},
            "points": {name(player): view.game.points[player] for player in view.game.roster},
            "changes": {name(player): change for player, change in view.changes().items()},
            "entry": seal and view.game.entry,
            "seal": seal and seal.hex(),
        }
    )


def _publish(desk: Desk) -> tuple[views.Report, bytes]:
    with acting(desk) as transaction:
        first = transaction.state.clock.report + 1
        transaction.act(Publish())
        since_last = list(journal.entries(transaction.session, first))
    return views.report(transaction.state, since_last), transaction.head.seal


def _preview(desk: Desk) -> views.Report:
    with desk.ledger.reading() as session:
        state, past = desk.head(session).state, partial(journal.entries, session)
        secret = partial(journal.secret, session)
        entry, after = game.decide(
            state, Publish(), at=desk.clock(), actor="minister", past=past, secret=secret
        )
        return views.report(after, [*past(state.clock.report + 1), entry])
