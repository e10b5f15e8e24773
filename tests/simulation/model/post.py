"""The model's post office: which commands of a message count, and when a code is needed."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from itertools import takewhile

from tests.simulation.model.commands import (
    at_stake,
    backs_in,
    is_always_confirmed,
    is_move,
    words_in,
)
from tests.simulation.model.rules import Refused, need

CODE_LIFE = timedelta(days=7)
MOST_CHOICES = 4


@dataclass(eq=False)
class Message:
    """One message, however many copies of it come."""

    author: str
    commands: list
    names: dict  # what the players were called when it was written
    is_for_forum: bool = False
    is_vague: bool = False  # its writer will be asked whether e meant it
    is_forged: bool = False  # the Dealer cannot know it, but the player does
    has_come: bool = False
    is_posted: bool = False
    is_proven: bool = False
    codes: list = field(default_factory=list)
    unposted: list = field(default_factory=list)  # statements that wait for the list's copy


@dataclass(eq=False)
class Code:
    message: Message
    commands: list
    expires: datetime
    occasion: list  # for each choice, what makes it stale by changing
    amendments: int  # how many there had been
    is_question: bool
    choices: list  # what its first command may mean, if the player must choose
    is_used: bool = False
    is_void: bool = False


class Post:
    def __init__(self, game, *, has_forum):
        self.game, self.has_forum = game, has_forum

    def arrive(self, message, *, public, proven):
        """One copy comes. Any code that its author is asked for joins `message.codes`."""
        unused = [code for code in message.codes if not code.is_used]
        is_first, is_first_post = not message.has_come, public and not message.is_posted
        message.has_come, message.is_posted = True, message.is_posted or public
        if message.author not in self.game.points:
            return
        if is_first:
            message.is_proven = proven
            self._run(message, self.readable(message), proven, is_question=message.is_vague)
            return
        if is_first_post:
            statements = (  # one at a time, since each may settle the Trade of the next
                ("state", partner)
                for partner, endings in message.unposted
                if endings == self.game.endings[message.author, partner]
                and partner in (None, *self.game.points)
            )
            self._run(message, statements, proven or message.is_proven)
        if proven and unused and not _needs_an_answer(unused[0]):
            self.confirm(message.author, unused[0])

    def readable(self, message):
        """The commands up to the first that cannot be read. On the forum, only moves are read."""
        commands = takewhile(partial(self.is_readable, message), message.commands)
        return [each for each in commands if is_move(each) or not message.is_for_forum]

    def is_readable(self, message, command):
        """Whether the players and the packs that it names are still there, under those names."""
        players = message.names.keys() & words_in(command)
        are_known = all(self.game.names.get(who) == message.names[who] for who in players)
        return are_known and backs_in(command) <= set(self.game.rules["packs"])

    def confirm(self, player, code, answer="yes"):
        """`answer` is a number, from 1, if the player was given a choice."""
        commands = [code.choices[answer - 1], *code.commands[1:]] if code.choices else code.commands
        if self._is_good(player, code) and not self._is_stale(code, commands):
            code.is_used = code.message.is_proven = True
            self._run(code.message, commands, proven=True, by_code=True)

    def void(self, player, code):
        """Its owner has said no, or it has been seen on the forum."""
        if self._is_good(player, code):
            code.is_void = True

    def _is_good(self, player, code):
        is_live = not code.is_used and not code.is_void and self.game.now < code.expires
        return is_live and player == code.message.author and player in self.game.points

    def _is_stale(self, code, commands):
        since = self.game.amendments[code.amendments :]
        then = code.occasion[code.choices.index(commands[0]) if code.choices else 0]
        return then != self._occasion(code.message.author, commands, code.choices) or any(
            at_stake(it, old) != at_stake(it, new) for old, new in since for it in commands
        )

    def _occasion(self, player, commands, choices):
        game = self.game
        occasion = [game.names.get(word) for each in choices for word in words_in(each)]
        for command in commands:
            occasion += [game.era, *map(game.names.get, words_in(command))]
            if command[0] in ("state", "offer", "cancel"):
                occasion.append(game.endings[player, command[1]])
            if command[0] in ("offer", "cancel"):
                occasion.append(game.offers_made[player, command[1]])
            if command[0] == "minister":
                occasion.append(game.nweek)
        return occasion

    def _run(self, message, commands, proven, *, by_code=False, is_question=False):
        game, player, held, choices = self.game, message.author, [], []
        stated = message.is_posted or not self.has_forum
        listed = commands if isinstance(commands, list) else []
        offered = [each[1] for each in listed if each[0] == "offer"]
        with suppress(Refused):
            for written in commands:
                readings = self._readings(player, written)
                command = readings[0] if len(readings) == 1 else written
                unclear = self._unclear(message, written, offered)
                if held:
                    held.append(written if unclear else command)
                elif unclear:
                    held, choices, is_question = [written], unclear, True
                elif len(readings) > 1:
                    need(len(readings) <= MOST_CHOICES)
                    need(any(self._is_allowed(player, each) for each in readings))
                    held, choices, is_question = [command], readings, True
                elif not by_code and self._must_ask(message, command, proven, is_question):
                    need(self._is_allowed(player, command, stated))
                    held.append(command)
                elif is_move(command):
                    endings = game.endings[player, command[1]]
                    _do(game, player, command, stated)
                    if command[0] in ("state", "offer") and not stated:
                        message.unposted.append((command[1], endings))
        if held:
            readings = [[first, *held[1:]] for first in choices or held[:1]]
            occasions = [self._occasion(player, each, choices) for each in readings]
            terms = game.now + CODE_LIFE, occasions, len(game.amendments)
            message.codes.append(Code(message, held, *terms, is_question, choices))

    def _readings(self, player, command):
        """A code spells its commands out, so they keep the meaning that they had."""
        match command:
            case ("state", None):
                return [("state", self.game.trades.waiting_for_statement(player))]
            case ("reveal", named, *rest) if len(named) <= 5:
                return [("reveal", cards, *rest) for cards in self.game.readings(player, named)]
        return [command]

    def _unclear(self, message, command, offered):
        """The statements that one which names nobody may be, if its writer must say which."""
        counts = message.is_for_forum or message.is_posted or not self.has_forum
        if command != ("state", None) or not counts:
            return []
        partners = self.game.trades.unclear_partners(message.author, offered)
        return [("state", partner) for partner in self.game.names if partner in partners]

    def _is_allowed(self, player, command, stated=True):
        with suppress(Refused):
            need(command[0] != "state" or self.game.may_trade(player, command[1]))
            _do(self.game.copy(), player, command, stated)
            return True
        return False

    def _must_ask(self, message, command, proven, is_question):
        if command[0] != "state":
            return is_move(command) and (is_question or not proven or is_always_confirmed(command))
        if self.has_forum and not message.is_posted:
            return is_question and message.is_for_forum
        trades, pair = self.game.trades, (message.author, command[1])
        stands = trades.made_in(*pair, "statement") == self.game.nweek
        return (is_question or not proven) and (trades.has(*pair, "offer") or not stands)


def _needs_an_answer(code):
    """Whether proof of who wrote the message is not enough."""
    return code.is_question or any(map(is_always_confirmed, code.commands))


def _do(game, player, command, stated):
    match command:
        case ("reveal" | "cancel" | "make" | "advertise" | "withdraw_adverts" as move, *terms):
            game.attempt(move, player, *terms)
        case ("state", partner) if stated:
            game.attempt("state_trade", player, partner)
        case ("offer", *terms):
            game.attempt("offer", player, *terms, stated)
        case ("minister", deed, *arguments):
            need(player == game.dealer)
            need(deed != "amend" or game.rules | arguments[0] != game.rules)
            game.attempt(deed, *arguments)
