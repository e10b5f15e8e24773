"""Where the chart of points puts things, in percent, so that it stretches to fit any screen."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from rules.engine.views import Public

MOST_STEPS = 5  # on either axis: a phone has room for no more labels


class Chart(NamedTuple):
    """The labels and lines of the chart, each with its place."""

    across: dict[int, float]  # the nweeks that are labelled
    down: dict[int, float]  # the points that are labelled
    lines: dict[int, list[tuple[float, float]]]  # for each player, from when e joined


def chart(nweeks: Sequence[Public]) -> Chart | None:
    """Chart the standings at the end of these nweeks. None until there are two to join."""
    first, last, players = nweeks[0].nweek, nweeks[-1].nweek, nweeks[-1].roster
    if first == last or not players:
        return None
    standings = {game.nweek: game.standings for game in nweeks}
    every = [0, *(points.get(player, 0) for points in standings.values() for player in players)]
    rise, stride = _step(max(every) - min(every)), _step(last - first)
    levels = range(min(every) // rise * rise, max(*every, 1) + rise, rise)

    def x(nweek: int) -> float:
        return round(100 * (nweek - first) / (last - first), 2)

    def y(points: int) -> float:
        return round(100 - 100 * (points - levels[0]) / (levels[-1] - levels[0]), 2)

    return Chart(
        {nweek: x(nweek) for nweek in range(first, last + 1) if nweek % stride == 0},
        {points: y(points) for points in levels},
        {
            player: [
                (x(n), y(points[player])) for n, points in standings.items() if player in points
            ]
            for player in players
        },
    )


def _step(span: int) -> int:
    """The least round number that covers the span in few enough steps."""
    round_numbers = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step: int = next(each for each in round_numbers if each * MOST_STEPS >= span)
    return step
