"""The Dealer's own commands by mail, and the advance that they share with the schedule."""

from collections.abc import Sequence
from datetime import datetime

from dealer.config import Schedule
from dealer.language.command import Command, CommandContext, Order
from dealer.language.cursor import Cursor
from rules.errors import Refusal
from rules.model.action import Action
from rules.model.state import Event, State
from rules.office import nweek, report


class Minister(Order, frozen=True):
    openers = ("minister",)
    usage = {
        "minister report": "publish the report",
        "minister next nweek": "report, advance and deal",
    }
    on_forum = False
    actor = "minister"
    code_only = True

    advances: bool

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        if cursor.peek().comma:  # "Minister, report please" asks for a copy.
            return None
        verb = cursor.take("report", "next nweek", "nweek next")
        return cls(verb != "report") if verb else None

    def spell(self, state: State) -> str:
        return "minister next nweek" if self.advances else "minister report"

    def actions(self, seat: CommandContext) -> list[Action]:
        if seat.player != seat.state.dealer:
            raise Refusal('Only the sitting Dealer may do that. "report" gets you the last report.')
        if self.advances:
            return advance(seat.state, seat.config.schedule, seat.now)
        return [report.Publish()]

    def outdated_by(self, event: Event, player: int) -> bool:
        return isinstance(event, nweek.Began) or super().outdated_by(event, player)


def advance(
    state: State, schedule: Schedule | None, now: datetime, left_out: Sequence[int] = ()
) -> list[Action]:
    """An advance stands for the scheduled one that is overdue, or else for the next."""
    stands_for = None
    if schedule and not state.clock.paused and schedule.after(state.clock.kept_until) > now:
        stands_for = schedule.after(now)
    begin = nweek.Begin(tuple(left_out), stands_for)
    return [begin] if report.is_out(state) else [report.Publish(), begin]


COMMANDS = (Minister,)
