"""The Minister's commands by mail, and the advance that they share with the schedule."""

from collections.abc import Sequence
from datetime import datetime
from typing import Self

from dealer.commands.office import amending, appeals, cards, judging, looking, players, term
from dealer.commands.office.duty import DECK_KEYS, Duty, Form, Written, because
from dealer.config import Config, Schedule
from dealer.language.command import Command, CommandContext
from dealer.language.cursor import Cursor
from rules.errors import Refusal
from rules.model.action import Action
from rules.model.cards import listed
from rules.model.state import Event, State
from rules.office import notes, nweek, report
from rules.office.amendment import Amended


class Minister(Duty, frozen=True):
    """Publishes the report and, if it `advances`, begins the next nweek."""

    verbs = ("next nweek except", "nweek next except")  # Without these, it is read as prose is.
    usage = {
        "minister report": "publish the report",
        "minister next nweek": "report, advance and deal",
        "minister next nweek except Bob": "and deal em nothing",
    }
    on_forum = False
    code_only = True
    deputy_may = True
    rests_on = (*DECK_KEYS, "dealing", "hand_limit", "upkeep")

    advances: bool
    left_out: tuple[int, ...] = ()

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        if cursor.peek().comma:  # "Minister, report please" asks for a copy.
            return None
        verb = cursor.take("report", "next nweek", "nweek next")
        return cls(verb != "report") if verb else super().read(cursor, opener)

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        left_out = [form.player()]
        while not form.is_done():
            form.take("and")
            left_out.append(form.player())
        return cls(True, tuple(left_out))

    def spelled(self, state: State) -> tuple[str, ...]:
        but = f"except {listed(map(state.name, self.left_out))}" if self.left_out else ""
        return "next nweek" if self.advances else "report", but

    def deeds(self, context: CommandContext) -> list[Action]:
        if self.advances:
            return advance(context.state, context.config.schedule, context.now, self.left_out)
        return [report.Publish()]

    def outdated_by(self, event: Event, player: int) -> bool:
        if isinstance(event, Amended) and not self.advances:
            return False
        return super().outdated_by(event, player)


class Note(Duty, frozen=True):
    """Adds a note to the next report and, if it `publishes`, publishes that now."""

    verbs = ("note", "report note", "report with note", "report with the note")
    usage = {
        "minister note: I am away until May": "for the next report",
        "minister report note: I am away until May": "publish it now, with this note",
    }
    is_text = True
    deputy_may = True

    text: str
    publishes: bool

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        if not form.text:
            raise Refusal('Write the note after a colon, as in "minister note: I am away".')
        return cls(form.text, form.verb != "note")

    def spelled(self, state: State) -> tuple[str, ...]:
        return "report note:" if self.publishes else "note:", self.text

    def deeds(self, context: CommandContext) -> list[Action]:
        note = notes.Note(self.text)
        return [note, report.Publish()] if self.publishes else [note]


class Correct(Duty, frozen=True):
    """Issues the last report again, as a correction."""

    verbs = ("correction", "correct", "report correction", "correct report", "correct the report")
    usage = {"minister correction because Rob's Pair was void": "issue the last report again"}
    deputy_may = True

    reason: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        return cls(form.whole() if form.sees(":") and not form.text else form.reason())

    def spelled(self, state: State) -> tuple[str, ...]:
        return "correction", because(self.reason)

    def deeds(self, context: CommandContext) -> list[Action]:
        return [notes.Correct(self.reason)]


def advance(
    state: State, schedule: Schedule | None, now: datetime, left_out: Sequence[int] = ()
) -> list[Action]:
    """The actions that end an nweek. They stand for the overdue scheduled advance, or the next."""
    stands_for = None
    if schedule and not state.clock.paused and schedule.after(state.clock.kept_until) > now:
        stands_for = schedule.after(now)
    begin = nweek.Begin(tuple(left_out), stands_for)
    return [begin] if report.is_out(state) else [report.Publish(), begin]


def next_advance(config: Config, state: State) -> datetime | None:
    """When the daemon will begin the next nweek. None if it is paused or has no schedule."""
    if not config.schedule or state.clock.paused:
        return None
    return config.schedule.after(state.clock.kept_until)


COMMANDS: tuple[type[Written], ...] = (
    Minister,
    Note,
    Correct,
    looking.Status,
    cards.EnterPoints,
    cards.Deal,
    cards.Grant,
    cards.Take,
    players.ListPlayers,
    players.AddPlayer,
    players.EditPlayer,
    players.Readdress,
    players.RemovePlayer,
    judging.Undo,
    amending.Amend,
    amending.Withdraw,
    appeals.ClaimError,
    appeals.AnswerClaim,
    looking.SeeLog,
    looking.SeeHand,
    looking.SeeToMail,
    term.Pause,
    term.NameDeputy,
    term.EnterSalt,
    term.EndTerm,
)
