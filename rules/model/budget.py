"""A budget for all the work that one proposal may cause, so that none can hold up the game.

Work is counted in steps of about a microsecond, and never by the clock. Outside one it is free.
"""

from contextvars import ContextVar

STEPS_FOR_A_PROPOSAL = 2_000_000


class OverBudget(Exception):
    """The budget is spent. It is no Refusal, so that no search or trial takes it for an answer."""


class Budget:
    """The steps that are left. Work is charged to it inside a `with`, which may come again."""

    def __init__(self, steps: float | None = None) -> None:
        self.steps = steps or STEPS_FOR_A_PROPOSAL

    def __enter__(self) -> None:
        self._token = _OPEN.set(self)

    def __exit__(self, *_: object) -> None:
        _OPEN.reset(self._token)


_OPEN: ContextVar[Budget | None] = ContextVar("budget", default=None)


def spend(steps: int) -> None:
    """Count some work against the budget that is open, if one is."""
    if budget := _OPEN.get():
        budget.steps -= steps
        if budget.steps < 0:
            raise OverBudget
