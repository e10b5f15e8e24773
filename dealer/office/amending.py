"""The duties of amending the rules, and of withdrawing an amendment that is pending."""

from pathlib import Path
from typing import Self

from dealer.language.command import Answer, CommandContext
from dealer.office import proposals
from dealer.office.duty import DECK_KEYS, Asks, Duty
from dealer.office.form import Form, because
from rules.errors import Refusal
from rules.model.action import Action
from rules.model.state import Event, State
from rules.office import pending
from rules.office.amendment import Amended
from rules.office.merging import key_of


class Amend(Duty, frozen=True):
    """Amends the rules by some TOML, now or as a later nweek begins."""

    verbs = ("amend",)
    usage = {
        "minister amend because Proposal 12": "with the TOML on the lines under it",
        "minister amend at nweek 32 because Proposal 12": "the same, as that nweek begins",
    }
    has_block = True
    asks = Asks.FIRST
    rests_on = DECK_KEYS

    toml: str
    reason: str
    nweek: int | None = None
    source: str = "That"  # what a refusal calls the TOML

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        form.take("the rules", "rules")
        later = form.take("at nweek", "from nweek", "in nweek", "for nweek")
        nweek = form.entry() if later else None
        return cls(form.block, form.reason().removesuffix(":"), nweek)

    def spelled(self, state: State) -> tuple[str, ...]:
        when = "" if self.nweek is None else f"at nweek {self.nweek}"
        return "amend", when, because(self.reason)

    def instead(self, context: CommandContext) -> Answer | None:
        _, old, new = self._proposal(context)
        return Answer("minister.rules_already") if old == new else None

    def asking(self, context: CommandContext) -> Asks:
        return Asks.ALWAYS if self._retires_held_cards(context) else self.asks

    def deeds(self, context: CommandContext) -> list[Action]:
        return [self._proposal(context).action]

    def will_do(self, context: CommandContext) -> Answer:
        proposal = self._proposal(context)
        _, after = context.decide(proposal.action, "minister")
        warnings = proposals.misfit_warnings(after)
        if self._retires_held_cards(context):
            warnings.append("Warning: players hold cards that this retires, and will lose them.")
        facts = {**proposal.in_english(), "warnings": warnings, "nweek": self.nweek}
        return Answer("minister.will_amend", facts)

    def must_be_seen(self) -> bool:
        return True

    def outcome(self, context: CommandContext, after: State) -> Answer | None:
        return Answer("minister.pending", self.nweek) if self.nweek else None

    def _proposal(self, context: CommandContext) -> proposals.Proposal:
        if not self.toml and context.channel != "shell":
            raise Refusal("I found no TOML. Write it on the lines under the command.")
        proposal = proposals.read(
            context.state, self.toml, Path(self.source), self.reason, self.nweek
        )
        context.transaction.check_words(proposal.new)
        return proposal

    def _retires_held_cards(self, context: CommandContext) -> bool:
        deck = self._proposal(context).new.deck
        return any(card not in deck for card in (*context.state.holders, *context.state.piled))

    def outdated_by(self, event: Event, player: int) -> bool:
        """It is also stale once a section that its TOML names has been amended."""
        changes = event.changes if isinstance(event, Amended) else ()
        sections = {key_of(change.key.partition(".")[0]) for change in changes}
        toml = key_of(self.toml)
        return any(section in toml for section in sections) or super().outdated_by(event, player)


class Withdraw(Duty, frozen=True):
    """Withdraws an amendment that is pending."""

    verbs = ("withdraw",)
    usage = {"minister withdraw 41 because Judgement 4": "stop an amendment that is pending"}
    asks = Asks.FIRST

    entry: int
    reason: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        return cls(form.entry(), form.reason())

    def spelled(self, state: State) -> tuple[str, ...]:
        return "withdraw", str(self.entry), because(self.reason)

    def deeds(self, context: CommandContext) -> list[Action]:
        return [pending.Withdraw(self.entry, self.reason)]

    def will_do(self, context: CommandContext) -> Answer:
        _, after = context.decide(self.deeds(context)[0], "minister")
        waiting, warnings = context.state.pending[self.entry], proposals.misfit_warnings(after)
        return Answer("minister.will_withdraw", {"waiting": waiting, "warnings": warnings})
