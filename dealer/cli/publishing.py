"""`dealer report` and `site`: publishing the public record."""

import sys
from pathlib import Path

import click

from dealer.cli.access import in_shell, open_store, perform
from dealer.cli.terminal import example, json_option, show, show_json, working, yes_option
from dealer.duties.reports import Correct, Report
from dealer.letters import public
from dealer.site.publishing import publish
from rules.engine import views


@click.command()
@click.option("--send", is_flag=True, help="Publish it. The next report counts from this one.")
@click.option("--note", help="Words of your own for it to carry.")
@click.option(
    "--correction", metavar="REASON", help="Issue the last report again, as a correction."
)
@json_option
@yes_option
@example("dealer report")
@example('dealer report --send --note "I am away next nweek"')
@example('dealer report --send --correction "Entry 412 was void"')
def report(send: bool, note: str | None, correction: str | None, as_json: bool, yes: bool) -> None:
    """Preview the public report, or publish it."""
    if note is not None and correction is not None:
        raise click.UsageError("Give only one of --note and --correction.")
    store, duty = open_store(), Report(note) if correction is None else Correct(correction)
    if send:
        transaction, _ = perform(duty, yes=yes, is_quiet=as_json or not sys.stdin.isatty())
        view, seal = transaction.report, transaction.head.seal
    else:
        with store.read_only() as transaction:
            view, seal = transaction.preview_report(duty.actions(in_shell(transaction))), None
    assert view
    if as_json:
        show_json(_facts(view, seal))
    else:
        show(public.report(store.config, view, seal).content())


def _facts(view: views.Report, seal: bytes | None) -> dict[str, object]:
    """The report as JSON. A preview has no seal, and so no entry."""
    name = view.game.name
    totalled = [] if view.game.ruleset.points.changes_only else view.game.roster
    return {
        "nweek": view.tally.nweek,
        "received": {name(player): backs for player, backs in view.tally.received.items()},
        "points": {name(player): view.game.points[player] for player in totalled},
        "changes": {name(player): change for player, change in view.changes().items()},
        "undone": list(view.undone()),
        "claims": [
            {"entry": entry, "player": name(claim.player), "text": claim.text}
            for entry, claim in view.claims().items()
        ],
        "awaited": [{"player": name(it.player), "commands": it.commands} for it in view.awaited],
        "entry": view.game.entry if seal else None,
        "seal": seal.hex() if seal else None,
    }


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@example("dealer site ~/public_html/cards")
def site(folder: Path) -> None:
    """Write the public record as web pages that need no script or network.

    They show how to play, the standings, reports, games, adverts, rules and seals, and no hidden
    card. Other files in DIR are left alone. Run it again to bring them up to date, or name the
    folder under [site] in the config, and the daemon will.
    """
    store = open_store()
    with working("Writing the pages"):
        count, record = publish(store, folder)
    show(f"Wrote {count} pages, up to entry {record.game.entry}.")
    show(f"Open {(folder / 'index.html').resolve().as_uri()}")
