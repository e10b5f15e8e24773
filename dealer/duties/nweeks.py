"""The duties of the nweek: beginning the next, numbering it, and pausing the schedule."""

from collections.abc import Sequence
from datetime import datetime
from typing import Self

from dealer.config import Schedule
from dealer.duties.duty import DECK_KEYS, Asks, Duty
from dealer.duties.form import Form
from dealer.language.command import Answer, CommandContext
from dealer.ledger import stoppages
from dealer.oversight.health import next_advance
from rules.model.action import Action
from rules.model.state import State
from rules.office import amendment, dealing, nweek, report, waiting


class NextNweek(Duty, frozen=True):
    """Publishes the report, begins the next nweek, and deals to all but those `left_out`."""

    verbs = ("next nweek except", "nweek next except")
    bare_verbs = ("next nweek", "nweek next")
    usage = {
        "minister next nweek": "report, advance and deal",
        "minister next nweek except Bob": "and deal em nothing",
    }
    on_forum = False
    asks = Asks.FIRST
    deputy_may = True
    rests_on = (*DECK_KEYS, "dealing", "hand_limit", "upkeep")
    short_form = "minister next nweek [except @LEFT_OUT]"

    left_out: tuple[int, ...] = ()

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        return cls() if form.verb in cls.bare_verbs else cls(form.players())

    def actions(self, context: CommandContext) -> list[Action]:
        return advance(context.state, context.config.schedule, context.now, self.left_out)

    def will_do(self, context: CommandContext) -> Answer:
        state = context.state
        facts = {
            "reports": not report.is_out(state),
            "dealing": amendment.expected(state, state.nweek + 1).dealing,
            "players": [each for each in dealing.everyone(state) if each not in self.left_out],
            "left_out": self.left_out,
        }
        return Answer("minister.will_advance", facts)

    def outcome(self, context: CommandContext, after: State) -> Answer:
        return Answer("minister.advanced", waiting.salt_source(after))

    def news_if_by_deputy(self, state: State) -> str:
        but = "".join(f", with no deal to {state.name(each)}" for each in self.left_out)
        return f"ended nweek {state.nweek}{but}"


class SetNweek(Duty, frozen=True):
    """Moves the number of the nweek forward to the nomic's own, with no deal."""

    verbs = ("nweek set", "set nweek")
    usage = {"minister nweek set 33": "move forward to the nomic's number, with no deal"}
    asks = Asks.FIRST
    short_form = "minister nweek set NUMBER"
    will_block = "nweek.will_renumber"

    number: int

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        form.take("to")
        if (number := form.number()) is None:
            raise form.expected("the number of an nweek")
        return cls(number)

    def actions(self, context: CommandContext) -> list[Action]:
        return [nweek.Renumber(self.number)]


class Pause(Duty, frozen=True):
    """Pauses or resumes the schedule. After a leap of the clock, resuming trusts the clock."""

    verbs = ("pause", "resume", "nweek pause", "nweek resume")
    usage = {"minister pause": "stop the schedule, until: minister resume"}

    paused: bool

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        form.take("the schedule", "the clock")
        return cls(form.verb.endswith("pause"))

    def spell(self, state: State) -> str:
        return "minister pause" if self.paused else "minister resume"

    def actions(self, context: CommandContext) -> list[Action]:
        return [] if self._ends_a_leap(context) else [nweek.SetClock(self.paused)]

    def run(self, context: CommandContext) -> None:
        super().run(context)
        if self._ends_a_leap(context):
            stoppages.trust_clock(context.session, context.now)

    def outcome(self, context: CommandContext, after: State) -> Answer:
        return Answer("minister.schedule", next_advance(context.config, after))

    def _ends_a_leap(self, context: CommandContext) -> bool:
        return not self.paused and stoppages.leapt_from(context.session, context.now) is not None


def advance(
    state: State, schedule: Schedule | None, now: datetime, left_out: Sequence[int] = ()
) -> list[Action]:
    """The actions that end an nweek. They replace the scheduled advance that is due next."""
    stands_for = None
    if schedule and not state.clock.paused and schedule.after(state.clock.kept_until) > now:
        stands_for = schedule.after(now)
    begin = nweek.Begin(tuple(left_out), stands_for)
    return [begin] if report.is_out(state) else [report.Publish(), begin]
