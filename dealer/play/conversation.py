"""Running one message's commands in order, and saying in the reply what became of each."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from dealer.commands import stored
from dealer.commands.general import Confirm, Decline
from dealer.commands.parser import MOST_COMMANDS, Doubt, Parsed
from dealer.language.command import (
    Ambiguous,
    Answer,
    Channel,
    Command,
    CommandContext,
    Order,
    Question,
    Unreadable,
)
from dealer.ledger import inbox
from dealer.ledger.schema import Code, InboxRow
from dealer.play import confirm, joining, orders
from dealer.play.confirm import ReplyContext
from dealer.play.held import Held, ask_to_choose
from dealer.play.reply import Reply
from dealer.play.transaction import Transaction
from rules.errors import Refusal

PASSED_OVER = "passed over"  # said once, however many questions are
TOO_MANY = f"The message holds more than {MOST_COMMANDS} commands, or too much that looks like one."


@dataclass
class Conversation:
    """Decides, for each of a player's commands, whether it is run, held for a code or refused."""

    transaction: Transaction
    player: int
    channel: Channel
    proven: bool
    replying: ReplyContext = ReplyContext()  # noqa: RUF009 - it is immutable
    minister_says: str | None = None  # eir reason, if the Minister enters this for the player
    by_code: bool = False  # these commands were spelled out to the player, who confirmed them

    outcomes: list[str] = field(default_factory=list)  # a word or two for each command
    held: list[Command] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)  # these wait for the list's copy
    code_from: str | None = None  # the letter whose code served as proof
    refused: bool = False  # once one order is, no later one is run
    origin: int | None = None  # the message that the commands are from, if it is an earlier one

    def __post_init__(self) -> None:
        self._asked_about: list[Command] = []  # the commands whose live code the message bears
        self._reply, self._held = Reply(self.transaction, self.player), Held(self.held)
        if self.minister_says is None:
            self.transaction.writer = self.player

    def reply_to(self, parsed: Parsed) -> None:
        """Run a message's sure commands, ask about the doubtful, and name those passed over."""
        if parsed.too_many:
            self.past_limit(TOO_MANY)
        self._asked_about = confirm.asked_about(self.transaction, self.replying)
        yes = [Confirm()] if self._confirms_in_passing(parsed) else []
        for outcome in map(self._run, [*yes, *self._without_stray_no(parsed)]):
            if outcome != PASSED_OVER or outcome not in self.outcomes:
                self.outcomes.append(outcome)
        doubt = None if self._held.fork else parsed.doubt
        if doubt:
            self._ask_about(doubt)
        self._ask_for_code()
        for skipped in parsed.skipped:
            if not doubt or skipped.why != doubt.why:
                self.say(Answer("general.skipped", skipped))
                self.outcomes.append("skipped")
        answered = any(isinstance(each, Confirm | Decline) for each in parsed.commands)
        answered = answered or bool(yes)
        if not answered and not self._held and (code := self.replying.live_code(self.transaction)):
            ask_to_choose(self._reply, code.code, confirm.readings(self.transaction, code))
        elif not self.outcomes:
            self.say(Answer("general.no_command"))

    def run(self, commands: Iterable[Command]) -> None:
        """Run commands, and ask for a code if any has to wait."""
        self.outcomes += [self._run(command) for command in commands]
        self._ask_for_code()

    def redeem(self, code: Code, *, by_code: bool, choice: int = 1) -> None:
        """Run what a code stands for, as though its message had been proven and came now."""
        commands = confirm.redeem(self.transaction, code, choice)
        original = self.transaction.session.get(InboxRow, code.mail) if code.mail else None
        channel = channel_of(original.kind, original.public) if original else "private"
        confirmed = Conversation(
            self.transaction, self.player, channel, True, by_code=by_code, origin=code.mail
        )
        confirmed.run(commands)
        if original:
            original.proven, original.outcome = True, f"{original.outcome}; later confirmed"
            confirmed.leave_statements_with(original)
            if not confirmed.refused:
                original.held_until = None
        self.outcomes += confirmed.outcomes
        self.refused = self.refused or confirmed.refused

    def leave_statements_with(self, mail: InboxRow) -> None:
        """Note on a message the statements that will count once the list's copy of it comes."""
        if self.statements:
            mail.statements += "".join(f"{statement}\n" for statement in self.statements)
            if self.channel == "bound":
                mail.chase_at = self.transaction.now + inbox.LIST_DELAY

    def past_limit(self, limit: str) -> None:
        """Refuse the whole message, for being too large or too long."""
        self.outcomes.append(self._stop(Answer("general.past_limit", limit), "past a limit"))

    def say(self, answer: Answer) -> None:
        """Add a passage to the reply."""
        self._reply.say(answer)

    def _confirms_in_passing(self, parsed: Parsed) -> bool:
        """Whether a yes beside a move is an answer: the move follows up what was asked about.

        If a move may be a correction of what was asked about, the yes may be only a word.
        """
        if not parsed.says_yes or not self._asked_about:
            return False
        context = orders.context(self.transaction, self.player, self.channel, self.replying)
        moves = [orders.spelled_out(each, context) for each in parsed.moves]
        may_correct = {*map(type, moves)} & {*map(type, self._asked_about)}
        return not may_correct and any(orders.follows_up(it, self._asked_about) for it in moves)

    def _without_stray_no(self, parsed: Parsed) -> list[Command]:
        """The commands to run. Beside a move, a "no" that answers nothing is only a word."""
        has_move = any(isinstance(each, Order | Unreadable) for each in parsed.moves)
        if not has_move or self.replying.live_code(self.transaction):
            return parsed.commands
        return [
            each
            for each in parsed.commands
            if not isinstance(each, Decline)
            or confirm.as_move(self.transaction, each, self.replying)
        ]

    def _run(self, command: Command) -> str:
        """Deal with one command, and return its outcome."""
        context = orders.context(self.transaction, self.player, self.channel, self.replying)
        if isinstance(command, Confirm | Decline):
            command = confirm.as_move(self.transaction, command, self.replying) or command
        if isinstance(command, Question):
            return self._answer(command, context)
        try:
            command = self._in_full(command, context)
        except Refusal as refusal:
            self._reply.echo(command)
            if isinstance(refusal, Ambiguous) and self.minister_says is None:
                self._held.offer([[each] for each in refusal.readings], str(refusal))
                return "awaits a choice"
            return self._refuse(command, context, refusal)
        self._reply.echo(command)
        if isinstance(command, Unreadable):
            return self._stop(Answer("general.unreadable", command.fault), "unreadable")
        if self.refused:
            return self._stop(Answer("general.not_run"), "not run")
        try:
            if isinstance(command, Order):
                return self._obey(command, context)
            assert isinstance(command, Confirm | Decline)
            return self._confirm(command) if isinstance(command, Confirm) else self._decline()
        except Refusal as refusal:
            return self._refuse(command, context, refusal)

    def _answer(self, question: Question, context: CommandContext) -> str:
        """Answer a question. Its refusal stops nothing, or a later notice would show the answer."""
        is_answered = self._reply.answer(question, context, self._held.count_orders())
        if is_answered and self._held:
            self.held.append(question)
        return "answered" if is_answered else PASSED_OVER

    def _in_full(self, command: Command, context: CommandContext) -> Command:
        if self.refused or not isinstance(command, Order):
            return command
        try:
            return command.in_full(context)
        except Refusal:
            if self._held:  # What is missing may come from a command that is still to run.
                return command
            raise

    def _obey(self, order: Order, context: CommandContext) -> str:
        # A statement that is noted now is made by the list's copy, with no question asked.
        must_ask = self._held or (self._held.doubt and self.channel == "bound")
        if not must_ask and (nothing_to_do := order.instead(context)):
            self.say(nothing_to_do)
            self._note_statement(order, context)
            return "nothing to do"
        if self._held or self._held.doubt or not self._is_authorised(order, context):
            for warning in orders.try_out(order, context, is_next=not self._held):
                self.say(warning)
            self.held.append(order)
            self.say(Answer("general.held"))
            return "awaits a code"
        answer = orders.carry_out(self.transaction, order, context, self.minister_says)
        if answer:
            self.say(answer)
        self._note_statement(order, context)
        return "done"

    def _is_authorised(self, order: Order, context: CommandContext) -> bool:
        if self.by_code or self.minister_says is not None:
            return True
        if order.code_only:
            return False
        if not self.proven and orders.follows_up(order, self._asked_about):
            self.code_from = f"the answer to message {self.replying.codes[0].mail}"
            return True
        if order.needs_proof(context):
            return self.proven
        if context.ticket and not self.code_from:
            self.code_from = f"the notice of {context.ticket}"
        return True

    def _confirm(self, command: Confirm) -> str:
        code = confirm.chosen(self.transaction, command.code, self.replying)
        self.code_from = f"the answer to message {code.mail}"
        readings = confirm.readings(self.transaction, code)
        choice = command.choice or (1 if len(readings) == 1 else 0)
        if not 1 <= choice <= len(readings):
            ask_to_choose(self._reply, code.code, readings)
            return "asked again"
        self.redeem(code, by_code=True, choice=choice)
        return "confirmed"

    def _decline(self) -> str:
        code = self.replying.live_code(self.transaction)
        about = code.mail if code else self.replying.about
        was_listed = about and inbox.unlist(self.transaction.session, about, self.player)
        if not code:
            self.say(Answer("general.unlisted" if was_listed else "general.nothing_waits"))
            return "declined" if was_listed else "nothing to do"
        code.void = "you said no"
        joining.note_declined(self.transaction, code)
        self.code_from = f"the answer to message {code.mail}"
        self.say(Answer("general.declined"))
        return "declined"

    def _ask_about(self, doubt: Doubt) -> None:
        """Hold what the player may have meant. What is held already is sure, and may go alone."""
        if self.minister_says is not None:
            self.outcomes.append(self._stop(Answer("general.not_entered", doubt.why), "not run"))
        elif doubt.readings[1:] or self.held:
            context = orders.context(self.transaction, self.player, self.channel, self.replying)
            branches = [[orders.spelled_out(it, context) for it in some] for some in doubt.readings]
            self._held.offer([*branches, []] if self.held else branches, doubt.why)
            self.outcomes.append("awaits a choice")
        else:
            self._held.doubt = doubt.why
            self.say(Answer("general.unsure", doubt.why))
            self.outcomes += [self._run(command) for command in doubt.readings[0]]

    def _ask_for_code(self) -> None:
        if self._held:
            mail = self.origin or self.transaction.mail
            self._held.ask(self._reply, mail, self.channel, self.proven)
            context = orders.context(self.transaction, self.player, self.channel, self.replying)
            if not self._held.fork and (advice := orders.follow_up(self.held, context)):
                self.say(advice)

    def _note_statement(self, order: Order, context: CommandContext) -> None:
        unseen = self.transaction.config.forum and self.channel != "public"
        if unseen and (statement := order.statement()):
            self.statements.append(f"{context.state.entry} {stored.dumps([statement])}")

    def _refuse(self, command: Command, context: CommandContext, refusal: Refusal) -> str:
        outcome = self._stop(Answer("general.refused", refusal), "refused")
        if isinstance(command, Order) and (advice := command.advice(context)):
            self.say(advice)
        return outcome

    def _stop(self, why: Answer, outcome: str) -> str:
        """Say why no more orders of this message are run, and return the outcome."""
        self.say(why)
        self.refused = True
        return outcome


def channel_of(kind: str, public: bool) -> Channel:
    """The way by which a message of this kind came."""
    if public:
        return "public"
    return "bound" if kind == "forum" else "private"
