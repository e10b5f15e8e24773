"""Decides whether an action runs now, waits on the agenda, or is refused until later."""

from rules.engine import codec
from rules.engine.judgement import UndoEntries
from rules.model.action import Action
from rules.model.awaiting import BringRound
from rules.model.registry import REGISTERED
from rules.model.state import State
from rules.office import (
    agenda,
    claims,
    deputy,
    later,
    manual,
    notes,
    nweek,
    report,
    roster,
    term,
    timetable,
)
from rules.office.amendment import Amend
from rules.office.debts import is_owing

# These change no card, point, counter or rule, or else they end the wait.
_PASSING = (
    BringRound,
    agenda.Wait,
    agenda.Drop,
    term.Vacate,
    term.Restore,
    term.Rehost,
    nweek.SetClock,
    nweek.MendClock,
    timetable.Publish,
    report.Publish,
    notes.Note,
    notes.Correct,
    claims.Claim,
    claims.ClaimInPrivate,
    claims.AnswerClaim,
    deputy.Name,
    deputy.Act,
)
# Addresses are changed along with these, and cannot wait with them.
_NOW_OR_NOT_AT_ALL = (roster.Join, roster.Leave, manual.OpenPosition, term.Appoint)
_AMENDING = (Amend, UndoEntries, nweek.Begin, nweek.Turn)


def is_next(state: State, action: Action) -> bool:
    """Whether this is the action that the agenda has ready."""
    job = agenda.ready(state)
    return job is not None and codec.decode_action(job.action) == action


def must_wait(state: State, action: Action) -> bool:
    """Whether an action may not be decided until others have been."""
    if later.is_called(state, action):
        return False
    if not agenda.is_held_up(state) and not (action.waits_for_draws and is_owing(state)):
        return False
    endings = (each.ending for game in REGISTERED.values() for each in game.in_play(state))
    return not isinstance(action, _PASSING) and action not in endings


def may_queue(state: State, action: Action) -> bool:
    """Whether an action that must wait can be put on the agenda."""
    if isinstance(action, Amend):  # It holds a whole ruleset, which would undo an earlier one's.
        waiting = (codec.decode_action(job.action) for job in agenda.Agenda.of(state).jobs)
        return not any(isinstance(each, _AMENDING) for each in waiting)
    return not isinstance(action, _NOW_OR_NOT_AT_ALL)
