"""What the Minister's commands have in common: how they are written, and who may give them."""

from itertools import count
from typing import ClassVar, Self

from dealer.language.command import Answer, Command, CommandContext, Order
from dealer.language.cursor import Cursor
from dealer.language.tokens import END
from rules.errors import Refusal
from rules.model.action import Action
from rules.model.state import Event, State
from rules.office.amendment import Amended
from rules.office.deputy import deputy_of
from rules.office.nweek import Began

MARK = "\ue000"  # with a number, it stands where a command was lifted out of the text
DECK_KEYS = ("packs", "extra_suits", "extra_ranks", "extra_cards", "removed_cards")
_TRAILING = ("please", "now", "thanks", ".", "!", ":", ";", "-")


class MarkedCursor(Cursor):
    """A cursor over a text that has marks in place of some commands, which it holds."""

    lifted: list[Command]


class Form(Cursor):
    """One command as it was written. As a cursor, it reads the words before the reason."""

    def __init__(self, verb: str, words: str, state: State, sender: int | None) -> None:
        super().__init__(f"x {words}", state, sender, forum=False)  # so that "-3" is no bullet
        self.at = 1
        self.verb, self.words = verb, words
        self.text = ""  # what follows "because", or all that follows the verb of a note
        self.block = ""  # the TOML under it

    def reason(self) -> str:
        """The reason, which must be given."""
        if not self.text:
            raise Refusal('Give a reason, as in "because Proposal 12 passed". It is published.')
        return self.text

    def entry(self) -> int:
        """The number of an entry, which must come next."""
        self.take("entries", "entry", "claim", "message")
        self.take("#")
        if (number := self.number()) is None:
            raise self.expected("a number")
        return number

    def whole(self) -> str:
        """Pass over all the words, and return them as they were typed: a name or an address."""
        while self.peek().word:
            self.at += 1
        return self.words.strip(" .,:")

    def is_done(self) -> bool:
        """Whether nothing is left but courtesy and punctuation."""
        left = (self.peek(ahead).word for ahead in count())
        return next(word for word in left if word not in _TRAILING) == END.word


class Written(Order, frozen=True):
    """A command with free text in it, which is lifted out of a message before prose is read."""

    verbs: ClassVar[tuple[str, ...]] = ()
    is_text: ClassVar[bool] = False  # all that follows the verb is free text
    has_block: ClassVar[bool] = False  # TOML follows its line

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        """Read the command from its form, or raise a Refusal that says what is wrong."""
        return cls()

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        if not isinstance(cursor, MarkedCursor) or not cursor.take(MARK):
            return None
        return cursor.lifted[cursor.number() or 0]

    def rehearse(self, context: CommandContext) -> None:
        for action in self.actions(context):
            context.decide(action, self.actor)

    def warning(self, context: CommandContext) -> Answer | None:
        """What it will do, spelled out for the letter that asks for a code."""
        return None

    def preview(self, context: CommandContext) -> Answer:
        return self.warning(context) or super().preview(context)


class Duty(Written, frozen=True):
    """A command of the Minister's. It needs proof, and is taken only in private."""

    openers = ("minister",)
    actor = "minister"
    deputy_may: ClassVar[bool] = False
    rests_on: ClassVar[tuple[str, ...]] = ()  # the keys of the rules that bear on what it does

    def spell(self, state: State) -> str:
        return " ".join(filter(None, ("minister", *self.spelled(state))))

    def spelled(self, state: State) -> tuple[str, ...]:
        """The parts of its short form that follow "minister"."""
        return (self.verbs[0],)

    def check_authority(self, context: CommandContext) -> None:
        """Refuse unless its sender may give it. This comes first, as other refusals name cards."""
        if context.player == deputy_of(context.state):
            if not self.deputy_may:
                raise Refusal(
                    "Only the sitting Dealer may do that. A deputy may report, advance the nweek, "
                    "enter points and admit players."
                )
        elif context.player != context.state.dealer:
            raise Refusal('Only the sitting Dealer may do that. "report" gets you the last report.')
        if context.channel != "private":
            address = context.config.game.address
            raise Refusal(f"The Minister's commands are taken only in private. Write to {address}.")

    def actions(self, context: CommandContext) -> list[Action]:
        self.check_authority(context)
        return self.deeds(context)

    def deeds(self, context: CommandContext) -> list[Action]:
        """Its actions, for a sender who may give it."""
        return []

    def outdated_by(self, event: Event, player: int) -> bool:
        if isinstance(event, Amended):
            return event.touches(*self.rests_on)
        return isinstance(event, Began) or super().outdated_by(event, player)


def because(reason: str) -> str:
    """A reason as a command spells it."""
    return f"because {reason}" if reason else ""
