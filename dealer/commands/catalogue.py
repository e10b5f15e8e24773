"""Every command, and the two that are about the others: help and preview."""

from dealer.commands import general, minister
from dealer.games.attack_poker import commands as attack_poker
from dealer.games.pooker import commands as pooker
from dealer.games.trading import commands as trading
from dealer.language.command import Answer, Command, CommandContext, Order, Question
from dealer.language.cursor import Cursor
from dealer.language.tokens import Gap, words
from rules.errors import Refusal, suggestion
from rules.model.state import State

# Each has its COMMANDS, and a block `help` in the template of its name.
TOPICS = {
    "pooker": pooker,
    "trading": trading,
    "attack": attack_poker,
    "mail": general,
    "minister": minister,
}


class Help(Question, frozen=True):
    openers = ("help", "commands")
    usage = {"help TOPIC": "more about one thing"}

    topic: str | None = None

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command:
        cursor.take_near("me")
        introduced = cursor.take_near("with", "on", "about")
        token = cursor.peek()
        # The next line is a topic only if it could be nothing else.
        if token.gap == Gap.LINE and not introduced:
            alone = cursor.peek(1).gap >= Gap.LINE or cursor.is_stop(1)
            return cls((alone and cursor.take(*TOPICS, "reveal", "trade")) or None)
        if token.gap == Gap.PARAGRAPH or token.comma or not token.word.isalpha():
            return cls()
        if token.word in ("please", "and", "then"):
            return cls()
        cursor.at += 1
        cursor.take_near("poker")
        return cls(token.word[:30])

    def spell(self, state: State) -> str:
        return f"help {self.topic}" if self.topic else "help"

    def answer(self, seat: CommandContext) -> Answer:
        if not self.topic or self.topic in ("help", "preview"):
            everyday = (pooker, trading, general)
            commands = [*(each for rule in everyday for each in rule.COMMANDS), Preview, Help]
            return Answer("general.commands", {"usage": _usage(commands), "topics": TOPICS})
        for topic, rule in TOPICS.items():
            if self.topic in (topic, *(word for each in rule.COMMANDS for word in each.openers)):
                return Answer(
                    f"{rule.__name__.removesuffix('.commands').rpartition('.')[2]}.help",
                    _usage(rule.COMMANDS),
                )
        hint = suggestion(self.topic, TOPICS) or f" There is on: {', '.join(TOPICS)}."
        raise Refusal(f'There is no help on "{self.topic}".{hint}')


class Preview(Question, frozen=True):
    openers = ("preview",)
    usage = {"preview reveal Red AS, Blue AS": "what any command would do"}

    command: Command

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        cursor.take(":", "-")
        cursor.take("i")
        cursor.take("hereby")
        command = None if cursor.sees("preview") else read_command(cursor)
        if isinstance(command, Order | Question):
            return cls(command)
        if cursor.forum:
            return None
        raise cursor.expected("a command to preview")

    def spell(self, state: State) -> str:
        return f"preview {self.command.spell(state)}"

    def answer(self, seat: CommandContext) -> Answer:
        if isinstance(self.command, Question):
            return self.command.answer(seat)
        assert isinstance(self.command, Order)
        order = self.command.in_full(seat)
        if nothing_to_do := order.instead(seat):
            return nothing_to_do
        order.rehearse(seat)
        return order.preview(seat)


COMMANDS: list[type[Command]] = [
    *(command for rule in TOPICS.values() for command in rule.COMMANDS),
    Help,
    Preview,
]
OPENERS = {
    word: [kind for kind in COMMANDS if any(words(each)[0] == word for each in kind.openers)]
    for word in {words(opener)[0] for command in COMMANDS for opener in command.openers}
}


def read_command(cursor: Cursor) -> Command | None:
    start = cursor.at
    for kind in OPENERS.get(cursor.peek().word, ()):
        if (opener := cursor.take(*kind.openers)) and (command := kind.read(cursor, opener)):
            return command
        cursor.at = start
    return None


def _usage(commands: "list[type[Command]]") -> dict[str, str]:
    return {form: does for command in commands for form, does in command.usage.items()}
