"""A spreadsheet of points from the wider nomic: a change, or a total, for each player."""

from typing import NamedTuple

from dealer.admin.sheets.source import NAME, POINTS, Field, Layout, Source
from dealer.admin.sheets.table import Record, Table, points_in
from rules.errors import Refusal
from rules.model.state import State
from rules.office import roster

_CHANGE = Field("change", "changes?|add|delta", is_number=True)
_TOTAL = Field("total", "totals?|balance", is_number=True)
_REASON = Field("reason", "reasons?")


class Score(NamedTuple):
    """One row of the sheet."""

    row: int
    player: int
    points: int
    reason: str


def read(source: Source, state: State, *, of_totals: bool) -> tuple[list[Score], list[str]]:
    """The sheet's rows, and notes on whatever else it holds. A Refusal names every faulty row."""
    exact = _TOTAL if of_totals else _CHANGE
    table = Table(source, Layout((NAME, exact, POINTS, _REASON), ((NAME,), (exact, POINTS))))
    amount = exact if exact in table.fields.values() else POINTS
    scores: list[Score] = []

    def take(record: Record) -> None:
        is_player = any(roster.lookup(state, cell.text) for cell in record.peek(NAME))
        if not is_player and record.pass_over_if_total(amount, [it.points for it in scores]):
            return
        if not (name := record.text(NAME)):
            raise Refusal("It has no name.")
        # Only a whole name will do: a sheet may list people who do not play at cards.
        if not (player := roster.lookup(state, name)):
            raise Refusal(f"There is no player called {name!r}.{roster.hint(state, name)}")
        points = record.one(amount, points_in)
        if of_totals and points is None:
            raise Refusal(f"{name} has no total. Write it, or delete the row.")
        if of_totals and any(earlier.player == player for earlier in scores):
            raise Refusal(f"{name} is in an earlier row too.")
        reason = "; ".join(cell.text for cell in record.cells(_REASON))
        scores.append(Score(record.number, player, points or 0, reason))

    notes = table.read(take, NAME, amount, failure=f"Nothing was entered from {source.path}.")
    return scores, notes
