"""What every duty has: who may do it, whether it asks first, what it does and what it answers."""

from enum import IntEnum
from typing import ClassVar, Self

from dealer.duties.form import Written
from dealer.language.command import Answer, CommandContext, Order
from rules.errors import Refusal
from rules.model.action import Actor
from rules.model.state import Event, State
from rules.office import deputy, waiting
from rules.office.agenda import Agenda
from rules.office.amendment import Amended
from rules.office.nweek import Began

DECK_KEYS = ("packs", "extra_suits", "extra_ranks", "extra_cards", "removed_cards")


class Asks(IntEnum):
    """Where a duty says what it will do, and waits for a yes."""

    NEVER = 0
    FIRST = 1  # by mail with a code, and at a terminal; only a script is not asked
    ALWAYS = 2  # a script must give --yes


class Duty(Written, Order, frozen=True):
    """Something that the Minister does. By mail it needs proof, and is taken only in private.

    Most duties give only their `actions` and their `outcome`. One that does more overrides `run`.
    """

    openers = ("minister",)
    actor: ClassVar[Actor] = "minister"
    shall_i = "carry out your order"
    asks: ClassVar[Asks] = Asks.NEVER
    may_draw: ClassVar[bool] = False  # it then asks first if it does, as chance is never undone
    deputy_may: ClassVar[bool] = False
    rests_on: ClassVar[tuple[str, ...]] = ()  # the keys of the rules that bear on what it does
    must_be_seen: ClassVar[bool] = False  # the command alone hides what `will_do` shows
    # The labels of what it will do and of its outcome, if a template can tell them from the duty.
    will_block: ClassVar[str] = ""
    outcome_block: ClassVar[str] = ""

    def run(self, context: CommandContext) -> None:
        """Do it. It has been rehearsed, so it is not refused half way."""
        for action in self.actions(context):
            context.transaction.act(action)

    def outcome(self, context: CommandContext, after: State) -> Answer | None:
        """The answer for whoever gave the duty, besides the numbers of its entries."""
        return Answer(self.outcome_block, self) if self.outcome_block else None

    def news_if_by_deputy(self, state: State) -> str | None:
        """What the forum is told if the deputy does it, unless its own events say that."""
        return None

    def asking(self, context: CommandContext) -> Asks:
        """When it asks for a yes before it runs. That may depend on the state of the game."""
        for action in self.actions(context) if self.may_draw else ():
            entry, after = context.decide(action, self.actor)
            if any(it.by_chance for it in entry.events) or waiting.new_draws(context.state, after):
                return Asks.FIRST
        return self.asks

    @property
    def code_only(self) -> bool:
        return bool(self.asks)

    def needs_a_code(self, context: CommandContext) -> bool:
        return self.code_only or (self.may_draw and bool(self.asking(context)))

    def spell(self, state: State) -> str:
        return super().spell(state) if self.short_form else f"minister {self.verbs[0]}"

    def check_authority(self, context: CommandContext) -> None:
        """Refuse unless its sender may give it. This comes first, as other refusals name cards."""
        if context.channel == "shell":
            return
        if is_deputy(context):
            if not self.deputy_may:
                raise Refusal(
                    "Only the sitting Dealer may do that. A deputy may report, advance the nweek, "
                    "enter points and admit players."
                )
        elif context.player != context.state.dealer:
            raise Refusal('Only the sitting Dealer may do that. "report" gets you the last report.')
        if context.channel != "private":
            address = context.config.game.address
            raise Refusal(f"The Minister's commands are taken only in private. Write to {address}.")

    def in_full(self, context: CommandContext) -> Self:
        self.check_authority(context)
        return self

    def rehearse(self, context: CommandContext) -> None:
        self.check_authority(context)
        for action in self.actions(context):
            context.decide(action, self.actor)

    def warnings(self, context: CommandContext, *, is_next: bool) -> list[Answer]:
        self.check_authority(context)
        try:
            if is_next:
                self.rehearse(context)
            return list(filter(None, [self.will_do(context)]))
        except Refusal:
            # One that waits behind others may fit by then, but may need to be seen first.
            if is_next or self.must_be_seen:
                raise
            return []

    def will_do(self, context: CommandContext) -> Answer | None:
        """What will happen, for whoever is asked to agree to it."""
        if self.may_draw and self.asking(context):
            return Answer("minister.will_draw")
        return Answer(self.will_block, self) if self.will_block else None

    def preview(self, context: CommandContext) -> Answer:
        return self.will_do(context) or super().preview(context)

    def carry_out(self, context: CommandContext) -> Answer:
        self.rehearse(context)
        before, transaction = context.state, context.transaction
        if is_deputy(context) and (news := self.news_if_by_deputy(before)):
            transaction.act(deputy.Act(context.player, news))
        self.run(context)
        after = transaction.state
        entries = range(before.entry + 1, after.entry + 1)
        waits = len(Agenda.of(after).jobs) > len(Agenda.of(before).jobs)
        outcome = Answer("minister.waits") if waits else self.outcome(context, after)
        return Answer("minister.done", {"entries": entries, "outcome": outcome})

    def outdated_by(self, event: Event, player: int) -> bool:
        if isinstance(event, Amended):
            return event.touches(*self.rests_on)
        return isinstance(event, Began) or super().outdated_by(event, player)


class Enquiry(Duty, frozen=True):
    """A duty that changes nothing. Its answer may hold secrets."""

    def look_up(self, context: CommandContext) -> Answer:
        """The answer to the enquiry."""
        raise NotImplementedError

    def carry_out(self, context: CommandContext) -> Answer:
        self.check_authority(context)
        return self.look_up(context)


def is_deputy(context: CommandContext) -> bool:
    """Whether the command is the deputy's."""
    return context.player == deputy.deputy_of(context.state)
