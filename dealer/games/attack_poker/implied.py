"""Filling in what a command at a table leaves unsaid: which table, and whose card."""

from dealer.language.command import CommandContext
from rules.errors import Refusal
from rules.games.attack_poker.events import Tables
from rules.games.attack_poker.table import Play, Table, table_of
from rules.model.cards import listed


def aimed(play: Play, table: Table) -> Play:
    """The play with its victim filled in. A table has one pack, so a card names its owner."""
    if play.victim or not play.target:
        return play
    for seat, hand in table.hands.items():
        if play.target in hand:
            return play.but(victim=seat)
    raise Refusal(f"Nobody shows {play.target}.")


def table_replied_to(context: CommandContext) -> int | None:
    """The table whose notice the message answers, if any."""
    return table_of(context.occasion or "")


def table_meant(context: CommandContext, number: int | None, likely: list[Table]) -> Table:
    """The table that is named, or else replied to, or else the only `likely` one."""
    if number := number or table_replied_to(context):
        if table := Tables.of(context.state).get(number):
            return table
        raise Refusal(f"There is no table {number}.")
    if not likely:
        raise Refusal('You are at no table. "attack new with robot" starts one.')
    if likely[1:]:
        numbers = listed(str(table.number) for table in likely)
        example = f"attack {likely[0].number} ..."
        raise Refusal(f'You are at tables {numbers}. Say which, like this: "{example}".')
    return likely[0]
