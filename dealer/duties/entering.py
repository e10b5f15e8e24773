"""The duty of entering a player's commands for em."""

from contextlib import suppress
from typing import NamedTuple, Self

from dealer.duties.duty import DECK_KEYS, Duty
from dealer.duties.form import Form
from dealer.language.command import Answer, Command, CommandContext, Order, Question
from rules.errors import Refusal
from rules.model.action import Action
from rules.model.state import Event
from rules.office.agenda import Agenda


class Entered(NamedTuple):
    """What came of commands that were entered for a player."""

    player: int
    entries: range
    reply: str  # the text of eir letter
    is_refused: bool


class Say(Duty, frozen=True):
    """Runs commands as a player's. If they change the game, e is told, and so is the report."""

    verbs = ("say",)
    usage = {
        "minister say Rob reveal Red AS, Blue AS because e wrote to me": "enter a move for em",
        "minister say Rob publicly trade with Bob": "one that e made on the forum",
    }
    rests_on = DECK_KEYS
    may_draw = True
    short_form = "minister say @PLAYER [PUBLIC? publicly] COMMANDS [because REASON]"

    player: int
    commands: tuple[Command, ...]
    public: bool = False
    reason: str = ""

    @classmethod
    def filled_in(cls, form: Form) -> Self:
        form.take("for")
        player = form.player()
        public = bool(form.take("publicly", "in public", "on the forum"))
        return cls(player, form.moves_of(player), public, form.text())

    def actions(self, context: CommandContext) -> list[Action]:
        """Those that can be tried as the game stands. They are only tried, to see if they draw."""
        theirs, actions = self._as_player(context), []
        for order in (each for each in self.commands if isinstance(each, Order)):
            with suppress(Refusal):  # The refusal is the player's, and comes in its turn.
                first = order.in_full(theirs).actions(theirs)[:1]
                actions += [each for each in first if context.decide(each, self.actor)]
        return actions

    def rehearse(self, context: CommandContext) -> None:
        self.check_authority(context)
        if self.player == context.player and context.channel != "shell":
            raise Refusal("Send your own moves as any player does.")

    def carry_out(self, context: CommandContext) -> Answer:
        self.rehearse(context)
        transaction, is_refused = context.transaction, False
        for command in self.commands:
            try:
                self._enter(command, self._as_player(context))
            except Refusal as refusal:
                transaction.write(self.player, Answer("general.refused", refusal))
                is_refused = True
                break
        entries = range(context.state.entry + 1, transaction.state.entry + 1)
        if len(Agenda.of(transaction.state).jobs) > len(Agenda.of(context.state).jobs):
            transaction.write(self.player, Answer("agenda.queued_for_you"))
        reply = transaction.letter_to(self.player, is_sent=bool(entries))
        return Answer("minister.said", Entered(self.player, entries, reply, is_refused))

    def outdated_by(self, event: Event, player: int) -> bool:
        orders = (command for command in self.commands if isinstance(command, Order))
        inside = any(order.outdated_by(event, self.player) for order in orders)
        return inside or super().outdated_by(event, player)

    def _as_player(self, context: CommandContext) -> CommandContext:
        return CommandContext(
            context.transaction,
            self.player,
            "public" if self.public else "private",
            entered_for=self.reason,
        )

    def _enter(self, command: Command, theirs: CommandContext) -> None:
        if isinstance(command, Order):
            command = command.in_full(theirs)
        theirs.transaction.write(self.player, Answer("general.echo", command.spell(theirs.state)))
        assert isinstance(command, Order | Question)
        if isinstance(command, Question):
            answer: Answer | None = command.answer(theirs)
        else:
            answer = command.instead(theirs) or command.carry_out(theirs)
        if answer:
            theirs.transaction.write(self.player, answer)
