"""What a restore does about the entries that it loses, so that it makes no unwanted move."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from dealer.commands.catalogue import all_commands
from dealer.commands.general import Hand, Points
from dealer.commands.kept_moves import LaterMoves
from dealer.games.registry import GAMES
from dealer.language.command import Answer, CommandContext, Question
from dealer.ledger.journal import Head
from dealer.ledger.losses import Loss, Losses
from dealer.play import replay
from dealer.play.transaction import Transaction
from rules.engine import codec, game
from rules.engine.undo import UndoEntries
from rules.errors import Refusal
from rules.model.action import Action, Entry
from rules.model.state import State
from rules.office import agenda, deputy, kept_moves, nweek, report, stays

# These come again by themselves, with the turn or the question that they belong to.
_INCIDENTAL = (report.Publish, deputy.Act, stays.Stay, stays.Lift, kept_moves.Cancel)


def sort(backup: State, lost: Sequence[Entry], known: set[str]) -> tuple[Losses, list[Action]]:
    """What may be made again, and the actions that take back again what players have taken back.

    `known` has the hashes of the lost entries' messages that are in the backup already.
    """
    losses = Losses(players_before=len(backup.players))
    withdrawals: list[Action] = []
    void = {number for entry in lost for number in _taken_back_by(entry.action)}
    state, last_cause = backup, None
    for entry in lost:
        before, state = state, game.fold(state, entry)
        is_follower = any(isinstance(event, agenda.TakenUp) for event in entry.events)
        is_kept = entry.messages == last_cause and kept_moves.is_called(before, entry.action)
        last_cause = entry.messages
        if is_follower or is_kept:
            continue
        job = agenda.Job.of(entry.action).but(actor=entry.actor, note=entry.note)
        job = entry.action.job if isinstance(entry.action, agenda.Wait) else job
        action = codec.decode_action(job.action)
        loss = Loss(job, before.nweek, replay.setting(before, action, losses.players_before))
        withdrawals += filter(None, [withdrawal := action.withdrawal(backup, before)])
        # A confirmed move belongs to the message that asked for it, unless the backup has that.
        causes = [losses.by_mail.setdefault(it, []) for it in entry.messages if it not in known]
        is_spent = entry.number in void or withdrawal == action or isinstance(action, _INCIDENTAL)
        if isinstance(action, nweek.Begin | nweek.Renumber):
            losses.turns.append(loss)
        if causes and not is_spent:
            causes[-1].append(loss)
    losses.nweek = state.nweek
    # A cancel that is still in doubt goes on holding its Trade or kept move.
    standing = stays.Stays.of(state).standing
    withdrawals += (stays.Stay(each.player, each.matter, each.until) for each in standing)
    return losses, withdrawals


def _taken_back_by(action: Action) -> Sequence[int]:
    """The entries that an action cancels or undoes. Their numbers are not used again."""
    if isinstance(action, kept_moves.Cancel):
        return action.numbers
    return action.entries if isinstance(action, UndoEntries) else ()


def tell_of_differences(transaction: Transaction, player: int, entry: int, lost: State) -> None:
    """Write to a player if eir own view is not as the replaced ledger had it, and show both."""
    changed = [
        {"was": was, "now": now}
        for question in _own_view(transaction.state)
        if (was := _answered(transaction, question, lost, player))
        != (now := _answered(transaction, question, transaction.state, player))
    ]
    if changed:
        transaction.write(player, Answer("ministry.went_back", {"entry": entry, "known": True}))
    for both in changed:  # Each is quoted, with no links, since lost moves may yet be made again.
        transaction.write(player, Answer("ministry.was_before", both))


def _own_view(state: State) -> Iterator[Question]:
    """Every question by which a player sees eir own standing in a game."""
    of_games = {kind for hosted in GAMES.values() for kind in hosted.commands}
    for kind in all_commands():
        if issubclass(kind, Question) and (kind in of_games or kind in (Hand, LaterMoves)):
            with suppress(TypeError):  # It asks about something that must be named.
                yield kind()
    if state.ruleset.points.changes_only:  # A hand then shows no points.
        yield Points()


def _answered(transaction: Transaction, question: Question, state: State, player: int) -> str:
    looking = Transaction(transaction.config, transaction.session, Head(state), transaction.now)
    try:
        looking.write(player, question.answer(CommandContext(looking, player, "private")))
    except Refusal as refusal:
        return str(refusal)
    return looking.letter_to(player, is_sent=False)
