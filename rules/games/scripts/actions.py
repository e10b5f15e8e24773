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
from rules.model.cards import Card, is_among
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
        others = (self.arguments[key] for key, kind in rule.args.items() if kind == "other player")
        if self.player in others:
            raise Refusal("Name a player other than yourself.")
        deed = as_deed(self.player, self.rule, rule, self.arguments)
        check_different(deed.cards)
        check_held(state, self.player, deed.cards)
        if not is_forbidden(decision, deed):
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
        ran = Ran(self.rule, self.on, self.player, self.arguments)
        try:
            run(decision, ran, self.reason, then.at)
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
            # Its deals count as drawn, or a player who made it fail would know eir next card.
            for dealt in (event for event in scratch.events if isinstance(event, Dealt)):
                decision.record(Picked(dealt.taker or 0, dealt.cards))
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
    """A rule's command, with the cards of eir own and the players that its sender has named."""
    cards: list[Card] = []
    players: list[int] = []
    for key, kind in rule.kinds.items():
        match kind, arguments[key]:
            case "my card" | "my cards", tuple(own):
                cards += own
            case "player" | "other player", int(named) if named not in players:
                players.append(named)
    return Deed("move", player, tuple(cards), move=name, targets=tuple(players))


def _news(state: State, ran: Ran, reason: str) -> list[Event]:
    """The event by which the report lists a command."""
    rule = rules(state.ruleset)[ran.rule]
    if ran.on not in ("move", "minister"):
        return []
    players = as_deed(ran.player, ran.rule, rule, ran.arguments).targets
    if ran.on == "minister":
        return [events.Commanded(ran.rule, () if rule.secret else players, reason)]
    if rule.secret:
        return [events.MadeInSecret(ran.player, ran.rule)]
    return [events.Made(ran.player, ran.rule, players)]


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


def _me(arguments: Arguments) -> int:
    me = arguments.get("me")
    return me if isinstance(me, int) else 0
