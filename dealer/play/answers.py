"""A player's yes or no to a letter that asked for a code."""

from dataclasses import replace

from dealer.language.command import Answer, Channel, Order
from dealer.ledger import inbox, memos
from dealer.ledger.outcomes import Outcome
from dealer.ledger.schema import Code, InboxRow
from dealer.mail.parsing.message import read
from dealer.play import confirm, held
from dealer.play.reading import understand
from dealer.play.runner import Runner
from dealer.reading.general import Confirm, Decline
from rules.errors import Refusal

MOST_SIGNATURES = 12  # of one player, with eir footers and banners


def take(runner: Runner, answer: Confirm | Decline) -> None:
    """Act on a yes or a no."""
    runner.reply.echo(answer)
    if runner.refused:
        runner.stop(Answer("general.not_run"), Outcome.NOT_RUN)
        return
    try:
        outcome = _confirm(runner, answer) if isinstance(answer, Confirm) else _decline(runner)
        runner.outcomes.append(outcome)
    except Refusal as refusal:
        runner.stop(Answer("general.refused", refusal), Outcome.REFUSED)


def redeem(runner: Runner, code: Code, *, by_code: bool, choice: int = 1) -> None:
    """Run what a code stands for, as though its message had been proven and came now."""
    transaction = runner.transaction
    commands = confirm.redeem(transaction, code, choice)
    original = inbox.find(transaction.session, code.mail)
    channel = channel_of(original.kind, original.public) if original else "private"
    is_own = original and original.player == runner.player
    if channel == "bound" and not is_own:  # The list's copy will be run as its own writer's.
        channel = "private"
    confirmed = Runner(transaction, runner.player, channel, proven=True, by_code=by_code)
    confirmed.origin, confirmed.beside = code.mail, commands
    for command in commands:
        confirmed.run(command)
    held.lift_stays(transaction, code)
    confirmed.ask_for_code(code.mail or transaction.mail)
    if original:
        original.proven = True
        original.outcomes += (Outcome.LATER_CONFIRMED,)
    if original and is_own:
        confirmed.leave_statements_with(original)
        if by_code:
            _note_signature(runner, original)
        if not confirmed.refused:
            original.held_until = None
    runner.outcomes += confirmed.outcomes
    runner.refused = runner.refused or confirmed.refused


def channel_of(kind: str, public: bool) -> Channel:
    """The way by which a message of this kind came."""
    if public:
        return "public"
    return "bound" if kind == "forum" else "private"


def _confirm(runner: Runner, answer: Confirm) -> Outcome:
    code = confirm.chosen(runner.transaction, answer.code, runner.replying)
    runner.code_from = f"the answer to message {code.mail}"
    readings = confirm.readings(runner.transaction, code)
    choice = answer.choice or (1 if len(readings) == 1 else 0)
    if not 1 <= choice <= len(readings):
        held.ask_again(runner.reply, code, "your reply chose none of these")
        return Outcome.ASKED_AGAIN
    redeem(runner, code, by_code=True, choice=choice)
    return Outcome.CONFIRMED


def _note_signature(runner: Runner, mail: InboxRow) -> None:
    """Remember a signature above which its player has confirmed a move. It takes nothing back."""
    transaction, key = runner.transaction, memos.signatures_of(runner.player)
    session, message = transaction.session, read(mail.raw, transaction.config)
    if new := understand(message, session, transaction.state, transaction.config).parsed.signatures:
        memos.put(
            session, key, " ".join([*memos.get(session, key).split(), *new][-MOST_SIGNATURES:])
        )


def _decline(runner: Runner) -> Outcome:
    transaction = runner.transaction
    code = runner.replying.live_code(transaction)
    about = code.mail if code else runner.replying.about
    was_listed = about and inbox.unlist(transaction.session, about, runner.player)
    if not code:
        runner.reply.say(Answer("general.unlisted" if was_listed else "general.nothing_waits"))
        return Outcome.DECLINED if was_listed else Outcome.NOTHING_TO_DO
    code.void = "you said no"
    context = replace(runner.context(), origin=code.mail)
    for command in runner.asked_about:
        if isinstance(command, Order):
            command.declined(context)
    runner.code_from = f"the answer to message {code.mail}"
    runner.reply.say(Answer("general.declined"))
    held.lift_stays(transaction, code)
    return Outcome.DECLINED
