"""Draws that were ordered while the host's clock was ahead, and so wait for a distant round.

Every later draw would wait behind them, for a year if the clock was a year out. So they are given a
near round: in public, and only while the old one is far off, so that nobody can have seen it.
"""

from datetime import datetime, timedelta

from rules.model.action import Decision
from rules.model.awaiting import Awaited
from rules.model.state import State
from rules.office import waiting
from rules.office.debts import Debt, Debts
from rules.office.news import OfficeNews

_FAR_OFF = timedelta(days=1)


class RoundReplaced(OfficeNews, frozen=True, tag="beacon.replaced/1"):
    """The misdated draws that waited for round `was` now wait for `round`."""

    was: int
    was_due: datetime
    round: int
    due: datetime

    def apply(self, state: State) -> State:
        owing = Debts.of(state)
        return owing.but(queue=tuple(self._renewed(it, state.at) for it in owing.queue)).into(state)

    def _renewed(self, debt: Debt, now: datetime) -> Debt:
        due = debt.then.ruleset.beacon.time_of(debt.owed.round)
        if (debt.owed.round, due) != (self.was, self.was_due) or debt.then.at <= now:
            return debt
        return debt.but(owed=debt.owed.but(round=self.round), then=debt.then.but(at=now))


def replace_rounds(decision: Decision) -> None:
    """Give each misdated draw the round that it would have if it were ordered now."""
    state = decision.state
    for draw in waiting.draws(state):
        if not _is_misdated(draw, state.at):
            continue
        near = draw.beacon.round_after(state.at)
        news = RoundReplaced(draw.round, draw.due, near, draw.beacon.time_of(near))
        if news not in decision.events:
            decision.record(news)
        if draw.renew:
            decision.record(draw.renew(near))


def _is_misdated(draw: Awaited, now: datetime) -> bool:
    return draw.ordered is not None and draw.ordered > now and draw.due > now + _FAR_OFF
