"""Amendments that wait for a later nweek."""

from typing import Any

from rules.errors import Refusal
from rules.model.action import Action, Decision
from rules.model.records import Pending
from rules.model.ruleset import Ruleset
from rules.model.state import Event, State
from rules.model.text import one_line
from rules.office.amendment import Amend, Amended, amended, check_fit


class Scheduled(Event, frozen=True, tag="amendment.scheduled/1"):
    """An amendment was entered, to take effect as a later nweek begins."""

    public = True
    announced = True

    pending: Pending

    def apply(self, state: State) -> State:
        return state.but(pending={**state.pending, state.entry: self.pending})

    def logged(self, state: State) -> str:
        return f"from nweek {self.pending.nweek}: {' '.join(self.pending.sentences())}"


class Unscheduled(Event, frozen=True):
    """The amendment of an earlier entry is pending no longer."""

    public = True

    entry: int

    def apply(self, state: State) -> State:
        pending = {number: it for number, it in state.pending.items() if number != self.entry}
        return state.but(pending=pending)


class FellDue(Unscheduled, frozen=True, tag="amendment.fell_due/1"):
    """A pending amendment's nweek came. What it changed is in the `Amended` that follows."""


class Withdrawn(Unscheduled, frozen=True, tag="amendment.withdrawn/1"):
    """A pending amendment will not take effect."""

    announced = True
    heading = Amended.heading

    nweek: int
    reason: str


class Schedule(Action, frozen=True, tag="amendment.schedule/1"):
    """Enter an amendment for a later nweek. `edits` are the keys of its file."""

    nweek: int
    edits: dict[str, Any]
    reason: str

    def decide(self, decision: Decision) -> None:
        reason = one_line(self.reason, "A reason")
        was = expected(decision.state, self.nweek)
        if (becomes := amended(was, self.edits)) != was:
            decision.record(Scheduled(Pending(self.nweek, reason, self.edits, was, becomes)))


class Withdraw(Action, frozen=True, tag="amendment.withdraw/1"):
    """Withdraw the pending amendment that this entry holds."""

    entry: int
    reason: str

    def decide(self, decision: Decision) -> None:
        if not (pending := decision.state.pending.get(self.entry)):
            raise Refusal(
                f"Entry {self.entry} is no pending amendment. `dealer rules pending` lists them."
            )
        decision.record(Withdrawn(self.entry, pending.nweek, one_line(self.reason, "A reason")))


def expected(state: State, nweek: int) -> Ruleset:
    """The rules as they will be when a later nweek has begun, if nothing else is amended."""
    if nweek <= state.nweek:
        raise Refusal(
            f"It is nweek {state.nweek} already. Name a later one, or amend the rules at once."
        )
    return _foreseen(state, nweek)[0]


def misfits(state: State) -> dict[int, Refusal]:
    """The pending amendments that will not fit the rules when their time comes, by entry."""
    return _foreseen(state, max((it.nweek for it in state.pending.values()), default=0))[1]


def enact_due(decision: Decision) -> None:
    """Enact each amendment whose nweek has come. One that no longer fits is withdrawn."""
    for entry, pending in _due(decision.state, decision.state.nweek):
        try:
            ruleset = amended(decision.state.ruleset, pending.edits)
            check_fit(decision.state, ruleset)
        except Refusal:
            decision.record(Withdrawn(entry, pending.nweek, "It no longer fits the other rules"))
        else:
            decision.record(FellDue(entry))
            Amend(ruleset, pending.reason).decide(decision)


def _foreseen(state: State, nweek: int) -> tuple[Ruleset, dict[int, Refusal]]:
    ruleset, faults = state.ruleset, {}
    for entry, pending in _due(state, nweek):
        try:
            ruleset = amended(ruleset, pending.edits)
        except Refusal as fault:
            faults[entry] = fault
    return ruleset, faults


def _due(state: State, nweek: int) -> list[tuple[int, Pending]]:
    due = [(entry, it) for entry, it in state.pending.items() if it.nweek <= nweek]
    return sorted(due, key=lambda each: each[1].nweek)
