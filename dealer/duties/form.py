"""How a command with free text in it, such as a reason or TOML, is read from a mail."""

from collections.abc import Callable
from itertools import count
from typing import ClassVar, Self

from dealer.language.command import Command, CommandCursor
from dealer.language.cursor import Cursor
from dealer.language.tokens import END, excerpt
from rules.errors import Refusal
from rules.model.ruleset import Ruleset
from rules.model.state import State
from rules.office import roster

MARK = "\ue000"  # with a number, it stands where a command was lifted out of the text
_TRAILING = ("please", "now", "thanks", ".", "!", ":", ";", "-")
_LONGEST_NAME = 8  # tokens
_LONGEST_MOVES = 5000  # characters

# Reads the commands in a text as those of a player, or raises a Refusal.
MoveReader = Callable[[str, State, int], tuple[Command, ...]]


class Form(Cursor):
    """One command as it was written. As a cursor, it reads the words before the reason."""

    def __init__(
        self, verb: str, words: str, state: State, sender: int | None, read_moves: MoveReader
    ) -> None:
        super().__init__(f"x {words}", state, sender, forum=False)  # so that "-3" is no bullet
        self.at = 1
        self.verb, self.words, self._read_moves = verb, words, read_moves
        self.unread_text = ""  # what follows "because", or all that follows the verb of a note
        self.block = ""  # the TOML under it

    def text(self, if_none: str = "") -> str:
        """Take the free text, or refuse with any words `if_none`. Text left untaken is refused."""
        text, self.unread_text = self.unread_text, ""
        if if_none and not text:
            raise Refusal(if_none)
        return text

    def reason(self) -> str:
        """The reason, which must be given."""
        return self.text('Give a reason, as in "because Proposal 12 passed". It is published.')

    def entry(self) -> int:
        """The number of an entry, which must come next."""
        self.take("entries", "entry", "claim", "message")
        self.take("#")
        if (number := self.number()) is None:
            raise self.expected("a number")
        return number

    def player(self) -> int:
        """The player who comes next, by eir name or by a part of it that fits nobody else."""
        if player := self.maybe_player():
            return player
        tokens = self.rest(_LONGEST_NAME)
        for length in range(len(tokens), 0, -1):
            if roster.fitting(self.state, typed := excerpt(tokens[:length])):
                self.at += length
                return roster.find(self.state, typed)
        raise self.expected("a player's name", roster.hint(self.state, self.peek().text))

    def players(self) -> tuple[int, ...]:
        """The players who are listed up to the end."""
        players = [self.player()]
        while not self.is_done():
            self.take("and")
            players.append(self.player())
        return tuple(dict.fromkeys(players))

    def moves_of(self, player: int) -> tuple[Command, ...]:
        """Pass over the words that are left, and read them as commands of this player's."""
        start = self.at
        self.whole()
        words = excerpt(self.tokens[start : self.at], _LONGEST_MOVES)
        return self._read_moves(words.strip('"“”: '), self.state, player)

    def whole(self) -> str:
        """Pass over all the words, and return them as they were typed: a name or an address."""
        while self.peek().word:
            self.at += 1
        return self.words.strip(" .,:")

    def is_done(self) -> bool:
        """Whether nothing is left but courtesy and punctuation."""
        left = (self.peek(ahead).word for ahead in count())
        return next(word for word in left if word not in _TRAILING) == END.word


class Written(Command, frozen=True):
    """A command with free text in it, which is lifted out of a message before prose is read."""

    can_be_wrapped = False
    verbs: ClassVar[tuple[str, ...]] = ()
    bare_verbs: ClassVar[tuple[str, ...]] = ()  # these are read as prose, unless a reason follows
    is_text: ClassVar[bool] = False  # all that follows the verb is free text
    has_block: ClassVar[bool] = False  # TOML follows its line

    @classmethod
    def coined_verbs(cls, ruleset: Ruleset) -> tuple[str, ...]:
        """The further verbs that amendments have given it."""
        return ()

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        """Read the command from its form, or raise a Refusal that says what is wrong."""
        return cls()

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        if cls.bare_verbs and not cursor.peek().comma and cursor.take(*cls.bare_verbs):
            return cls()  # With a comma, "Minister, report please" asks for a copy.
        if not isinstance(cursor, CommandCursor) or not cursor.take(MARK):
            return None
        return next(iter(cursor.lifted[cursor.number() or 0 :]), None)
