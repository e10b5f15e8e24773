"""The actions that run a rule: a player's move, the Minister's command, an event and a timer."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import takewhile

from rules.errors import Refusal, suggestion
from rules.games.scripts import events
from rules.games.scripts.evaluating import Fault
from rules.games.scripts.events import Ran, Runs
from rules.games.scripts.running import Run, WouldDraw
from rules.games.scripts.settings import MOST_TYPED, Arguments, Rule, label_in, rules, standstill
from rules.model.action import Action, Decision, Deed, Move
from rules.model.cards import Card
from rules.model.deck import is_among
from rules.model.registry import is_forbidden
from rules.model.state import Event, State
from rules.model.text import one_line
from rules.model.transfers import check_different, check_exist, check_held
from rules.office.dealing import Dealt
from rules.office.debts import Owed, must_wait, next_round
from rules.office.lottery import Picked

_FEW_STEPS = 10_000


class Make(Move, frozen=True, tag="scripts.make/1"):
    """Make the move that a rule gives the players."""

    what = "a rule's move"
    waits_for_draws = True

    rule: str
    arguments: Arguments

    def decide(self, decision: Decision) -> None:
        state = decision.state
        rule = _checked(state, self.rule, "move", self.arguments)
        state.check_playing(self.player)
        if self.player == state.dealer:
            raise Refusal("The Dealer makes no moves.")
        if self.player in _of_kind(rule, self.arguments, "other player"):
            raise Refusal("Name a player other than yourself.")
        own = _own_cards(rule, self.arguments)
        check_different(own)
        check_held(state, self.player, own)
        if not is_forbidden(decision, as_deed(self.player, self.rule, rule, self.arguments)):
            run(decision, Ran(self.rule, "move", self.player, {"me": self.player} | self.arguments))


class Command(Action, frozen=True, tag="scripts.command/1"):
    """Run a rule that waits for the Minister's word."""

    waits_for_draws = True

    rule: str
    arguments: Arguments
    reason: str

    def decide(self, decision: Decision) -> None:
        _checked(decision.state, self.rule, "minister", self.arguments)
        reason = self.reason and one_line(self.reason, "A reason")
        run(decision, Ran(self.rule, "minister", 0, self.arguments), reason)


class Trigger(Action, frozen=True, tag="scripts.trigger/1"):
    """Run a rule that an event has set off."""

    is_set_off = True

    rule: str
    on: str
    arguments: Arguments

    def decide(self, decision: Decision) -> None:
        rule = rules(decision.state.ruleset).get(self.rule)
        if rule and rule.enabled and self.on in rule.on:
            run(decision, Ran(self.rule, self.on, _me(self.arguments), self.arguments))


class Ring(Action, frozen=True, tag="scripts.ring/1"):
    """Run the timer that is next, if its time has come."""

    waits_for_draws = True

    number: int

    def decide(self, decision: Decision) -> None:
        state = decision.state
        timer = next(iter(Runs.of(state).due(state.at)), None)
        if not timer or timer.number != self.number or standstill(state):
            return
        decision.record(events.TimerSpent(timer))
        if rules(state.ruleset)[timer.rule].enabled:
            run(decision, Ran(timer.rule, "timer", _me(timer.arguments), timer.arguments))


class RunOwed(Owed, frozen=True, tag="scripts.owed/1"):
    """A run waits for the beacon. Nothing of it is done until the round comes."""

    what = "the run of a rule"
    holds_up = True

    rule: str
    on: str
    player: int
    arguments: Arguments
    reason: str

    def concerns(self) -> tuple[int, ...]:
        return (self.player,) if self.on == "move" else ()

    def settle(self, decision: Decision, then: State, randomness: str) -> None:
        decision.randomness = randomness
        try:
            run(
                decision, Ran(self.rule, self.on, self.player, self.arguments), self.reason, then.at
            )
        except Refusal as refusal:  # A table's prize, which does not wait, may have changed points.
            player = self.player or decision.state.in_office().dealer
            decision.record(events.Forbidden(player, self.rule, "move", str(refusal)))


def run(decision: Decision, ran: Ran, reason: str = "", now: datetime | None = None) -> None:
    """Record a whole run, or that it failed, or that it waits. A Refusal records nothing.

    Under a beacon any script with a draw in it waits, since whether it gets there may be a secret.
    """
    scratch = replace(decision, events=[])
    for event in (ran, *_news(decision.state, ran, reason)):
        scratch.record(event)
    running = Run(scratch, ran, now or decision.state.at)
    if take_old_failure(decision, running):
        return
    waits = running.checked.script.draws and must_wait(decision)
    try:
        running.go()
    except WouldDraw:
        pass
    except Fault as fault:
        if not waits:
            decision.record(ran)
            _use_up_draws(decision, scratch.events)
            record_fault(decision, running, fault)
            return
    if waits:
        owed = RunOwed(next_round(decision), ran.rule, ran.on, ran.player, ran.arguments, reason)
        decision.record(owed)
    else:
        decision.events += scratch.events
        decision.state = scratch.state


