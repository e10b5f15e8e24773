"""The public record of a game, from which the site is made. It holds nothing secret."""

from collections.abc import Iterable
from typing import NamedTuple

from rules.engine import game, views
from rules.engine.undo import Undone
from rules.engine.views import News, Public, Report
from rules.model.action import Entry
from rules.model.state import State
from rules.office import by_hand
from rules.office.report import Corrected, Publish


class Moment(NamedTuple):
    """One piece of news, with the game as its entry left it."""

    news: News
    game: Public


class Published(NamedTuple):
    """A report or a correction of one, and the seal of its entry."""

    report: Report
    seal: bytes


class Record(NamedTuple):
    """All that has been made public, from the first entry to the last."""

    game: Public
    # Of each entry up to the last with news. Any later one would show that a secret move was made.
    seals: list[bytes]
    nweeks: list[Public]  # the game as each nweek ended, and as it is in this one
    reports: list[Published]
    moments: list[Moment]  # announced, or played face up; other news waits for its report

    def of(self, *labels: str) -> list[Moment]:
        """The moments whose events have one of these labels."""
        return [moment for moment in self.moments if moment.news.event.label in labels]

    def undone(self) -> dict[int, News]:
        """The news of each undo, by the number of the entry that it reversed."""
        every = (moment.news for moment in self.moments)
        return {news.event.entry: news for news in every if isinstance(news.event, Undone)}

    def replaced(self) -> dict[int, Report]:
        """For the entry of each report that was corrected, its last correction."""
        replaced: dict[int, Report] = {}
        correction = None
        for report, _ in reversed(self.reports):
            if correction:
                replaced[report.game.entry] = correction
            correction = (correction or report) if report.correction else None
        return replaced


def public_record(journal: Iterable[tuple[Entry, bytes]]) -> Record:
    """Fold a journal of entries and seals into its public record."""
    state, last_news = State(), 0
    nweeks: dict[int, State] = {}
    reported: list[Entry] = []
    unreported: list[Entry] = []
    seals, reports, moments = [], [], []
    for entry, seal in journal:
        state = game.fold(state, entry)
        seals.append(seal)
        if isinstance(entry.action, by_hand.OpenPosition):
            nweeks.clear()  # The count begins where the game was taken over.
        nweeks[state.nweek] = state
        unreported.append(entry)
        if isinstance(entry.action, Publish):
            reports.append(Published(views.report(state, unreported), seal))
            reported, unreported = unreported, []
        for news in views.news([entry]):
            last_news = entry.number
            if isinstance(news.event, Corrected):
                again = views.corrected(state, reported, unreported, news.event.reason)
                reports.append(Published(again, seal))
            elif news.event.announced or news.event.self_contained:
                moments.append(Moment(news, views.public(state)))
    ended = [*map(views.public, nweeks.values())]
    return Record(views.public(state), seals[:last_news], ended, reports, moments)
