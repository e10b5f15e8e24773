"""How often each player has done the things that the rules may limit."""

from rules.errors import Refusal
from rules.model.state import RuleState, State
from rules.model.text import times


class Uses(RuleState, frozen=True):
    """The entries and nweeks in which each player did a limited act, such as "trade"."""

    made: dict[tuple[int, str], dict[int, int]] = {}

    def known_to(self, player: int) -> "Uses":
        return Uses({key: entries for key, entries in self.made.items() if key[0] == player})


def used(state: State, player: int, limit_key: str, *, for_ever: bool = False) -> State:
    """Return the state with one more use counted. Past nweeks are forgotten, unless `for_ever`."""
    made = Uses.of(state).made
    earlier = made.get((player, limit_key), {}).items()
    kept = {entry: nweek for entry, nweek in earlier if for_ever or nweek == state.nweek}
    return Uses({**made, (player, limit_key): {**kept, state.entry: state.nweek}}).into(state)


def given_back(state: State, undone: int) -> State:
    """Return the state with the uses of an undone entry no longer counted."""
    made = {
        key: {entry: nweek for entry, nweek in entries.items() if entry != undone}
        for key, entries in Uses.of(state).made.items()
    }
    return Uses(made).into(state)


def nweeks_of_use(state: State, player: int, limit_key: str) -> list[int]:
    """The nweek of each use that still counts."""
    return [*Uses.of(state).made.get((player, limit_key), {}).values()]


def is_spent(state: State, player: int, limit_key: str, per_nweek: int) -> bool:
    """Whether a player has reached a limit for this nweek. A limit of 0 is none."""
    return 0 < per_nweek <= nweeks_of_use(state, player, limit_key).count(state.nweek)


def check_limit(state: State, player: int, limit_key: str, per_nweek: int) -> None:
    """Refuse a player who has reached a limit for this nweek. `limit_key` follows "You may"."""
    if is_spent(state, player, limit_key, per_nweek):
        raise Refusal(
            f"You may {limit_key} only {times(per_nweek)} each nweek, and have reached that limit. "
            f"Wait for nweek {state.nweek + 1}."
        )
