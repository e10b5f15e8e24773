"""The duty of undoing entries."""

from collections.abc import Iterator
from typing import NamedTuple, Self

from dealer.duties.duty import DECK_KEYS, Asks, Duty
from dealer.duties.form import Form, because
from dealer.language.command import Answer, CommandContext
from rules.engine.undo import MOST_ENTRIES, Inexact, UndoEntries
from rules.errors import Refusal
from rules.model.action import Action, Entry
from rules.model.cards import listed
from rules.model.state import Event, State
from rules.model.transfers import Moved, Paid
from rules.office.amendment import Amended


class Plan(NamedTuple):
    """What an undo would do, and how that differs from an exact reversal. It names cards."""

    events: tuple[Event, ...]
    steps: list[str]
    differences: tuple[str, ...]


class Undo(Duty, frozen=True):
    """Reverses entries, exactly or else by the nearest remedy that the Minister was shown."""

    verbs = ("undo", "revert")
    usage = {"minister undo 41, 43 because Judgement 4": "reverse entries, amendments included"}
    asks = Asks.FIRST
    rests_on = (*DECK_KEYS, "points")

    entries: tuple[int, ...]
    reason: str
    differences: tuple[str, ...] | None = None  # those that the Minister was shown

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        entries = [form.entry()]
        while not form.is_done() and len(entries) <= MOST_ENTRIES:
            if form.take("to", "through", "-", "–"):
                if not (later := range(entries[-1] + 1, form.entry() + 1)):
                    raise Refusal('Write a range from its earliest entry, as in "41-43".')
                entries += later[:MOST_ENTRIES]
            else:
                form.take("and", "&")
                entries.append(form.entry())
        if len(entries) > MOST_ENTRIES:
            raise Refusal(f"Undo at most {MOST_ENTRIES} entries at once.")
        return cls(tuple(entries), form.reason())

    def spelled(self, state: State) -> tuple[str, ...]:
        return "undo", listed(map(str, self.entries)), because(self.reason)

    def in_full(self, context: CommandContext) -> Self:
        self.check_authority(context)
        if self.differences is not None:
            return self
        return self.but(differences=self._plan(context).differences)

    def actions(self, context: CommandContext) -> list[Action]:
        if not set(self._plan(context).differences) <= set(self.differences or ()):
            raise Refusal("Cards or points have moved since it was spelled out. Send it again.")
        return [UndoEntries(self.entries, self.reason, nearest=bool(self.differences))]

    def will_do(self, context: CommandContext) -> Answer:
        return Answer("undo.will_undo", self._plan(context))

    def must_be_seen(self) -> bool:
        return True

    def outcome(self, context: CommandContext, after: State) -> Answer:
        return Answer("minister.undone", sorted(set(self.entries)))

    def _plan(self, context: CommandContext) -> Plan:
        """Work out the nearest remedy, and keep nothing."""
        exact = UndoEntries(self.entries, self.reason)
        differences: tuple[str, ...] = ()
        try:
            entry, after = context.decide(exact, "minister")
        except Inexact as inexact:
            differences = inexact.differences
            entry, after = context.decide(exact.but(nearest=True), "minister")
        return Plan(entry.events, list(_steps(entry, after)), differences)


def _steps(entry: Entry, state: State) -> Iterator[str]:
    for event in entry.events:
        if isinstance(event, Moved):
            giver, taker = map(state.place_name, (event.source, event.destination))
            yield f"{listed(event.cards)}: from {giver} to {taker}."
        elif isinstance(event, Paid):
            yield f"{state.name(event.player)}'s points: {event.points:+d}."
        elif isinstance(event, Amended):
            yield from event.sentences()
