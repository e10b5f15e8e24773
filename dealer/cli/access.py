"""How a command gets at the game, names its players, and runs a duty of the Minister's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
from click.shell_completion import CompletionItem

from dealer import config
from dealer.cli.terminal import ask, config_path, show, warn
from dealer.duties.duty import Asks, Duty
from dealer.errors import TryLater
from dealer.language.command import Answer, CommandContext
from dealer.ledger import journal
from dealer.letters import layout, pieces
from dealer.letters.render import Writer
from dealer.oversight import health
from dealer.play.store import GameWriter
from dealer.play.transaction import Transaction
from dealer.service import beacon, sending
from rules.errors import Refusal
from rules.office import roster

reason_option = click.option(
    "--reason", required=True, help="Why: cite the proposal. It is published."
)
_WIDE = 10_000  # columns, so that the terminal breaks the lines


def open_store() -> GameWriter:
    """The game. It is opened when it is first needed, and closed when the command ends."""
    root = click.get_current_context().find_root()
    if not root.obj:
        root.obj = GameWriter(config.load(config_path()))
        root.call_on_close(root.obj.ledger.close)
    store: GameWriter = root.obj
    return store


@contextmanager
def acting(store: GameWriter) -> Iterator[Transaction]:
    """Open a transaction, and send its letters after the commit."""
    with store.transaction() as transaction:
        owed = set(health.owed_draws(transaction.state))
        yield transaction
    for line in health.owed_draws(transaction.state):
        if line not in owed:
            show(line)
    beacon.publish_schedule(store)
    send(store)


def send(store: GameWriter) -> None:
    """Send what is queued. A mail server's fault is only a warning, since the work is done."""
    try:
        sending.send_unless_running(store)
    except TryLater as error:
        warn(f"{error}\nThe letters are queued. `dealer mail retry` or the daemon will send them.")


class Player(click.ParamType):  # type: ignore[type-arg]  # It is not generic in click 8.2.
    """A player's name, which becomes eir number."""

    name = "player"

    def __init__(self, *, or_departed: bool = False) -> None:
        self.or_departed = or_departed

    def convert(self, value: str, param: object, ctx: object) -> int:
        return roster.find(open_store().state(), value, or_departed=self.or_departed)

    def shell_complete(self, ctx: click.Context, param: object, typed: str) -> list[CompletionItem]:
        try:
            with ctx.scope():
                names = roster.names(open_store().state())
        except (OSError, Refusal, TryLater):
            return []
        return [CompletionItem(it) for it in names if it.casefold().startswith(typed.casefold())]


def perform(
    *duties: Duty,
    yes: bool = False,
    is_quiet: bool = False,
    first: Callable[[GameWriter], None] | None = None,
) -> tuple[Transaction, list[Answer]]:
    """Do some duties, all or none. `first` is what to do between the yes and the duties."""
    store = open_store()
    shown_at = store.state().entry
    if any(duty.asks or duty.may_draw for duty in duties):
        duties, asks = rehearse(*duties, is_quiet=is_quiet)
        ask("Go ahead?", yes or not asks, routine=asks < Asks.ALWAYS)
    if first:
        first(store)
    with acting(store) as transaction:
        for entry in journal.entries(transaction.session, shown_at + 1):
            if any(it.asks and it.outdated_by(event, 0) for it in duties for event in entry.events):
                raise Refusal("The game moved on just now. Nothing was done; run this again.")
        answers = [carry_out(transaction, duty) for duty in duties]
    for answer in [] if is_quiet else answers:
        show_answer(transaction, answer)
    return transaction, answers


def rehearse(*duties: Duty, is_quiet: bool = False) -> tuple[tuple[Duty, ...], Asks]:
    """Say what duties will do. Returns them as they were shown, and where they ask first."""
    shown, asks = [], Asks.NEVER
    with open_store().rehearsal() as transaction:
        for typed in duties:
            context = in_shell(transaction)
            shown.append(duty := typed.in_full(context))
            if not duty.instead(context) and duty.asking(context):
                asks = max(asks, duty.asking(context))
                for warning in [] if is_quiet else duty.warnings(context, is_next=True):
                    show_answer(transaction, warning)
            if len(shown) < len(duties):
                carry_out(transaction, duty)
    return tuple(shown), asks


def carry_out(transaction: Transaction, duty: Duty) -> Answer:
    """Do a duty in an open transaction, and return its answer."""
    context = in_shell(transaction)
    return duty.instead(context) or duty.carry_out(context)


def in_shell(transaction: Transaction) -> CommandContext:
    """What a duty is run with in the shell, where there may be no Minister yet."""
    return CommandContext(transaction, transaction.state.dealer or 0, "shell")


def show_answer(transaction: Transaction, answer: Answer) -> None:
    """Print what a letter to the Minister would say."""
    show(unwrapped(Writer(transaction.config, transaction.state).say(answer.label, answer.it)))


def unwrapped(said: str) -> str:
    """A template's output as plain text, in lines that the terminal may break."""
    return layout.text(pieces.parse(said), _WIDE)
