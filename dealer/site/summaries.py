"""The record, sorted the ways in which the pages tell it: by player, by table and by term."""

from collections import Counter
from dataclasses import dataclass

from rules.engine.record import Moment, Record
from rules.engine.undo import Undone
from rules.engine.views import News
from rules.games.attack_poker.events import Ended, Played, Resigned, Started, Tables
from rules.games.pooker.actions import Revealed
from rules.office.term import Appointed, Salted, Vacated


@dataclass
class Standing:
    place: int
    player: int
    points: int
    showdowns: int
    tables_won: int


@dataclass
class TableGame:
    moves: list[Moment]  # the deal, and every change to the board since
    secret: str | None = None


@dataclass
class TermRecord:
    appointed: News
    salt: str | None = None
    vacated: News | None = None


def standings(record: Record) -> list[Standing]:
    """Those who are level share a place."""
    game, reversed_entries = record.game, undone(record)
    players = sorted(game.roster, key=lambda player: -game.points[player])
    points = [game.points[player] for player in players]
    showdowns = Counter(
        news.event.player
        for news in (moment.news for moment in record.moments)
        if isinstance(news.event, Revealed) and news.entry not in reversed_entries
    )
    won = Counter(winner for table in Tables.of(game).ended.values() for winner in table.winners)
    return [
        Standing(points.index(total) + 1, player, total, showdowns[player], won[player])
        for player, total in zip(players, points, strict=True)
    ]


def undone(record: Record) -> dict[int, News]:
    """The reversal of each entry that has one."""
    every = (moment.news for moment in record.moments)
    return {news.event.entry: news for news in every if isinstance(news.event, Undone)}


def games(record: Record) -> dict[int, TableGame]:
    """By table, for those at which play began."""
    played: dict[int, TableGame] = {}
    for moment in record.moments:
        match event := moment.news.event:
            case Started():
                played[event.table] = TableGame([moment])
            case Played() | Resigned():
                played[event.table].moves.append(moment)
            case Ended():
                played[event.table].secret = event.secret
    return played


def terms(record: Record) -> list[TermRecord]:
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
