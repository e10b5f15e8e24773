"""Released names that the product no longer needs, kept for code that was written against them."""

from dataclasses import dataclass

from dealer.commands import catalogue, general, minister
from dealer.games.attack_poker import commands as attack_poker
from dealer.games.attack_poker import pages as attack_poker_pages
from dealer.games.pooker import commands as pooker
from dealer.games.pooker import pages as pooker_pages
from dealer.games.trading import commands as trading
from dealer.site.summaries import places
from rules.engine.record import Record
from rules.engine.views import News
from rules.games.trading.events import Step
from rules.model.state import State

TOPICS = {
    "pooker": pooker,
    "trading": trading,
    "attack": attack_poker,
    "mail": general,
    "minister": minister,
}
COMMANDS = list(catalogue.all_commands())
OPENERS = catalogue.openers()


@dataclass
class Standing:
    place: int
    player: int
    points: int
    showdowns: int
    tables_won: int


def standings(record: Record) -> list[Standing]:
    showdowns = pooker_pages.columns(record)["Showdowns"]
    won = attack_poker_pages.columns(record)["Tables won"]
    return [Standing(*row, showdowns[row.player], won[row.player]) for row in places(record.game)]


def undone(record: Record) -> dict[int, News]:
    return record.undone()


def step_text(now: State, step: Step) -> str:
    return step.described(now)
