"""The model's schedule: when the next nweek is due."""

from datetime import timedelta

from tests.simulation.model.position import START

PERIOD = timedelta(days=4)
FIRST = START + PERIOD


def date_after(moment):
    date = FIRST
    while date <= moment:
        date += PERIOD
    return date


class Schedule:
    def __init__(self):
        self.next, self.is_paused = FIRST, False

    def is_due(self, now):
        return not self.is_paused and self.next <= now

    def advance(self, now):
        """Missed dates make one advance, and one by hand takes the place of the next date."""
        is_early = not self.is_paused and not self.is_due(now)
        self.skip_to(date_after(now) if is_early else now)

    def skip_to(self, moment):
        self.next = max(self.next, date_after(moment))

    def mend(self, now):
        self.next = min(self.next, date_after(now))
