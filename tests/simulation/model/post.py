"""The model's post office: which commands of a message count, and when a code is needed.

A command is a tuple: ("reveal", cards, claim, anyway), ("state", partner or None),
("offer", partner, give, get), ("cancel", partner), ("make", partner, move, cards), or one that
changes nothing: ("ask", text) or ("preview", command, text).
"""

from collections import Counter
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field

from tests.simulation.model.cards import back_of
from tests.simulation.model.game import Refused, hands_in, need

CODE_HOURS = 7 * 24


@dataclass(eq=False)
class Message:
    """One message, however many copies of it come."""

    author: str
    commands: list
    has_come: bool = False
    is_posted: bool = False
    is_proven: bool = False
    codes: list = field(default_factory=list)
    unposted: list = field(default_factory=list)  # statements that wait for the list's copy


@dataclass(eq=False)
class Code:
    message: Message
    commands: list
    hour: int
    occasion: list  # it is stale once this has changed
    amendments: int  # how many there had been
    is_used: bool = False
    is_exposed: bool = False


def partners(commands, kinds=("state", "offer", "cancel", "make")):
    return [each[1] for each in commands if each[0] in kinds and each[1]]


def at_stake(command, rules):
    """What the rules say of a command. An amendment that changes this voids its code."""

    def section(name):
        return {key: value for key, value in rules.items() if key.startswith(f"{name}.")}

    match command:
        case ("reveal", cards, claim, _):
            if not all(map(back_of, cards)):
                return section("pooker")
            if len(cards) > 5 or any(back_of(card) not in rules["pooker.backs"] for card in cards):
                return None
            hands = hands_in(cards, rules)
            best = max(hands, key=hands.get, default=None)
            return best, hands.get(best), claim in hands
        case ("make", _, name, cards):
            move, limit = Counter(rules[f"moves.{name}"]), rules["hand_limit"]
            exist = [back_of(card) in rules["packs"] for card in cards]
            gets = (move["deal"] or move["take"]) and limit
            return (
                move,
                exist,
                gets,
                move["deal"] and rules["dealing.backs"],
                move["give"] and not limit,
            )
        case ("offer", _, give, get):
            return section("trading"), [back_of(card) in rules["packs"] for card in give + get]
        case ("state" | "cancel", _):
            return section("trading")
    return None


class Post:
    def __init__(self, game, *, has_forum):
        self.game, self.has_forum, self.hour = game, has_forum, 0

    def arrive(self, message, *, public, proven):
        """One copy comes. Any code that its author is asked for joins `message.codes`."""
        if message.author not in self.game.points:
            return
        unused = [code for code in message.codes if not code.is_used]
        is_first, is_first_post = not message.has_come, public and not message.is_posted
        message.has_come, message.is_posted = True, message.is_posted or public
        if is_first:
            message.is_proven = proven
            self._run(message, message.commands, proven)
            return
        if is_first_post:
            statements = (  # one at a time, since each may settle the Trade of the next
                ("state", partner)
                for partner, endings in message.unposted
                if endings == self.game.endings[message.author, partner]
                and partner in (None, *self.game.points)
            )
            self._run(message, statements, proven or message.is_proven)
        if proven and unused and self._is_live(unused[0]):
            self._redeem(unused[0])

    def confirm(self, player, code):
        if self._is_live(code) and player == code.message.author and player in self.game.points:
            self._redeem(code)

    def _is_live(self, code):
        return not code.is_used and not code.is_exposed and self.hour - code.hour < CODE_HOURS

    def _redeem(self, code):
        since = self.game.amendments[code.amendments :]
        if any(
            at_stake(it, old) != at_stake(it, new) for old, new in since for it in code.commands
        ):
            return
        if code.occasion == self._occasion(code.message.author, code.commands):
            code.is_used = code.message.is_proven = True
            self._run(code.message, code.commands, proven=True)

    def _occasion(self, player, commands):
        game = self.game
        pairs = [(player, partner) for partner in partners(commands, ("state", "offer", "cancel"))]
        trades = [(game.offers_made[pair], game.endings[pair]) for pair in pairs]
        return [game.era, *trades, *(partner in game.points for partner in partners(commands))]

    def _run(self, message, commands, proven):
        player, held = message.author, []
        stated = message.is_posted or not self.has_forum
        with suppress(Refused):
            for written in commands:
                need(self._is_readable(written))
                command = self._in_full(player, written)
                if held:
                    held.append(command)
                elif not proven and self._needs_proof(player, command, stated):
                    self._do(deepcopy(self.game), player, command, stated)
                    held.append(command)
                else:
                    endings = self.game.endings[player, command[1]]
                    self._do(self.game, player, command, stated)
                    if command[0] in ("state", "offer") and not stated:
                        message.unposted.append((command[1], endings))
        if held:
            occasion, amendments = self._occasion(player, held), len(self.game.amendments)
            message.codes.append(Code(message, held, self.hour, occasion, amendments))

    def _is_readable(self, command):
        """It names no player and no pack that the game has not got."""
        if command[0] == "preview":
            return self._is_readable(command[1])
        cards = [card for part in command if isinstance(part, tuple) for card in part]
        backs = set(map(back_of, cards)) <= {"", *self.game.rules["packs"]}
        return backs and all(partner in self.game.points for partner in partners([command]))

    def _in_full(self, player, command):
        """A code spells its commands out, so they keep the meaning that they had."""
        match command:
            case ("state", None):
                return "state", self.game.trades.waiting_for_statement(player)
            case ("reveal", cards, *rest):
                with suppress(Refused):
                    return "reveal", tuple(self.game.revealed(player, cards)), *rest
        return command

    def _needs_proof(self, player, command, stated):
        if command[0] == "state":
            return stated and self.game.trades.has(player, command[1], "offer")
        return command[0] not in ("ask", "preview")

    def _do(self, game, player, command, stated):
        match command:
            case ("reveal", cards, claim, anyway):
                game.reveal(player, cards, claim, anyway)
            case ("state", partner) if stated:
                game.state_trade(player, partner)
            case ("offer", partner, give, get):
                game.offer(player, partner, give, get, stated=stated)
            case ("cancel", partner):
                game.cancel(player, partner)
            case ("make", *terms):
                game.make(player, *terms)
