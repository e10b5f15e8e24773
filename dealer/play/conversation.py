"""One message's commands, run in order, and the reply that says what became of each."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from dealer.commands import stored
from dealer.commands.general import Confirm
from dealer.commands.parser import MOST_COMMANDS, Parsed, Unreadable
from dealer.language.command import Answer, Channel, Command, CommandContext, Order, Question
from dealer.ledger import codes, inbox
from dealer.ledger.schema import Code, InboxRow
from dealer.play import confirm
from dealer.play.confirm import ReplyContext
from dealer.play.transaction import Transaction
from rules.errors import Refusal

TOO_MANY = f"The message holds more than {MOST_COMMANDS} commands."


@dataclass
class Conversation:
    transaction: Transaction
    player: int
    channel: Channel
    proven: bool
    borne: ReplyContext = ReplyContext()  # noqa: RUF009 - it is immutable
    minister_says: str | None = None  # eir reason, if the Minister enters this for the player
    by_code: bool = False  # these commands were spelled out to the player, who confirmed them

    outcomes: list[str] = field(default_factory=list)
    held: list[Command] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)  # these wait for the list's copy
    code_from: str | None = None  # the letter whose code the message bore to good effect
    refused: bool = False

    def reply_to(self, parsed: Parsed) -> None:
        if parsed.too_many:
            self.past_limit(TOO_MANY)
        self.run(parsed.commands)
        for skipped in parsed.skipped:
            self.say(Answer("general.skipped", skipped))
            self.outcomes.append("skipped")
        if not self.outcomes:
            self.say(Answer("general.no_command"))

    def run(self, commands: Iterable[Command]) -> None:
        for command in commands:
            self.outcomes.append(self._run(command))
        if self.held:
            self._ask_for_code()

    def redeem(self, code: Code, *, by_code: bool) -> None:
        """Run what a code stands for, as though its message had been proven and came now."""
        commands = confirm.redeem(self.transaction, code)
        original = self.transaction.session.get_one(InboxRow, code.mail)
        channel = channel_of(original.kind, original.public)
        confirmed = Conversation(self.transaction, self.player, channel, True, by_code=by_code)
        confirmed.run(commands)
        original.proven, original.outcome = True, f"{original.outcome}; later confirmed"
        confirmed.leave_statements_with(original)
        self.outcomes += confirmed.outcomes
        self.refused |= confirmed.refused

    def leave_statements_with(self, mail: InboxRow) -> None:
        if self.statements:
            mail.statements += "".join(f"{statement}\n" for statement in self.statements)
            if self.channel == "bound":
                mail.chase_at = self.transaction.now + inbox.LIST_DELAY

    def past_limit(self, limit: str) -> None:
        self.say(Answer("general.past_limit", limit))
        self.outcomes.append("past a limit")
        self.refused = True

    def say(self, answer: Answer) -> None:
        self.transaction.mailbag.reply(self.player)
        self.transaction.mailbag.answer(self.transaction.state, self.player, answer)

    def _run(self, command: Command) -> str:
        seat = self._seat()
        if isinstance(command, Question):
            return self._answer(command, seat)
        try:
            if isinstance(command, Order) and not self.refused:
                command = self._in_full(command, seat)
        except Refusal as refusal:
            self._echo(command)
            return self._refuse(command, refusal)
        self._echo(command)
        if isinstance(command, Unreadable):
            self.say(Answer("general.unreadable", command.fault))
            self.refused = True
            return "unreadable"
        if self.refused:
            self.say(Answer("general.not_run"))
            return "not run"
        try:
            if isinstance(command, Confirm):
                return self._confirm(command)
            assert isinstance(command, Order)
            return self._obey(command, seat)
        except Refusal as refusal:
            return self._refuse(command, refusal)

    def _answer(self, question: Question, seat: CommandContext) -> str:
        """A refusal here stops nothing. If it did, a later notice would give away the answer."""
        self._echo(question)
        if self.held:
            self.held.append(question)
        try:
            self.say(question.answer(seat))
        except Refusal as refusal:
            self.say(Answer("general.refused", refusal))
        return "answered"

    def _in_full(self, order: Order, seat: CommandContext) -> Order:
        try:
            return order.in_full(seat)
        except Refusal:
            if self.held:  # What is missing may come from a command that is still to run.
                return order
            raise

    def _obey(self, order: Order, seat: CommandContext) -> str:
        if not self.held and (nothing_to_do := order.instead(seat)):
            self.say(nothing_to_do)
            self._note_statement(order, seat)
            return "nothing to do"
        if self.held or not self._has_proof(order, seat):
            # Only the first is tried out: how a later one fared could show that a Trade settles.
            if not self.held:
                order.rehearse(seat)
            self.held.append(order)
            self.say(Answer("general.held"))
            return "awaits a code"
        actor = order.actor if self.minister_says is None else "minister"
        for action in order.actions(seat):
            self.transaction.act(action, actor, self.minister_says or "")
        if order.actor == "minister":  # The news is the forum's, and e is told nothing else.
            self.say(Answer("general.done"))
        self._note_statement(order, seat)
        return "done"

    def _has_proof(self, order: Order, seat: CommandContext) -> bool:
        if self.by_code or self.minister_says is not None:
            return True
        if order.code_only:
            return False
        if order.needs_proof(seat):
            return self.proven
        self.code_from = self.code_from or (seat.ticket and f"the notice of {seat.ticket}")
        return True

    def _confirm(self, command: Confirm) -> str:
        code = confirm.chosen(self.transaction, command.code, self.borne)
        self.code_from = f"the answer to message {code.mail}"
        self.redeem(code, by_code=True)
        return "confirmed"

    def _ask_for_code(self) -> None:
        transaction, state = self.transaction, self.transaction.state
        commands = "\n\n".join(f"{command.spell(state)}." for command in self.held)
        code = codes.issue(
            transaction.session,
            self.player,
            transaction.now,
            state.entry,
            mail=transaction.mail,
            commands=commands,
            understood=stored.dumps(self.held),
        )
        transaction.mailbag.reply(self.player).code = code
        self.say(Answer("general.confirm", {"code": code, "proven": self.proven}))

    def _note_statement(self, order: Order, seat: CommandContext) -> None:
        unseen = self.transaction.config.forum and self.channel != "public"
        if unseen and (statement := order.statement()):
            self.statements.append(f"{seat.state.entry} {stored.dumps([statement])}")

    def _refuse(self, command: Command, refusal: Refusal) -> str:
        self.say(Answer("general.refused", refusal))
        if isinstance(command, Order) and (advice := command.advice(self._seat())):
            self.say(advice)
        self.refused = True
        return "refused"

    def _echo(self, command: Command) -> None:
        self.say(Answer("general.echo", command.spell(self.transaction.state)))

    def _seat(self) -> CommandContext:
        transaction = self.transaction
        return CommandContext(
            player=self.player,
            state=transaction.state,
            channel=self.channel,
            occasion=self.borne.occasion,
            ticket=self.borne.ticket,
            now=transaction.now,
            config=transaction.config,
            session=transaction.session,
            secret=transaction.secret,
            commit=transaction.commit_to_secret,
            decide=transaction.decide,
        )


def channel_of(kind: str, public: bool) -> Channel:
    if public:
        return "public"
    return "bound" if kind == "forum" else "private"
