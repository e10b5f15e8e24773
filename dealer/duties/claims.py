"""A player's claim of error, and the duty of answering it."""

from typing import Self

from dealer.duties.duty import Duty
from dealer.duties.form import Form, Written
from dealer.language.command import Answer, CommandContext, Order
from dealer.ledger import memos
from dealer.letters.pieces import quotable
from rules.model.action import Action
from rules.model.state import State
from rules.model.text import one_line
from rules.office import claims


class ClaimError(Written, Order, frozen=True):
    """A player's claim that the Ministry is in error."""

    is_text = True
    short_form = "claim of error: TEXT"

    text: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        text = form.text('Say what is wrong, as in "claim of error: my Pair was not scored".')
        return cls(one_line(text, "A claim of error", claims.LONGEST_CLAIM))

    def actions(self, context: CommandContext) -> list[Action]:
        if context.channel == "private":
            return [claims.ClaimInPrivate(context.player)]
        return [claims.Claim(context.player, self.text)]

    def carry_out(self, context: CommandContext) -> Answer:
        super().carry_out(context)
        transaction, is_private = context.transaction, context.channel == "private"
        entry = transaction.state.entry
        if is_private:
            memos.put(context.session, memos.words_of_claim(entry), self.text)
        facts = {
            "entry": entry,
            "player": context.player,
            "lines": quotable(self.text),
            "private": is_private,
            "message": transaction.causes[-1] if transaction.causes else None,
        }
        if context.state.dealer:
            transaction.write(context.state.dealer, Answer("claim.to_answer", facts))
        return Answer("claim.stands", facts)


class AnswerClaim(Duty, frozen=True):
    """Accepts or denies a claim of error."""

    verbs = ("accept", "deny")
    usage = {"minister deny 43 because the fee was due": "or accept: answer a claim of error"}
    outcome_block = "minister.claim_answered"

    entry: int
    accepted: bool
    reason: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        accepted = form.verb == "accept"
        return cls(form.entry(), accepted, form.text() if accepted else form.reason())

    def spell(self, state: State) -> str:
        words = f"minister {'accept' if self.accepted else 'deny'} {self.entry}"
        return f"{words} because {self.reason}" if self.reason else words

    def actions(self, context: CommandContext) -> list[Action]:
        return [claims.AnswerClaim(self.entry, self.accepted, self.reason)]
