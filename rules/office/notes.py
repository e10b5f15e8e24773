"""The Minister's own words in a report: a note for the next one, or a correction of the last."""

from rules.errors import Refusal
from rules.model.action import Action, Decision
from rules.model.state import Event
from rules.model.text import one_line
from rules.office.news import OfficeNews

LONGEST_NOTE = 2000


class Noted(Event, frozen=True, tag="minister.noted/1"):
    """The Minister wrote a note, which the next report carries."""

    public = True
    heading = "Notes from the Ministry"

    text: str


class Corrected(Event, frozen=True, tag="minister.corrected/1"):
    """The report of an earlier entry was issued again."""

    public = True
    heading = OfficeNews.heading

    report: int
    reason: str


class Note(Action, frozen=True, tag="minister.note/1"):
    """Add a note to the next report."""

    text: str

    def decide(self, decision: Decision) -> None:
        decision.record(Noted(one_line(self.text, "A note", LONGEST_NOTE)))


class Correct(Action, frozen=True, tag="minister.correct/1"):
    """Issue the last report again, with what has been put right since. It counts no new card."""

    reason: str

    def decide(self, decision: Decision) -> None:
        if not (report := decision.state.clock.report):
            raise Refusal("No report has been published yet, so there is none to correct.")
        decision.record(Corrected(report, one_line(self.reason, "A reason", LONGEST_NOTE)))
