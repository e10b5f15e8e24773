"""The public record summed up for the pages: the standings, and the terms of office."""

from dataclasses import dataclass
from typing import NamedTuple

from rules.engine.record import Moment, Record
from rules.engine.views import News, Public
from rules.office.term import Appointed, Salted, Vacated


class Place(NamedTuple):
    """A player's row in the standings."""

    place: int
    player: int
    points: int


@dataclass
class TermRecord:
    """How a term of office began and ended."""

    appointed: News
    salt: str | None = None
    vacated: News | None = None


def places(game: Public) -> list[Place]:
    """The standings, leader first. Those who are level share a place."""
    standings = game.standings
    players = sorted(game.roster, key=lambda player: -standings[player])
    points = [standings[player] for player in players]
    return [
        Place(points.index(total) + 1, player, total)
        for player, total in zip(players, points, strict=True)
    ]


def announced(record: Record) -> dict[int, Moment]:
    """The last announcement of each entry that has any. It gave the forum's letter its subject."""
    return {moment.news.entry: moment for moment in record.moments if moment.news.event.announced}


def terms(record: Record) -> list[TermRecord]:
    """Each term of office, oldest first."""
    found: list[TermRecord] = []
    for moment in record.moments:
        match moment.news.event:
            case Appointed():
                found.append(TermRecord(moment.news))
            case Salted(salt=salt):
                found[-1].salt = salt
            case Vacated():
                found[-1].vacated = moment.news
    return found
