"""The `dealer` command. A command's module is loaded only when it is run, to keep --help quick."""

import atexit
import gc
import io
import signal
import sys
import threading
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from dealer.errors import TryLater
from rules.errors import Refusal, suggestion

# Each command is `module.function`, with its line in --help.
COMMANDS = {
    "Setting up": {
        "demo": ("made_up_games.demo", "Watch a short game played by mail."),
        "play": ("made_up_games.play", "Try a throwaway game against robots."),
        "init": ("setting_up.init", "Make the ledger and a config file."),
        "check": ("setting_up.check", "Try the config and the mail servers."),
        "import": ("handover.import_", "Take over a game from a spreadsheet or a handover."),
        "player": ("roster.player", "Add, list, edit and remove players."),
        "minister": ("office.minister", "Appoint the Dealer or a deputy; answer claims."),
        "completion": ("terminal.completion", "Print the script for shell completion."),
    },
    "Running the game": {
        "serve": ("serve.serve", "Read mail, act on it and answer."),
        "nweek": ("office.nweek", "Begin the next nweek, or pause the schedule."),
        "report": ("publishing.report", "Preview or publish the report."),
        "deal": ("cards.deal", "Deal random cards."),
        "grant": ("cards.grant", "Give a player named cards."),
        "take": ("cards.take", "Take named cards from a player."),
        "points": ("cards.points", "Enter an outside change of points."),
        "hand": ("cards.hand", "Show or mail private hand reports."),
        "say": ("cards.say", "Enter commands for a player."),
        "rules": ("ruleset.rules", "Show or amend the ruleset."),
        "site": ("publishing.site", "Write the public record as web pages."),
    },
    "Mail": {
        "status": ("status.status", "See whether all is well."),
        "mail": ("mail.mail", "List, show and retry messages and letters."),
        "ingest": ("mail.ingest", "Act on mail from files or a pipe."),
        "explain": ("explain.explain", "Show how a message would be read."),
    },
    "Checking and keeping": {
        "state": ("log.state", "Show every hand and table."),
        "log": ("log.log", "Show the journal, entry by entry."),
        "audit": ("audit.audit", "Check the whole ledger."),
        "disclose": ("audit.disclose", "Write a file that players can check."),
        "verify": ("audit.verify", "Check such a file against your own mail."),
        "undo": ("recovery.undo", "Reverse entries, amendments included."),
        "backup": ("recovery.backup", "Copy the ledger, even while it is in use."),
        "restore": ("recovery.restore", "Go back to a backup."),
        "vouch": ("recovery.vouch", "After a restore, let deals and letters go on."),
        "handover": ("handover.handover", "End the term, and pack up for the next Dealer."),
    },
}
_BY_NAME = {name: row for group in COMMANDS.values() for name, row in group.items()}


class _Later(click.ClickException):
    exit_code = TryLater.EXIT_STATUS


class _Dealer(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_BY_NAME)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _BY_NAME:
            if not ctx.resilient_parsing:
                ctx.fail(f"No such command {cmd_name!r}.{suggestion(cmd_name, _BY_NAME)}")
            return None
        module, function = _BY_NAME[cmd_name][0].split(".")
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), function)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, group in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:10}", line) for name, (_, line) in group.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None
        except TryLater as error:
            raise _Later(str(error)) from None
        except OSError as error:
            if not error.filename:
                raise
            raise click.ClickException(f"Cannot use {error.filename}: {error.strerror}.") from None


@click.group(cls=_Dealer, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--config",
    type=click.Path(path_type=Path),
    envvar="DEALER_CONFIG",
    default="config.toml",
    metavar="FILE",
    help="The config file: $DEALER_CONFIG, or else ./config.toml.",
)
@click.version_option(package_name="nomic-dealer")
def main(config: Path) -> None:
    """The Ministry of Cards: Pooker and Attack Poker for a nomic, played by mail.

    New here? Try `dealer play` or `dealer demo`, then `dealer init`. Every --help has examples.
    """
    # Nearly all that a command allocates is imported code, which is never garbage.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name may be more than the locale can show.
        sys.stdout.reconfigure(errors="backslashreplace")
    # By default, SIGTERM would leave a half-written backup or other file lying hidden.
    if threading.current_thread() is threading.main_thread():
        usual = signal.signal(signal.SIGTERM, lambda *_: sys.exit(_Later.exit_code))
        click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGTERM, usual))
