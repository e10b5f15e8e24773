"""Attack Poker for the robots of `dealer play`, who are on the roster and so move by mail."""

from dealer.games.attack_poker.moves import spelled
from rules.games.attack_poker import robot
from rules.games.attack_poker.events import Tables
from rules.model.state import State


def move(view: State, player: int) -> str | None:
    """Join any table that will have the robot, and play as a table's own robot would."""
    tables = Tables.of(view)
    for table in tables.running.values():
        if player in table.invited or table in tables.open_to(player):
            return f"attack {table.number} join"
        if table.mover == player and table.in_hand:
            play = robot.play(table, player, table.in_hand)
            return f"attack {table.number} {spelled(play, view)}"
        if table.mover == player:
            return f"attack {table.number} draw {robot.source(table, player)}"
    return None
