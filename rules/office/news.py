"""The kind of event by which the forum hears of the office."""

from rules.model.state import Event


class OfficeNews(Event, frozen=True):
    """News of the office, which is announced at once and listed in the report."""

    public = True
    announced = True
    heading = "The office"
