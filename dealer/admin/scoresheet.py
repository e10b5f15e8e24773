"""A spreadsheet of points from the wider nomic: a change, or a total, for each player."""

from pathlib import Path
from typing import NamedTuple

from dealer.admin import workbook, worksheet
from dealer.admin.worksheet import NAME_HEADINGS, POINTS_HEADINGS, heading_key, points_in
from rules.errors import Refusal
from rules.model.state import State
from rules.office import roster

_CHANGES = ("change", "changes", "add", "delta")
_TOTALS = ("total", "totals", "balance")


class Score(NamedTuple):
    """One row of the sheet."""

    row: int
    player: int
    points: int
    reason: str


def read(path: Path, state: State, *, of_totals: bool) -> list[Score]:
    """Read the whole sheet, or raise a Refusal that names every faulty row."""
    title, exact = ("total", _TOTALS) if of_totals else ("change", _CHANGES)
    needed = {"name": NAME_HEADINGS, f"{title} (or points)": exact + POINTS_HEADINGS}
    sheet = worksheet.read(path, needed)
    headings = [heading_key(cell) for cell in sheet.headings]
    amounts = exact if set(exact).intersection(headings) else POINTS_HEADINGS
    columns = [_column(headings, any_of) for any_of in (NAME_HEADINGS, amounts, ("reason",))]
    scores: list[Score] = []
    faults = []
    for number, cells in sheet.rows.items():
        name, amount, reason = (cells[at] if 0 <= at < len(cells) else "" for at in columns)
        try:
            if any(cells[len(headings) :]):
                raise Refusal("It has more cells than there are headings.")
            player = roster.find(state, name)
            if sheet.is_workbook:
                workbook.check_has_points(cells, number, columns[1])
            if of_totals and not amount:
                raise Refusal(f"{name} has no total. Write it, or delete the row.")
            if of_totals and any(score.player == player for score in scores):
                raise Refusal(f"{name} is in an earlier row too.")
            scores.append(Score(number, player, points_in(amount), reason))
        except Refusal as fault:
            faults.append(f"Row {number}: {fault}")
    if faults:
        raise Refusal("\n  ".join([f"Nothing was entered from {path}.", *faults]))
    if not scores:
        raise Refusal(f"{path} has headings but no players.")
    return scores


def _column(headings: list[str], any_of: tuple[str, ...]) -> int:
    """The place of the column with one of these headings, or -1."""
    places = [place for place, heading in enumerate(headings) if heading in any_of]
    if len(places) > 1:
        raise Refusal(f"More than one column gives the {any_of[0]}. Keep one.")
    return places[0] if places else -1
