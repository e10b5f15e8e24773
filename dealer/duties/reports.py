"""The duties of the report: publishing it, adding a note to it, and correcting it."""

from typing import Self

from dealer.duties.duty import Asks, Duty
from dealer.duties.form import Form
from dealer.language.command import CommandContext
from rules.model.action import Action
from rules.model.state import State
from rules.office import report


class Report(Duty, frozen=True):
    """Publishes the report, with a note if there is one."""

    verbs = ("report note", "report with note", "report with the note")
    bare_verbs = ("report",)
    usage = {
        "minister report": "publish the report",
        "minister report note: I am away until May": "publish it with this note",
    }
    on_forum = False
    is_text = True
    asks = Asks.FIRST
    deputy_may = True
    short_form = "minister report [note: NOTE]"
    will_block = "minister.will_report"

    note: str | None = None

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        return cls() if form.verb in cls.bare_verbs else cls(Note.filled_in(form).text)

    def actions(self, context: CommandContext) -> list[Action]:
        return [*([] if self.note is None else [report.Note(self.note)]), report.Publish()]

    def news_if_by_deputy(self, state: State) -> str:
        return "published the report, with a note" if self.note else "published the report"


class Note(Duty, frozen=True):
    """Adds a note to the next report."""

    verbs = ("note",)
    usage = {"minister note: I am away until May": "for the next report"}
    is_text = True
    deputy_may = True
    short_form = "minister note: TEXT"

    text: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        return cls(form.text('Write the note after a colon, as in "minister note: I am away".'))

    def actions(self, context: CommandContext) -> list[Action]:
        return [report.Note(self.text)]

    def news_if_by_deputy(self, state: State) -> str:
        return "wrote a note"


class Correct(Duty, frozen=True):
    """Issues the last report again, as a correction."""

    verbs = ("correction", "correct", "report correction", "correct report", "correct the report")
    usage = {"minister correction because Rob's Pair was void": "issue the last report again"}
    asks = Asks.FIRST
    deputy_may = True
    short_form = "minister correction because REASON"
    will_block = "minister.will_correct"

    reason: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        return cls(form.whole() if form.sees(":") and not form.unread_text else form.reason())

    def actions(self, context: CommandContext) -> list[Action]:
        return [report.Correct(self.reason)]

    def news_if_by_deputy(self, state: State) -> str:
        return "corrected the report"
