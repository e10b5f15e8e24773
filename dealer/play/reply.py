"""The letter that answers one message. It is bounded, since anyone can forge many questions."""

from dataclasses import dataclass, field

from dealer.language.command import Answer, Command, CommandContext, Question
from dealer.letters.letter import Draft
from dealer.play.transaction import Transaction
from rules.errors import Refusal

LONGEST = 30_000  # characters; past this, no more questions are answered


@dataclass
class Reply:
    """Adds passages to the reply to a player."""

    transaction: Transaction
    player: int
    _answered: set[tuple[str, int, int]] = field(default_factory=set)
    _is_full: bool = False

    def draft(self) -> Draft:
        """The letter so far. Whatever the player is told from now on goes in it."""
        return self.transaction.letters.reply(self.player)

    def say(self, answer: Answer) -> None:
        """Add a passage."""
        self.draft()
        self.transaction.letters.answer(self.transaction.state, self.player, answer)

    def lead_with(self, answer: Answer) -> None:
        """Put a passage at the top of the letter."""
        draft = self.draft()
        rest, draft.body = draft.body, []
        self.say(answer)
        draft.body += rest

    def echo(self, command: Command) -> None:
        """Quote a command as it was understood."""
        self.say(Answer("general.echo", command.spell(self.transaction.state)))

    def drop_echo(self) -> None:
        """Take back the command that has just been quoted, since a question will spell it out."""
        self.draft().body.pop()

    def answer(self, question: Question, context: CommandContext, orders_held: int) -> bool:
        """Answer a question, unless the reply is full or has that answer. True if answered.

        It is answered again after a move, or after one more order has been held for a code.
        """
        asking = question.spell(context.state), context.state.entry, orders_held
        if asking in self._answered or self._is_full:
            return False
        if self._answered and self.draft().size() > LONGEST:
            self._is_full = True
            self.say(Answer("general.long_enough"))
            return False
        self._answered.add(asking)
        self.echo(question)
        try:
            self.say(question.answer(context))
        except Refusal as refusal:
            self.say(Answer("general.refused", refusal))
        return True
