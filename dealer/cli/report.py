"""dealer report."""

import click

from dealer.cli.access import acting, open_store
from dealer.cli.terminal import ask, json_option, show, show_json, yes_option
from dealer.letters import public
from rules.office.report import Publish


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
    store = open_store()
    if send:
        ask("Publish the report?", yes, routine=True)
    with acting(store) if send else store.rehearsal() as transaction:
        transaction.act(Publish())
    view, seal = transaction.report, transaction.head.seal if send else None
    assert view
    if not as_json:
        show(public.report(store.config, view, seal).content())
        return
    name = view.game.name
    totalled = [] if view.game.ruleset.points.changes_only else view.game.roster
    show_json(
        {
            "nweek": view.tally.nweek,
            "received": {name(player): backs for player, backs in view.tally.received.items()},
            "points": {name(player): view.game.points[player] for player in totalled},
            "changes": {name(player): change for player, change in view.changes().items()},
            "entry": seal and view.game.entry,
            "seal": seal and seal.hex(),
        }
    )
