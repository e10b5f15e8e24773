"""What a preview may show of enacted rules: only what its reader could work out for emself."""

from typing import Any

from dealer.language.command import Answer, CommandContext
from rules.engine import codec, game, views
from rules.games.scripts import powers
from rules.games.scripts.events import Failed, Ran
from rules.games.scripts.settings import rules, rules_on
from rules.model.action import Action, Entry
from rules.model.state import Event, State
from rules.office import agenda
from rules.office.amendment import Amended

# No rule reads the journal, and no draw is ever shown, so any secret will do.
NO_LEDGER: dict[str, Any] = {"past": lambda _: (), "secret": lambda _: b""}


def is_blind(entry: Entry, state: State) -> bool:
    """Whether to foretell an entry would show a secret or a draw for free."""
    ran = (event.rule for event in entry.events if isinstance(event, Ran))
    is_uncertain = any(event.by_chance or isinstance(event, Failed) for event in entry.events)
    return is_uncertain or any(powers.is_blind(rule, state) for rule in ran)


def may_show_secrets(state: State, deed: str, *own_rule: str) -> bool:
    """Whether a rule that can refuse a "reveal" or a "move" can show what its player cannot see."""
    judges = (*own_rule, *rules_on(state, f"before {deed}"))
    return any(not flow.is_own for flow in powers.shown_by(judges, state.ruleset))


def changes_runs(event: Amended, deed: str) -> bool:
    """Whether an amendment changes what runs before or after a "reveal", "trade" or "move"."""
    was, now = (
        [rule for rule in rules(each).values() if {f"before {deed}", f"after {deed}"} & {*rule.on}]
        for each in (event.was(), event.ruleset)
    )
    return was != now


def with_runs(preview: Answer, context: CommandContext, action: Action) -> Answer:
    """A move's preview, and what the rules that it sets off would tell its player.

    The player must know the whole effect of the move itself, since a rule could show it.
    """
    _, state = context.decide(action, "player")
    told: list[Event] = []
    is_cut_short = False
    while not is_cut_short and (job := agenda.ready(state)):
        run, state = game.decide(
            state, codec.decode_action(job.action), at=state.at, actor=job.actor, **NO_LEDGER
        )
        is_cut_short = is_blind(run, state)
        told += () if is_cut_short else views.told(run).get(context.player, ())
    facts = {"preview": preview, "told": told, "is_cut_short": is_cut_short}
    return Answer("scripts.and_then", facts) if told or is_cut_short else preview
