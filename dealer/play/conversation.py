"""Replies to what a message says: its commands, its yes or no, and what it may have meant."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from dealer.commands.general import Confirm, Decline, YesOrNo
from dealer.language.command import Answer, Channel, Command, Order, Unreadable
from dealer.ledger import inbox, journal, memos
from dealer.ledger.schema import Code, InboxRow, Outcome
from dealer.play import codes
from dealer.play.reply import follows_up, lift_stays
from dealer.play.runner import Runner
from dealer.play.understanding import read_again
from dealer.reading.parser import MOST_COMMANDS, Doubt, Parsed
from rules.engine import game, views
from rules.errors import Refusal

TOO_MANY = f"The message holds more than {MOST_COMMANDS} commands, or too much that looks like one."
_UNREAD = {Outcome.UNREADABLE, Outcome.SKIPPED}
MOST_SIGNATURES = 12  # of one player, with eir footers and banners


def reply_to(runner: Runner, parsed: Parsed) -> None:
    """Run a message's sure commands, ask about the doubtful, and name those passed over."""
    transaction = runner.transaction
    if parsed.too_many:
        runner.stop(Answer("general.past_limit", TOO_MANY), Outcome.PAST_A_LIMIT)
    runner.beside = parsed.moves
    runner.asked_about = codes.asked_about(transaction, runner.replying)
    yes = [Confirm()] if _confirms_in_passing(runner, parsed) else []
    _run_all(runner, [*yes, *_without_stray_no(runner, parsed)])
    if doubt := None if runner.awaiting.branches else parsed.doubt:
        _ask_about(runner, doubt)
    runner.ask_for_code(transaction.mail)
    for skipped in parsed.skipped:
        if not doubt or skipped.why != doubt.why:
            runner.say(Answer("general.skipped", skipped), Outcome.SKIPPED)
    says_yes_or_no = yes or any(isinstance(each, YesOrNo) for each in parsed.commands)
    is_unanswered = not says_yes_or_no and not runner.awaiting.has_any
    if is_unanswered and (code := runner.replying.live_code(transaction)):
        runner.ask_again(code, "I found no plain answer in your reply, so this still waits")
    elif {*runner.outcomes} <= _UNREAD and (notice := _notice_answered(runner)):
        runner.say(Answer("general.choose_again"))
        runner.say(notice)
    elif not runner.outcomes:
        runner.say(Answer("general.no_command"))


def _run_all(runner: Runner, commands: Iterable[Command]) -> None:
    for said in commands:
        command = codes.as_meant(runner.transaction, said, runner.replying)
        if isinstance(command, YesOrNo) and not runner.refused:
            _take_yes_or_no(runner, command)
        else:
            runner.run(command)


def _ask_about(runner: Runner, doubt: Doubt) -> None:
    """Hold what the player may have meant. What awaits a code already is sure, and may go alone."""
    awaiting, session = runner.awaiting, runner.transaction.session
    if doubt.choices[1:] or awaiting.has_any:
        branches = [[_spelled_out(runner, it) for it in some] for some in doubt.choices]
        awaiting.offer([*branches, []] if awaiting.has_any else branches, doubt.why)
        runner.outcomes.append(Outcome.AWAITS_A_CHOICE)
    else:
        awaiting.doubt = doubt.why
        _run_all(runner, doubt.choices[0])
    if doubt.has_condition:
        awaiting.remarks.insert(0, Answer("general.condition_waived"))
    if awaiting.has_any and memos.is_first_advice(session, runner.player, "the mark"):
        awaiting.remarks.append(Answer("general.use_mark"))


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
    meant = (codes.as_meant(transaction, each, replying) for each in parsed.commands)
    return [each for each in meant if not isinstance(each, Decline)]


def _spelled_out(runner: Runner, command: Command) -> Command:
    """The command with what the player left out filled in, if that can be done."""
    with suppress(Refusal):
        return command.in_full(runner.context()) if isinstance(command, Order) else command
    return command


def _take_yes_or_no(runner: Runner, said: YesOrNo) -> None:
    try:
        outcome = _confirm(runner, said) if isinstance(said, Confirm) else _decline(runner)
        runner.outcomes.append(outcome)
    except Refusal as refusal:
        runner.echo(said)
        runner.stop(Answer("general.refused", refusal), Outcome.REFUSED)


def redeem(runner: Runner, code: Code, *, by_code: bool, choice: int = 1) -> None:
    """Run what a code stands for, as though its message had been proven and came now."""
    transaction = runner.transaction
    commands = codes.redeem(transaction, code, choice)
    original = inbox.find(transaction.session, code.mail)
    channel = channel_of(original.kind, original.public) if original else "private"
    is_own = original and original.player == runner.player
    if channel == "cc_of_post" and not is_own:  # The list's copy will be run as its own writer's.
        channel = "private"
    confirmed = Runner(transaction, runner.player, channel, proven=True, by_code=by_code)
    confirmed.origin, confirmed.beside = code.mail, commands
    for command in commands:
        confirmed.run(command)
    lift_stays(transaction, code)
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
    return "cc_of_post" if kind == "forum" else "private"


def _confirm(runner: Runner, said: Confirm) -> Outcome:
    code = codes.chosen(runner.transaction, said.code, runner.replying)
    runner.code_from = f"the answer to message {code.mail}"
    choices = codes.choices_of(runner.transaction, code)
    choice = said.choice or (1 if len(choices) == 1 else 0)
    if not 1 <= choice <= len(choices):
        runner.ask_again(code, "your reply chose none of these")
        return Outcome.ASKED_AGAIN
    redeem(runner, code, by_code=True, choice=choice)
    return Outcome.CONFIRMED


def _note_signature(runner: Runner, mail: InboxRow) -> None:
    """Remember a signature above which its player has confirmed a move. It takes nothing back."""
    session, key = runner.transaction.session, memos.signatures_of(runner.player)
    if new := read_again(runner.transaction, mail).parsed.signatures:
        known = [*memos.get(session, key).split(), *new]
        memos.put(session, key, " ".join(known[-MOST_SIGNATURES:]))


def _decline(runner: Runner) -> Outcome:
    transaction = runner.transaction
    code = runner.replying.live_code(transaction)
    about = code.mail if code else runner.replying.about
    was_listed = about and inbox.unlist(transaction.session, about, runner.player)
    if not code:
        runner.say(Answer("general.unlisted" if was_listed else "general.nothing_waits"))
        return Outcome.DECLINED if was_listed else Outcome.NOTHING_TO_DO
    code.void = "you said no"
    context = replace(runner.context(), origin=code.mail)
    for command in runner.asked_about:
        if isinstance(command, Order):
            command.declined(context)
    runner.code_from = f"the answer to message {code.mail}"
    runner.say(Answer("general.declined"))
    lift_stays(transaction, code)
    return Outcome.DECLINED
