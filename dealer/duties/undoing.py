"""The duty of undoing entries."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from dealer.duties import amending
from dealer.duties.duty import DECK_KEYS, Asks, Duty
from dealer.duties.form import Form
from dealer.language.command import Answer, CommandContext
from dealer.ledger import journal
from rules.engine.undo import MOST_ENTRIES, Inexact, UndoEntries, UndoWithRuns, undone_in
from rules.errors import Refusal
from rules.model.action import Action, Entry
from rules.model.cards import Card
from rules.model.state import Event, State
from rules.model.transfers import Moved
from rules.office.amendment import remarks
from rules.office.nweek import Began


class Plan(NamedTuple):
    """What an undo would do, and how that differs from an exact reversal. It names cards."""

    events: tuple[Event, ...]
    differences: tuple[str, ...]
    warnings: list[str]
    later: list[int]  # the entries that have since used its cards
    wider: str  # the command that undoes them too, so far as they can be, or else ""


class Undo(Duty, frozen=True):
    """Reverses entries, exactly or else by the nearest remedy that the Minister was shown."""

    verbs = ("undo", "revert")
    usage = {"minister undo 41, 43 because Judgement 4": "reverse them, and the rules they set off"}
    asks = Asks.FIRST
    rests_on = (*DECK_KEYS, "points")
    short_form = "minister undo ENTRIES [ALONE? alone] because REASON"
    must_be_seen = True
    outcome_block = "minister.undone"

    entries: tuple[int, ...]
    reason: str
    differences: tuple[str, ...] | None = None  # those that the Minister was shown
    alone: bool = False  # the runs of rules that the entries set off are to stand

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        entries, alone = [form.entry()], False
        while not form.is_done() and len(entries) <= MOST_ENTRIES:
            if form.take("alone"):
                alone = True
            elif form.take("to", "through", "-", "–"):
                if not (later := range(entries[-1] + 1, form.entry() + 1)):
                    raise Refusal('Write a range from its earliest entry, as in "41-43".')
                entries += later[:MOST_ENTRIES]
            else:
                form.take("and", "&")
                entries.append(form.entry())
        if len(entries) > MOST_ENTRIES:
            raise Refusal(f"Undo at most {MOST_ENTRIES} entries at once.")
        return cls(tuple(entries), form.reason(), alone=alone)

    def in_full(self, context: CommandContext) -> Self:
        self.check_authority(context)
        if self.differences is not None:
            return self
        return self.but(differences=self._plan(context).differences)

    def actions(self, context: CommandContext) -> list[Action]:
        if not set(self._plan(context).differences) <= set(self.differences or ()):
            raise Refusal("Cards or points have moved since it was spelled out. Send it again.")
        return [self._action().but(nearest=bool(self.differences))]

    def will_do(self, context: CommandContext) -> Answer:
        return Answer("undo.will_undo", self._plan(context))

    def _action(self) -> UndoEntries:
        return (UndoEntries if self.alone else UndoWithRuns)(self.entries, self.reason)

    def _plan(self, context: CommandContext) -> Plan:
        """Work out the nearest remedy, and keep nothing."""
        exact = self._action()
        differences: tuple[str, ...] = ()
        try:
            entry, after = context.decide(exact, "minister")
        except Inexact as inexact:
            differences = inexact.differences
            entry, after = context.decide(exact.but(nearest=True), "minister")
        since = [*journal.entries(context.session, min(self.entries)), entry]
        later = _later_uses(since)
        more = [each.number for each in later if _can_be_undone(each)]
        wider = self.but(entries=(*self.entries, *more)).spell(after) if more else ""
        warnings = list(_warnings(context.state, after))
        warnings += (
            f"Only the amendment is undone. The rest of entry {it.number}, and its deal, stands."
            for it in since
            if it.number in self.entries and any(isinstance(each, Began) for each in it.events)
        )
        return Plan(entry.events, differences, warnings, [it.number for it in later], wider)


def _later_uses(since: Sequence[Entry]) -> list[Entry]:
    """The standing entries that have moved the cards of those which the last one undoes."""
    undoing, undone = undone_in(since[-1:]), undone_in(since)
    cards: set[Card] = set()
    later = []
    for entry in since:
        moved = {card for it in entry.events if isinstance(it, Moved) for card in it.cards}
        if entry.number in undoing:
            cards |= moved
        elif moved & cards and entry.number not in undone and not undone_in([entry]):
            later.append(entry)
    return later


def _can_be_undone(entry: Entry) -> bool:
    return any(it.undone_as for it in entry.events) and not any(it.by_chance for it in entry.events)


def _warnings(before: State, after: State) -> Iterator[str]:
    """What the Minister would be told if the rules were put back by an amendment."""
    old, new = before.ruleset, after.ruleset
    if old != new:
        yield from (remark for remark in remarks(old, new) if remark.startswith("Warning"))
        yield from amending.misfit_warnings(after)
    for table in ("rules", "upkeep"):
        for name in new[table]:
            if name not in old[table] and old[table]:
                yield f'"{name}" comes back at the end of the order in which rules run.'
