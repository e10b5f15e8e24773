"""The Minister's commands that amend the rules: amend and withdraw."""

from typing import Self

from dealer.commands.office.duty import DECK_KEYS, Duty, Form, because
from dealer.language.command import Answer, CommandContext
from rules.model.action import Action
from rules.model.state import Event, State
from rules.office import pending
from rules.office.amendment import Amended
from rules.office.merging import key_of


class Amend(Duty, frozen=True):
    """Amend the rules. What it would do is worked out in `dealer.play.office.amending`."""

    verbs = ("amend",)
    usage = {
        "minister amend because Proposal 12": "with the TOML on the lines under it",
        "minister amend at nweek 32 because Proposal 12": "the same, as that nweek begins",
    }
    has_block = True
    code_only = True
    rests_on = DECK_KEYS

    toml: str
    reason: str
    nweek: int | None = None

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        form.take("the rules", "rules")
        later = form.take("at nweek", "from nweek", "in nweek", "for nweek")
        nweek = form.entry() if later else None
        return cls(form.block, form.reason().removesuffix(":"), nweek)

    def spelled(self, state: State) -> tuple[str, ...]:
        when = "" if self.nweek is None else f"at nweek {self.nweek}"
        return "amend", when, because(self.reason)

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
    code_only = True

    entry: int
    reason: str

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        return cls(form.entry(), form.reason())

    def spelled(self, state: State) -> tuple[str, ...]:
        return "withdraw", str(self.entry), because(self.reason)

    def deeds(self, context: CommandContext) -> list[Action]:
        return [pending.Withdraw(self.entry, self.reason)]

    def warning(self, context: CommandContext) -> Answer | None:
        waiting = context.state.pending.get(self.entry)
        return Answer("minister.will_withdraw", waiting) if waiting else None
