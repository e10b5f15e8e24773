"""Open Trades, as `dealer state` shows them to an admin."""

from collections.abc import Iterator, Mapping
from typing import Any

from rules.games.trading.events import Trades
from rules.model.state import SecretLookup, State


def facts(state: State, secret: SecretLookup) -> dict[str, Any]:
    """Every standing step, as JSON."""
    return {"steps": [step.described(state) for step in Trades.of(state).steps]}


def shown(facts: Mapping[str, Any]) -> Iterator[str]:
    """The same facts, for a terminal."""
    if facts["steps"]:
        yield "\n  ".join(["\nSteps in open Trades:", *facts["steps"]])
