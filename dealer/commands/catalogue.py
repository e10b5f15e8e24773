"""Every command, and the two that are about the others: help and preview."""

from collections.abc import Iterable
from typing import NamedTuple

from dealer import duties
from dealer.commands import general, kept_moves, membership
from dealer.commands.behalf import OnBehalf
from dealer.duties.amending import CheckProposal
from dealer.games.description import Coined
from dealer.games.registry import GAMES
from dealer.language.command import (
    Answer,
    Command,
    CommandContext,
    Order,
    Question,
    inner_command,
    usage_of,
)
from dealer.language.cursor import Cursor
from dealer.language.tokens import Gap, words
from rules.errors import Refusal, suggestion
from rules.model.ruleset import Ruleset


class Topic(NamedTuple):
    """A group of commands. The block `help` in its template explains them."""

    template: str
    commands: tuple[type[Command], ...]
    everyday: bool  # plain "help" lists its commands


class Help(Question, frozen=True):
    """Asks for the list of commands, or for help on one topic."""

    openers = ("help", "commands")
    usage = {"help TOPIC": "more about one thing"}
    short_form = "help [TOPIC]"

    topic: str | None = None

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command:
        cursor.take_near("me")
        introduced = cursor.take_near("with", "on", "about")
        token = cursor.peek()
        # The next line is a topic only if it could be nothing else.
        if token.gap == Gap.LINE and not introduced:
            alone = cursor.peek(1).gap >= Gap.LINE or cursor.is_stop(1)
            moves = first_words(kind for kind in all_commands() if issubclass(kind, Order))
            return cls(cursor.take(*topics(), *moves) if alone else None)
        if token.gap == Gap.PARAGRAPH or token.comma or not token.word.isalpha():
            return cls()
        if token.word in ("please", "and", "then"):
            return cls()
        cursor.at += 1
        cursor.take_near("poker")
        return cls(token.word[:30])

    def answer(self, context: CommandContext) -> Answer:
        known, named = topics(), coined(context.state.ruleset)
        if not self.topic or self.topic in ("help", "preview"):
            everyday = (kind for each in known.values() if each.everyday for kind in each.commands)
            usage = usage_of(everyday) | {each.form: each.does for each in named}
            return Answer("general.commands", {"usage": usage, "topics": list(known)})
        for each in named:
            if self.topic == words(each.openers[0])[0]:
                topic = next(topic for topic in known.values() if each.kind in topic.commands)
                return Answer(f"{topic.template}.help", usage_of(topic.commands))
        for name, topic in known.items():
            openers = (word for kind in topic.commands for word in kind.openers)
            if self.topic in (name, *openers, *first_words(topic.commands)):
                return Answer(f"{topic.template}.help", usage_of(topic.commands))
        hint = suggestion(self.topic, known) or f" There is help on: {', '.join(known)}."
        raise Refusal(f'There is no help on "{self.topic}".{hint}')


class Preview(Question, frozen=True):
    """Asks what another command would do."""

    openers = ("preview",)
    usage = {"preview reveal Red AS, Blue AS": "what any command would do"}
    short_form = "preview COMMAND"

    command: Command

    @classmethod
    def read(cls, cursor: Cursor, opener: str) -> Command | None:
        cursor.take(":", "-")
        command = None if cursor.sees("preview") else inner_command(cursor)
        if isinstance(command, Order | Question) and not isinstance(command, cls):
            return cls(command)
        if cursor.forum:
            return None
        raise cursor.expected("a command to preview")

    def answer(self, context: CommandContext) -> Answer:
        if isinstance(self.command, Question):
            return self.command.answer(context)
        assert isinstance(self.command, Order)
        order = self.command.in_full(context)
        if nothing_to_do := order.instead(context):
            return nothing_to_do
        order.rehearse(context)
        if order.is_foreseeable(context):
            return Answer("general.preview", order.preview(context))
        why = "agenda.would_wait" if order.is_queued(context) else "scripts.unforeseeable"
        return Answer("general.preview", Answer(why))


def topics() -> dict[str, Topic]:
    """Every group of commands, by the word that follows "help"."""
    games = {game.topic: Topic(name, game.commands, game.everyday) for name, game in GAMES.items()}
    return games | {
        "mail": Topic(
            "general", (*general.COMMANDS, CheckProposal, Preview, OnBehalf, Help), everyday=True
        ),
        "later": Topic("later", kept_moves.COMMANDS, everyday=True),
        "minister": Topic("minister", duties.COMMANDS, everyday=False),
        "joining": Topic("roster", membership.COMMANDS, everyday=False),
    }


def all_commands() -> tuple[type[Command], ...]:
    """Every kind of command."""
    return tuple(kind for topic in topics().values() for kind in topic.commands)


def first_words(commands: Iterable[type[Command]]) -> frozenset[str]:
    """The word with which the help begins each of these commands."""
    return frozenset(form.split()[0] for form in usage_of(commands))


def reserved_words() -> set[str]:
    """What an amendment may not name a command: how each in the help begins, and every question."""
    questions = (kind for kind in all_commands() if issubclass(kind, Question))
    asked = (opener for kind in questions for opener in kind.openers)
    verbs = (verb for kind in duties.COMMANDS for verb in kind.verbs + kind.bare_verbs)
    by_minister = (f"minister {verb.split()[0]}" for verb in verbs)
    return {"move", *first_words(all_commands()), *asked, *by_minister}


def coined(ruleset: Ruleset) -> list[Coined]:
    """The commands that amendments have named."""
    games = (game for game in GAMES.values() if game.rules.is_in(ruleset))
    return [each for game in games for each in game.coined(ruleset)]
