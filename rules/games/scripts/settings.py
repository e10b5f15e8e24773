"""A rule as an amendment writes it: its event, its arguments and its script."""

import re
from collections.abc import Collection
from typing import Annotated

from msgspec import Meta

from rules.games.scripts.syntax import calls, literal, parse
from rules.model.cards import Card
from rules.model.ruleset import NamedTable, Ruleset
from rules.model.state import State
from rules.model.values import Value
from rules.office.merging import key_of

SLOT = re.compile(r"\{([^{}]*)\}")  # an argument's place in a wording
MOST_TYPED = 1_000_000  # the largest number that a command may give

ARG_KINDS = ("player", "other player", "number", "back", "card", "my card", "my cards")
Arguments = dict[str, int | str | tuple[Card, ...]]
"""What a run begins with. A player is a number, players are "2 5", and a card is a tuple of one."""

# The events that a rule may be on, with what each gives its script besides any arguments.
GIVEN: dict[str, dict[str, str]] = {
    "move": {"me": "player"},
    "minister": {},
    "timer": {},
    "nweek ends": {},
    "nweek begins": {},
    "before move": {"me": "player", "rule": "rule", "cards": "my cards", "targets": "players"},
    "after move": {"me": "player", "rule": "rule", "cards": "my cards", "targets": "players"},
    "before reveal": {"me": "player", "cards": "my cards", "points": "number"},
    "after reveal": {"me": "player", "cards": "my cards", "points": "number"},
    "before trade": {"me": "player", "other": "player", "cards": "my cards"},
    "after trade": {"me": "player", "other": "player", "cards": "my cards"},
    "before deal": {"me": "player"},
    "after deal": {"me": "player", "cards": "my cards", "cause": "cause"},
    "after join": {"me": "player"},
}
_IF_READ = {"targets", "cause"}  # A script may also use these words for values of its own.
COMMANDS = ("move", "minister")
WITH_ARGS = (*COMMANDS, "timer")


class Rule(Value, frozen=True, omit_defaults=True):
    """One rule. docs/rule-language.md says what each key means."""

    text: str = ""
    on: tuple[str, ...] = ("move",)
    args: Annotated[dict[str, str], Meta(max_length=8)] = {}
    say: tuple[str, ...] = ()
    do: str = ""
    secret: bool = False
    reveals: tuple[str, ...] = ()
    enabled: bool = True

    def names(self, event: str) -> dict[str, str]:
        """The names that its script begins with at an event, each with its kind."""
        script = parse(self.do)
        unread = _IF_READ - (script.words - script.sets)
        given = {name: kind for name, kind in GIVEN[event].items() if name not in unread}
        return given | (self.kinds if event in WITH_ARGS else {})

    @property
    def kinds(self) -> dict[str, str]:
        """The kind of each argument, with "my card" for any such as "my Smack"."""
        return {name: "my card" if label_in(kind) else kind for name, kind in self.args.items()}


def label_in(kind: str) -> str:
    """The label in a kind of argument such as "my Smack", or else ""."""
    return "" if kind in ARG_KINDS else kind.removeprefix("my ")


rules = NamedTable("rules", Rule)  # in the order of enactment


def rules_on(state: State, event: str) -> list[str]:
    """The names of the rules that run at an event, as things stand."""
    named = [name for name, it in rules(state.ruleset).items() if event in it.on and it.enabled]
    return named if named and not standstill(state) else []


def timers_set_by(rule: Rule, ruleset: Ruleset) -> set[str | None]:
    """The names of the rules that a rule's script can have run later."""
    setting = calls(parse(rule.do).body, "later")
    return {called(rules(ruleset), str(literal(call.args[1]))) for call in setting}


def standstill(state: State) -> str | None:
    """Why no rule runs at present, if none does."""
    if not state.term:
        return "there is no Dealer"
    if state.awaits_salt:
        return "the term's salt is awaited"
    return "the Minister has paused the game" if state.clock.paused else None


def called(names: Collection[str], written: str) -> str | None:
    """Which of these names a script means. It writes "hot potato" as hot_potato."""
    if written in names:
        return written
    key = key_of(written)
    return next((name for name in names if key_of(name) == key), None)