def record_fault(decision: Decision, running: Run, fault: Fault) -> None:
    """Tell the forum which rule failed, and the Minister why."""
    rule, dealer = running.ran.rule, decision.state.in_office().dealer
    decision.record(events.Failed(rule))
    decision.record(events.Explained(rule, running.line, str(fault), dealer, running.mover))


def take_old_failure(decision: Decision, running: Run, *then: Event) -> bool:
    """In an audit, take a run's failure from its entry, if an earlier release could have failed it.

    Those failed a run at any slip, and at far fewer steps. `then` must come next in the entry.
    """
    ran, rest = running.ran, decision.recorded[len(decision.events) :]
    begun = list(takewhile(lambda it: it == ran or isinstance(it, Picked), rest))
    match rest[len(begun) : len(begun) + 2 + len(then)]:
        case [events.Failed(ran.rule), events.Explained(), *after] as ending if after == [*then]:
            again = Run(replace(running.decision, events=[], recorded=()), ran, running.now)
            with suppress(Refusal, Fault, WouldDraw):
                again.go()
            if again.has_slipped or again.steps > _FEW_STEPS:
                for event in (*begun, *ending):
                    decision.record(event)
                return True
    return False


def as_deed(player: int, name: str, rule: Rule, arguments: Arguments) -> Deed:
    """A rule's move, as the rules that come before it and after it are told of it."""
    targets = _named_players(rule, arguments)
    return Deed("move", player, _own_cards(rule, arguments), move=name, targets=targets)


def _own_cards(rule: Rule, arguments: Arguments) -> tuple[Card, ...]:
    """The cards of eirs that the mover has named."""
    named = _of_kind(rule, arguments, "my card", "my cards")
    return tuple(card for cards in named if isinstance(cards, tuple) for card in cards)


def _named_players(rule: Rule, arguments: Arguments) -> tuple[int, ...]:
    """The players whom a command names."""
    named = _of_kind(rule, arguments, "player", "other player")
    return tuple(dict.fromkeys(each for each in named if isinstance(each, int)))


def _news(state: State, ran: Ran, reason: str) -> list[Event]:
    """The event by which the report lists a command."""
    rule = rules(state.ruleset)[ran.rule]
    if ran.on not in ("move", "minister"):
        return []
    players = _named_players(rule, ran.arguments)
    if ran.on == "minister":
        return [events.Commanded(ran.rule, () if rule.secret else players, reason)]
    if rule.secret:
        return [events.MadeInSecret(ran.player, ran.rule)]
    return [events.Made(ran.player, ran.rule, players)]


def _use_up_draws(decision: Decision, undone: list[Event]) -> None:
    """Count a failed run's deals, or a player who made it fail would know eir next card."""
    for event in undone:
        if isinstance(event, Dealt):
            decision.record(Picked(event.taker or 0, event.cards))


def _checked(state: State, name: str, event: str, arguments: Arguments) -> Rule:
    """Return the rule that a command names, or refuse unless it can run with these arguments."""
    every = {key: rule for key, rule in rules(state.ruleset).items() if event in rule.on}
    if not (rule := every.get(name)):
        raise Refusal(f'There is no move "{name}".{suggestion(name, every)}')
    if not rule.enabled:
        raise Refusal(f'The rule "{name}" is switched off.')
    if why := standstill(state):
        raise Refusal(f"No rule runs while {why}.")
    if list(arguments) != list(rule.args):
        raise _amended(name)
    for key, kind in rule.args.items():
        _check_argument(state, name, kind, arguments[key])
    return rule


def _check_argument(state: State, name: str, kind: str, value: object) -> None:
    match kind, value:
        case "player" | "other player", int(player):
            state.check_playing(player)
        case "number", int(number):
            if not 0 <= number <= MOST_TYPED:
                raise Refusal(f"Give a number from 0 to {MOST_TYPED:,}.")
        case "back", str(back):
            if back not in state.ruleset.packs:
                raise Refusal(f"There is no {back} Pack.")
        case "card" | "my card" | "my cards", tuple(cards) if kind == "my cards" or len(cards) == 1:
            check_exist(state, cards)
        case _, (Card() as card,) if label := label_in(kind):
            if not is_among(card, (label,)):
                raise Refusal(f"{card} does not fit. Name a card that is {label}.")
        case _:
            raise _amended(name)


def _amended(name: str) -> Refusal:
    return Refusal(f'The rule "{name}" has been amended, and takes other words now.')


def _of_kind(rule: Rule, arguments: Arguments, *wanted: str) -> list[object]:
    return [arguments[name] for name, kind in rule.kinds.items() if kind in wanted]


def _me(arguments: Arguments) -> int:
    me = arguments.get("me")
    return me if isinstance(me, int) else 0
