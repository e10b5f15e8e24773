"""The model's post office: which commands of a message count, and when a code is needed.

A command is a tuple: ("reveal", cards, claim, anyway), ("state", partner or None),
("offer", partner, give, get), ("cancel", partner), or ("ask", text), which changes nothing.
"""

from copy import deepcopy
from dataclasses import dataclass

from tests.simulation.model.game import Refused

CODE_HOURS = 7 * 24


@dataclass(eq=False)
class Message:
    author: str
    commands: list
    has_run: bool = False
    is_posted: bool = False


@dataclass(eq=False)
class Code:
    message: Message
    commands: list
    public: bool
    hour: int
    era: int
    turns: dict
    is_void: bool = False


class Post:
    def __init__(self, game, *, has_forum):
        self.game, self.has_forum, self.hour = game, has_forum, 0

    def arrive(self, message, *, public, proven):
        """Returns the code that the author is asked for, if any."""
        if message.author not in self.game.points or message.has_run:
            return None
        message.has_run = True
        return self._run(message, message.commands, public, proven)

    def confirm(self, player, code):
        if player != code.message.author or player not in self.game.points or code.is_void:
            return
        code.is_void = True
        is_fresh = all(self.game.turns[key] == turn for key, turn in code.turns.items())
        if is_fresh and code.era == self.game.era and self.hour - code.hour < CODE_HOURS:
            self._run(code.message, code.commands, code.public, proven=True)

    def _run(self, message, commands, public, proven):
        player = message.author
        try:
            for place, command in enumerate(commands):
                if not proven and self._needs_proof(player, command, public):
                    self._do(deepcopy(self.game), player, command, public)
                    return self._code(message, commands[place:], public)
                self._do(self.game, player, command, public)
        except Refused:
            pass
        return None

    def _needs_proof(self, player, command, public):
        match command:
            case ("ask", _):
                return False
            case ("state", _) if self.has_forum and not public:
                return False
            case ("state", None):
                return self.game.trades.waiting_for_statement(player) is not None
            case ("state", partner):
                return self.game.trades.has(player, partner, "offer")
        return True

    def _code(self, message, commands, public):
        steps = [command for command in commands if command[0] in ("state", "offer", "cancel")]
        keys = [(message.author, step[1]) for step in steps]
        turns = {key: self.game.turns[key] for key in keys}
        return Code(message, commands, public, self.hour, self.game.era, turns)

    def _do(self, game, player, command, public):
        stated = public or not self.has_forum
        match command:
            case ("reveal", cards, claim, anyway):
                game.reveal(player, cards, claim, anyway)
            case ("state", partner) if stated:
                game.state_trade(player, partner)
            case ("offer", partner, give, get):
                game.offer(player, partner, give, get, stated=stated)
            case ("cancel", partner):
                game.cancel(player, partner)
