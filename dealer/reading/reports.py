"""The command `report 31`, which gives the report of an earlier nweek."""

import json
from itertools import takewhile

from dealer.language.command import Answer, Command, CommandContext, Question
from dealer.language.cursor import Cursor
from dealer.language.tokens import Gap
from dealer.ledger import journal, memos
from dealer.ledger.database import Session
from rules.engine.record import public_record
from rules.engine.views import Report
from rules.errors import Refusal
from rules.model.action import Entry
from rules.model.state import State
from rules.office.nweek import Began


class OldReport(Question, frozen=True):
    """Asks for the last report that was published in an nweek."""

    openers = ("report",)

    nweek: int

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        cursor.take_near("for", "of", "from")
        cursor.take_near("nweek")
        nweek = cursor.number() if cursor.peek().gap == Gap.SPACE else None
        return None if nweek is None else cls(nweek)

    def spell(self, state: State) -> str:
        return f"report {self.nweek}"

    def answer(self, context: CommandContext) -> Answer:
        if kept := memos.get(context.session, memos.report_of(self.nweek)):
            return Answer("general.report", json.loads(kept))
        if self.nweek < context.state.nweek and (
            report := _made_again(context.session, self.nweek)
        ):
            return Answer("general.old_report", report)
        raise Refusal(
            f"I have no report of nweek {self.nweek}. This is nweek {context.state.nweek}, and "
            '"report" gets you the latest.'
        )


def _made_again(session: Session, nweek: int) -> Report | None:
    """A report that format 1 did not keep, made again from the journal."""
    until_then = takewhile(lambda sealed: not _ends(sealed[0], nweek), journal.sealed(session))
    reports = (each.report for each in reversed(public_record(until_then).reports))
    return next((report for report in reports if report.tally.nweek == nweek), None)


def _ends(entry: Entry, nweek: int) -> bool:
    return any(isinstance(event, Began) and event.nweek > nweek for event in entry.events)
