"""`check proposal`: what the Minister's preview would say of an amendment, for any player."""

from pathlib import Path
from typing import Self

from dealer.language.command import Answer, Command, CommandContext, Question
from dealer.language.cursor import Cursor
from dealer.ledger import memos
from dealer.office import proposals
from dealer.office.form import Form, Written
from rules.errors import Refusal

MOST_IN_A_DAY = 20


class CheckProposal(Written, Question, frozen=True):
    """Asks what an amendment would do. The answer rests on nothing that is hidden."""

    openers = ("check proposal",)
    usage = {"check proposal": "try the amendment that you write under it"}
    on_forum = True
    has_block = True

    toml: str = ""

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        return cls(form.block)

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        return None if cursor.forum else cls()

    def answer(self, context: CommandContext) -> Answer:
        if not self.toml:
            raise Refusal('I found no TOML. Write it on the lines under "check proposal".')
        _count_check(context)
        proposal = proposals.read(context.state, self.toml, Path("That"), "A proposal", None)
        context.transaction.check_words(proposal.new)
        warnings = proposals.misfit_warnings(context.state.but(ruleset=proposal.new))
        return Answer("scripts.checked", {**proposal.in_english(), "warnings": warnings})


def _count_check(context: CommandContext) -> None:
    """Refuse a player who has had eir checks for the day. A trial takes seconds."""
    key = memos.checks_of(context.player)
    if len(memos.within_a_day(context.session, key, context.now)) >= MOST_IN_A_DAY:
        raise Refusal(f"I check {MOST_IN_A_DAY} proposals a day for each player. Ask me tomorrow.")
    memos.add_time(context.session, key, context.now)
