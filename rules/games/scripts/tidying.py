"""What becomes of counters, piles and timers as nweeks, players, terms and rules come and go."""

from collections.abc import Callable, Iterator
from datetime import datetime

from rules.errors import Refusal
from rules.games.scripts.events import Cleared, Counted, Runs, TimerCancelled, TimerSet, seconds
from rules.games.scripts.settings import rules
from rules.model.action import Decision
from rules.model.belongings import can_hold, carried, count_of, counters
from rules.model.cards import Card
from rules.model.ruleset import Ruleset
from rules.model.state import Event, Pile, RuleState, State, Tally
from rules.office.amendment import Amended
from rules.office.nweek import ClockMended
from rules.office.roster import Left
from rules.office.term import Vacated


class Keeper(RuleState, frozen=True):
    """It keeps nothing itself, and only follows the events that call for tidying."""

    def follow(self, event: Event, before: State) -> Iterator[Event]:
        match event:
            case Amended():
                yield from _after_amendment(before, event.apply(before))
            case Left(player=player):
                yield from _emptied(before, lambda _, pile: pile.owner == player)
                for name, owner, key, tally in _tallies(before):
                    if player == owner or str(player) == key:
                        yield Counted(name, owner, key, tally, None)
            case Vacated():
                yield from _emptied(before, lambda *_: True)
                kept = counters(before.ruleset)
                if secret := tuple(name for name in before.counters if kept[name].secret):
                    yield Cleared(secret)
            case ClockMended():
                yield from _brought_back(before, before.at)


def reset(decision: Decision) -> None:
    """Clear the counters that last an nweek."""
    kept = counters(decision.state.ruleset)
    if names := tuple(name for name in decision.state.counters if kept[name].resets == "nweek"):
        decision.record(Cleared(names))


def check_fit(state: State, ruleset: Ruleset) -> None:
    """Refuse to change the arguments of a rule whose timers wait."""
    old, new = rules(state.ruleset), rules(ruleset)
    for name in dict.fromkeys(timer.rule for timer in Runs.of(state).timers.values()):
        if name in new and "timer" in new[name].on and new[name].args != old[name].args:
            raise Refusal(
                f"rules.{name}.args cannot change while its timers wait. Wait for them, or repeal "
                "it, which cancels them, and enact it under another name."
            )


def _after_amendment(before: State, after: State) -> Iterator[Event]:
    deck, old, new = after.ruleset.deck, counters(before.ruleset), counters(after.ruleset)
    yield from _emptied(before, lambda card, pile: card not in deck or not can_hold(after, pile))
    for name, owner, key, tally in _tallies(before):
        is_same = name in new and (new[name].of, new[name].per) == (old[name].of, old[name].per)
        # One that has run out must not come back under a longer life.
        has_run_out = is_same and new[name] != old[name] and not count_of(before, name, owner, key)
        if not is_same or has_run_out:
            yield Counted(name, owner, key, tally, None)
    for timer in Runs.of(before).timers.values():
        rule = rules(after.ruleset).get(timer.rule)
        if not rule or "timer" not in rule.on:
            yield TimerCancelled(timer)


def _emptied(state: State, goes: Callable[[Card, Pile], bool]) -> Iterator[Event]:
    """The events that send these cards from their piles to the pool."""
    going: dict[Pile, list[Card]] = {}
    for card, pile in state.piled.items():
        if goes(card, pile):
            going.setdefault(pile, []).append(card)
    return (carried(cards, pile, None, "return") for pile, cards in going.items())


def _brought_back(state: State, now: datetime) -> Iterator[Event]:
    """The events that give a timer or a counter that was set by a fast clock its time from now."""
    for timer in Runs.of(state).timers.values():
        if timer.due > (due := seconds(now) + timer.hours * 3600):
            yield TimerSet(timer.but(due=due))
    for name, owner, key, tally in _tallies(state):
        if tally.at > now:
            yield Counted(name, owner, key, tally, tally.but(at=now))


def _tallies(state: State) -> Iterator[tuple[str, int, str, Tally]]:
    for name, owners in state.counters.items():
        for owner, cells in owners.items():
            yield from ((name, owner, key, tally) for key, tally in cells.items())
