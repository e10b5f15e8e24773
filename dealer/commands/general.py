"""The everyday commands of no one game: hand, points, rules, report, history, yes and no."""

import json
from itertools import islice, takewhile

from dealer.language.command import Answer, Command, CommandContext, Question
from dealer.language.cursor import Cursor
from dealer.language.tokens import Gap
from dealer.ledger import codes, journal, memos
from dealer.ledger.database import Session
from rules.engine import views
from rules.engine.public_record import public_record
from rules.engine.views import Report
from rules.errors import Refusal
from rules.model.action import Entry
from rules.model.transfers import Moved, Paid
from rules.office.nweek import Began

HISTORY_LINES = 50


class OldReport(Question, frozen=True):
    """Asks for the last report that was published in an nweek."""

    openers = ("report",)
    short_form = "report NWEEK"

    nweek: int

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        cursor.take_near("for", "of", "from")
        cursor.take_near("nweek")
        nweek = cursor.number() if cursor.peek().gap == Gap.SPACE else None
        return None if nweek is None else cls(nweek)

    def answer(self, context: CommandContext) -> Answer:
        if kept := memos.get(context.session, memos.report_of(self.nweek)):
            return Answer("general.report", json.loads(kept))
        is_past = self.nweek < context.state.nweek
        if is_past and (report := _made_again(context.session, self.nweek)):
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


class Hand(Question, frozen=True):
    openers = ("hand", "cards")
    usage = {"hand": "your cards, and what they can score"}
    asked_by = (
        "(my|show|send) (current |present )?(hand|cards|holdings)|cards in my|(am i|i am) holding"
        "|(what|which)( cards)? (do )?i (hold|have)"
    )
    answer_block = "general.hand"

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command:
        if cursor.peek().gap == Gap.SPACE:
            cursor.take("report")
        return cls()


class Points(Question, frozen=True):
    openers = ("points", "score", "standings")
    usage = {"points": "everyone's points"}
    asked_by = "my (points|score|balance)|how many points"
    answer_block = "general.points"


class Rules(Question, frozen=True):
    openers = ("rules", "ruleset")
    usage = {"rules": "the scores, the fee and the packs"}
    answer_block = "general.rules"


class LastReport(Question, frozen=True):
    """Asks for the last report, as it was published."""

    openers = ("report",)
    usage = {"report": "the last public report", "report 31": "that of an earlier nweek"}

    def answer(self, context: CommandContext) -> Answer:
        # Never a fresh one: asking before and after a Trade would show its Backs early.
        stored = memos.get(context.session, memos.LAST_REPORT)
        return Answer("general.report", json.loads(stored or "[]"))


class History(Question, frozen=True):
    """Asks how the player's cards and points came and went."""

    openers = ("history",)
    usage = {"history": "your cards and points, as they came"}

    def answer(self, context: CommandContext) -> Answer:
        me = context.player
        changes = (_change(entry, me) for entry in journal.concerning(context.session, me))
        lines = list(islice(filter(None, changes), HISTORY_LINES + 1))
        latest = lines[:HISTORY_LINES]
        return Answer("general.history", {"lines": latest[::-1], "cut": lines != latest})


class Confirm(Command, frozen=True):
    """Lets what a code stands for count. With no code, it means the one that is replied to."""

    openers = ("confirm",)
    usage = {"confirm CODE": "let a move that waits for it count"}
    short_form = "confirm [CODE] [CHOICE]"

    code: str | None = None
    choice: int | None = None  # from 1, where the letter gave several choices

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        if cursor.forum:
            return None
        cursor.take_near("the code", "code")
        cursor.take_near(":")
        token = cursor.peek()
        if codes.PATTERN.fullmatch(token.word):
            cursor.at += 1
            return cls(token.word.upper(), _choice(cursor))
        if choice := _choice(cursor):
            return cls(None, choice)
        if token.gap == Gap.SPACE and not token.word.isalpha() and token.word.isalnum():
            raise Refusal("That is not a code. A code is ten letters and digits; copy it whole.")
        return cls()


class Decline(Command, frozen=True):
    """A plain "no", which voids the code that is replied to."""

    short_form = "no"


YesOrNo = Confirm | Decline
"""A player's reply to a question of the Dealer's."""


def _change(entry: Entry, player: int) -> dict[str, object] | None:
    """What an entry did to a player's cards and points, if anything."""
    moves = [event for event in views.told(entry).get(player, ()) if isinstance(event, Moved)]
    paid = sum(e.points for e in entry.events if isinstance(e, Paid) and e.player == player)
    change = {"entry": entry.number, "at": entry.at, "moves": moves, "paid": paid}
    return change if moves or paid else None


def _choice(cursor: Cursor) -> int | None:
    token = cursor.peek()
    return cursor.number() if token.gap == Gap.SPACE and len(token.word) == 1 else None


COMMANDS = (Hand, Points, History, OldReport, LastReport, Rules, Confirm, Decline)
