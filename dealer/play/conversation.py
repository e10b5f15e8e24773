"""Replies to what a message says: its commands, its yes or no, and what it may have meant."""

from collections.abc import Iterable
from contextlib import suppress

from dealer.language.command import Answer, Command, Order, Unreadable
from dealer.ledger import journal, memos
from dealer.ledger.outcomes import Outcome
from dealer.play import answers, confirm
from dealer.play.held import ask_again, follows_up
from dealer.play.runner import Runner
from dealer.reading.general import Confirm, Decline
from dealer.reading.parser import MOST_COMMANDS, Doubt, Parsed
from rules.engine import game, views
from rules.errors import Refusal

TOO_MANY = f"The message holds more than {MOST_COMMANDS} commands, or too much that looks like one."
_UNREAD = {Outcome.UNREADABLE, Outcome.SKIPPED}


def reply_to(runner: Runner, parsed: Parsed) -> None:
    """Run a message's sure commands, ask about the doubtful, and name those passed over."""
    transaction, reply = runner.transaction, runner.reply
    if parsed.too_many:
        past_limit(runner, TOO_MANY)
    runner.beside = parsed.moves
    runner.asked_about = confirm.asked_about(transaction, runner.replying)
    yes = [Confirm()] if _confirms_in_passing(runner, parsed) else []
    _run_all(runner, [*yes, *_without_stray_no(runner, parsed)])
    if doubt := None if runner.held.fork else parsed.doubt:
        _ask_about(runner, doubt)
    runner.ask_for_code(transaction.mail)
    for skipped in parsed.skipped:
        if not doubt or skipped.why != doubt.why:
            reply.say(Answer("general.skipped", skipped))
            runner.outcomes.append(Outcome.SKIPPED)
    is_answer = yes or any(isinstance(each, Confirm | Decline) for each in parsed.commands)
    if not is_answer and not runner.held and (code := runner.replying.live_code(transaction)):
        ask_again(reply, code, "I found no plain answer in your reply, so this still waits")
    elif {*runner.outcomes} <= _UNREAD and (notice := _notice_answered(runner)):
        reply.say(Answer("general.choose_again"))
        reply.say(notice)
    elif not runner.outcomes:
        reply.say(Answer("general.no_command"))


def past_limit(runner: Runner, limit: str) -> None:
    """Refuse the whole message, for being too large or too long."""
    runner.stop(Answer("general.past_limit", limit), Outcome.PAST_A_LIMIT)


def _run_all(runner: Runner, commands: Iterable[Command]) -> None:
    for command in commands:
        if not isinstance(command, Confirm | Decline):
            runner.run(command)
        elif move := confirm.as_move(runner.transaction, command, runner.replying):
            runner.run(move)
        else:
            answers.take(runner, command)


def _ask_about(runner: Runner, doubt: Doubt) -> None:
    """Hold what the player may have meant. What is held already is sure, and may go alone."""
    held = runner.held
    if doubt.readings[1:] or held:
        branches = [[_spelled_out(runner, it) for it in some] for some in doubt.readings]
        held.offer([*branches, []] if held else branches, doubt.why)
        runner.outcomes.append(Outcome.AWAITS_A_CHOICE)
    else:
        held.doubt = doubt.why
        _run_all(runner, doubt.readings[0])
    if doubt.has_condition:
        held.remarks.insert(0, Answer("general.condition_waived"))
    if held and memos.is_first_advice(runner.transaction.session, runner.player, "the mark"):
        held.remarks.append(Answer("general.use_mark"))


def _notice_answered(runner: Runner) -> Answer | None:
    """The call to move that the message replies to, such as an invitation, if it still stands."""
    transaction, occasion = runner.transaction, runner.replying.occasion
    if occasion in game.occasions(transaction.state):
        for entry in journal.concerning(transaction.session, runner.player):
            for event in views.told(entry).get(runner.player, ()):
                if event.occasion() == occasion:
                    return Answer(event.label, event, occasion)
    return None


def _confirms_in_passing(runner: Runner, parsed: Parsed) -> bool:
    """Whether a yes beside a move is an answer: the move follows up what was asked about.

    If a move may be a correction of what was asked about, the yes may be only a word.
    """
    if not parsed.says_yes or not runner.asked_about:
        return False
    moves = [_spelled_out(runner, each) for each in parsed.moves]
    may_correct = {*map(type, moves)} & {*map(type, runner.asked_about)}
    return not may_correct and any(follows_up(it, runner.asked_about) for it in moves)


def _without_stray_no(runner: Runner, parsed: Parsed) -> list[Command]:
    """The commands to run. Beside a move, a "no" that answers nothing is only a word."""
    transaction, replying = runner.transaction, runner.replying
    has_move = any(isinstance(each, Order | Unreadable) for each in parsed.moves)
    if not has_move or replying.live_code(transaction):
        return parsed.commands
    return [
        each
        for each in parsed.commands
        if not isinstance(each, Decline) or confirm.as_move(transaction, each, replying)
    ]


def _spelled_out(runner: Runner, command: Command) -> Command:
    """The command with what the player left out filled in, if that can be done."""
    with suppress(Refusal):
        return command.in_full(runner.context()) if isinstance(command, Order) else command
    return command
