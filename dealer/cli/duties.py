"""Runs one of the Minister's duties from the shell: asks if need be, and prints the answer."""

from collections.abc import Callable

from dealer.cli.access import acting
from dealer.cli.terminal import ask, show
from dealer.language.command import Answer, CommandContext
from dealer.ledger import journal
from dealer.letters import layout
from dealer.letters.render import Writer
from dealer.office.duty import Asks, Duty
from dealer.play.store import GameStore
from dealer.play.transaction import Transaction
from rules.errors import Refusal

_WIDE = 10_000  # columns, so that the terminal breaks the lines


def perform(
    store: GameStore,
    *duties: Duty,
    yes: bool = False,
    is_quiet: bool = False,
    first: Callable[[GameStore], None] | None = None,
) -> tuple[Transaction, list[Answer]]:
    """Do some duties, all or none. `first` is what to do between the yes and the duties."""
    shown_at = store.state().entry
    if any(duty.asks for duty in duties):
        duties, asks = rehearse(store, *duties, is_quiet=is_quiet)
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


def rehearse(
    store: GameStore, *duties: Duty, is_quiet: bool = False
) -> tuple[tuple[Duty, ...], Asks]:
    """Say what duties will do. Returns them as they were shown, and where they ask first."""
    shown, asks = [], Asks.NEVER
    with store.rehearsal() as transaction:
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
    passage = Writer(transaction.config, transaction.state).passage(answer.label, answer.it)
    show(layout.text(passage, _WIDE))
