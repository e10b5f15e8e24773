"""One message's commands, run in order, and the reply that says what became of each."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from dealer.commands import stored
from dealer.commands.catalogue import all_commands
from dealer.commands.general import Confirm, Decline
from dealer.commands.membership import ChangeAddress
from dealer.commands.office.duty import Written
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
from dealer.ledger import codes, inbox
from dealer.ledger.schema import Code, InboxRow
from dealer.play import confirm, joining, readdressing
from dealer.play.confirm import ReplyContext
from dealer.play.held import Fork, choices, hold
from dealer.play.office import duties
from dealer.play.transaction import Transaction
from rules.errors import Refusal

TOO_MANY = f"The message holds more than {MOST_COMMANDS} commands, or too much that looks like one."
LONGEST_REPLY = 30_000  # characters; past this, no more questions are answered


@dataclass
class Conversation:
    """Runs a player's commands, or holds them for eir answer, and drafts the reply."""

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
    doubt: str | None = None  # why the player is asked what e meant
    fork: Fork | None = None
    origin: int | None = None  # the message that the commands are from, if it is an earlier one
    asked: set[tuple[str, int, int]] = field(default_factory=set)  # with the entry and orders held
    is_full: bool = False  # the reply has no room for more answers

    def reply_to(self, parsed: Parsed) -> None:
        if parsed.too_many:
            self.past_limit(TOO_MANY)
        self.outcomes += [self._run(command) for command in parsed.commands]
        asking = parsed.doubt if not self.fork else None
        if asking:
            self._ask_about(asking)
        self._ask_for_code()
        for skipped in parsed.skipped:
            if not asking or skipped.why != asking.why:
                self.say(Answer("general.skipped", skipped))
                self.outcomes.append("skipped")
        answered = any(isinstance(each, Confirm | Decline) for each in parsed.commands)
        waiting = [] if answered or self._is_holding() else self._live_codes()
        if waiting:
            self._remind_of(waiting[0])
        elif not self.outcomes:
            self.say(Answer("general.no_command"))

    def run(self, commands: Iterable[Command]) -> None:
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
        self.outcomes += confirmed.outcomes
        self.refused = self.refused or confirmed.refused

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
        seat = self._context()
        if isinstance(command, Confirm | Decline):
            command = self._as_answer_to_notice(command) or command
        if isinstance(command, Question):
            return self._answer(command, seat)
        try:
            if isinstance(command, Order) and not self.refused:
                command = self._in_full(command, seat)
        except Refusal as refusal:
            self._echo(command)
            if isinstance(refusal, Ambiguous) and self.minister_says is None:
                return self._offer([[each] for each in refusal.readings], str(refusal))
            return self._refuse(command, refusal)
        self._echo(command)
        return self._carry_out(command, seat)

    def _carry_out(self, command: Command, seat: CommandContext) -> str:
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
            if isinstance(command, Decline):
                return self._decline()
            assert isinstance(command, Order)
            return self._obey(command, seat)
        except Refusal as refusal:
            return self._refuse(command, refusal)

    def _answer(self, question: Question, seat: CommandContext) -> str:
        """Answer a question. Its refusal stops nothing, or a later notice would show the answer."""
        orders_held = len([each for each in self.held if not isinstance(each, Question)])
        asking = question.spell(seat.state), seat.state.entry, orders_held
        if asking in self.asked or not self._has_room():
            return "passed over"
        self.asked.add(asking)
        self._echo(question)
        if self._is_holding():
            self.held.append(question)
        try:
            self.say(question.answer(seat))
        except Refusal as refusal:
            self.say(Answer("general.refused", refusal))
        return "answered"

    def _has_room(self) -> bool:
        """Whether the reply can take another answer. The first time that it cannot, it says so."""
        if self.asked and not self.is_full:
            self.is_full = self.transaction.mailbag.reply(self.player).size() > LONGEST_REPLY
            if self.is_full:
                self.say(Answer("general.long_enough"))
        return not self.is_full

    def _in_full(self, order: Order, seat: CommandContext) -> Order:
        try:
            return order.in_full(seat)
        except Refusal:
            if self._is_holding():  # What is missing may come from a command that is still to run.
                return order
            raise

    def _obey(self, order: Order, seat: CommandContext) -> str:
        holding = self._is_holding()
        if not holding and (nothing_to_do := order.instead(seat)):
            self.say(nothing_to_do)
            self._note_statement(order, seat)
            return "nothing to do"
        if holding or self.doubt or not self._has_proof(order, seat):
            # Only the first is tried out: how a later one fared could show that a Trade settles.
            if isinstance(order, Written):
                for warning in duties.warnings(order, seat, is_next=not holding):
                    self.say(warning)
            elif not holding:
                order.rehearse(seat)
            self.held.append(order)
            self.say(Answer("general.held"))
            return "awaits a code"
        if isinstance(order, Written):
            self.say(duties.carry_out(self.transaction, order, seat, self.minister_says))
            return "done"
        if isinstance(order, ChangeAddress):
            self.say(readdressing.carry_out(self.transaction, order, seat))
            return "done"
        actor = order.actor if self.minister_says is None else "minister"
        for action in order.actions(seat):
            self.transaction.act(action, actor, self.minister_says or "")
        self._note_statement(order, seat)
        return "done"

    def _has_proof(self, order: Order, seat: CommandContext) -> bool:
        if self.by_code or self.minister_says is not None:
            return True
        if order.code_only:
            return False
        if order.needs_proof(seat):
            return self.proven
        if seat.ticket and not self.code_from:
            self.code_from = f"the notice of {seat.ticket}"
        return True

    def _as_answer_to_notice(self, answer: Confirm | Decline) -> Command | None:
        """The move that a plain yes or no makes, in reply to a notice such as an invitation."""
        turn_id, agrees = self.borne.occasion, isinstance(answer, Confirm)
        if not turn_id or self._live_codes() or (isinstance(answer, Confirm) and answer.code):
            return None
        return next(
            filter(None, (kind.answering(turn_id, agrees) for kind in all_commands())), None
        )

    def _confirm(self, command: Confirm) -> str:
        code = confirm.chosen(self.transaction, command.code, self.borne)
        self.code_from = f"the answer to message {code.mail}"
        count = len(confirm.readings(self.transaction, code))
        choice = command.choice or (1 if count == 1 else 0)
        if not 1 <= choice <= count:
            self._remind_of(code)
            return "asked again"
        self.redeem(code, by_code=True, choice=choice)
        return "confirmed"

    def _decline(self) -> str:
        for code in self._live_codes()[:1]:
            code.void = "you said no"
            joining.note_declined(self.transaction, code)
            self.code_from = f"the answer to message {code.mail}"
            self.say(Answer("general.declined"))
            return "declined"
        self.say(Answer("general.nothing_waits"))
        return "nothing to do"

    def _ask_about(self, doubt: Doubt) -> None:
        """Hold what the player may have meant. What is held already is sure, and may go alone."""
        if self.minister_says is not None:
            self.say(Answer("general.not_entered", doubt.why))
            self.refused = True
            self.outcomes.append("not run")
        elif doubt.readings[1:] or self.held:
            branches = [[self._spelled_out(each) for each in some] for some in doubt.readings]
            self.outcomes.append(self._offer([*branches, []] if self.held else branches, doubt.why))
        else:
            self.doubt = doubt.why
            self.say(Answer("general.unsure", doubt.why))
            self.outcomes += [self._run(command) for command in doubt.readings[0]]

    def _offer(self, branches: list[list[Command]], why: str) -> str:
        self.fork, self.doubt = Fork(len(self.held), branches), why
        return "awaits a choice"

    def _spelled_out(self, command: Command) -> Command:
        with suppress(Refusal):
            return command.in_full(self._context()) if isinstance(command, Order) else command
        return command

    def _is_holding(self) -> bool:
        return bool(self.held or self.fork)

    def _ask_for_code(self) -> None:
        if not self._is_holding():
            return
        transaction, fork = self.transaction, self.fork or Fork(0, [[]])
        before, after = self.held[: fork.place], self.held[fork.place :]
        readings = [[*before, *branch, *after] for branch in fork.branches]
        code = hold(
            transaction, self.player, self.origin or transaction.mail, readings, bool(self.doubt)
        )
        transaction.mailbag.reply(self.player).code = code
        if self.fork:
            self.say(choices(transaction.state, code, readings, self.doubt))
        else:
            facts = {"proven": self.proven, "doubted": self.doubt, "channel": self.channel}
            self.say(Answer("general.confirm", {"code": code, **facts}))

    def _live_codes(self) -> list[Code]:
        return [code for code in self.borne.codes if codes.is_live(code, self.transaction.now)]

    def _remind_of(self, code: Code) -> None:
        """Put a question again, to a reply that did not answer it."""
        readings = confirm.readings(self.transaction, code)
        self.say(choices(self.transaction.state, code.code, readings, None))
        self.transaction.mailbag.reply(self.player).code = code.code

    def _note_statement(self, order: Order, seat: CommandContext) -> None:
        unseen = self.transaction.config.forum and self.channel != "public"
        if unseen and (statement := order.statement()):
            self.statements.append(f"{seat.state.entry} {stored.dumps([statement])}")

    def _refuse(self, command: Command, refusal: Refusal) -> str:
        self.say(Answer("general.refused", refusal))
        if isinstance(command, Order) and (advice := command.advice(self._context())):
            self.say(advice)
        self.refused = True
        return "refused"

    def _echo(self, command: Command) -> None:
        self.say(Answer("general.echo", command.spell(self.transaction.state)))

    def _context(self) -> CommandContext:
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
