"""Runs a player's commands in order. Each is answered, carried out, held for a code or refused."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from dealer.commands import stored
from dealer.language.command import (
    Ambiguous,
    Answer,
    Barred,
    Channel,
    Command,
    CommandContext,
    Order,
    Question,
    Unreadable,
)
from dealer.ledger import inbox, memos
from dealer.ledger.codes import CODE_LIFE
from dealer.ledger.schema import Code, InboxRow, Outcome
from dealer.letters.letter import Draft
from dealer.play.codes import ReplyContext, check_current, choices_of
from dealer.play.reply import Asking, AwaitingCode, follows_up, stay
from dealer.play.transaction import Transaction
from rules.errors import Refusal

LONGEST = 30_000  # characters of a reply; past this, no more questions are answered


@dataclass
class Runner:
    """The commands of one message, or of one code, and what has become of them so far."""

    transaction: Transaction
    player: int
    channel: Channel
    proven: bool
    replying: ReplyContext = ReplyContext()  # noqa: RUF009 - it is immutable
    by_code: bool = False  # these commands were spelled out to the player, who confirmed them

    origin: int | None = None  # the message that they came in, if it is not the one in hand
    beside: Sequence[Command] = ()  # all the moves that it is to run
    asked_about: Sequence[Command] = ()  # the commands whose live code the message bears
    outcomes: list[Outcome] = field(default_factory=list)  # one for each command
    awaiting: AwaitingCode = field(default_factory=AwaitingCode)
    code_from: str | None = None  # the letter whose code served as proof
    refused: bool = False  # once one order is, no later one is run

    def __post_init__(self) -> None:
        self.transaction.writer = self.player
        self._statements: list[str] = []  # these wait for the list's copy
        self._answered: set[tuple[str, int, int]] = set()
        self._is_full = False

    @property
    def draft(self) -> Draft:
        """The reply so far."""
        return self.transaction.letters.drafts[self.player]

    def context(self) -> CommandContext:
        """What a command is run with, as the game stands now."""
        replying = self.replying
        return CommandContext(
            self.transaction,
            self.player,
            self.channel,
            replying.occasion,
            replying.ticket,
            thread=replying.thread,
            origin=self.origin or self.transaction.mail,
            beside=self.beside,
        )

    def run(self, command: Command) -> None:
        """Deal with one command."""
        if isinstance(command, Question):
            self._answer(command)
        elif isinstance(command, Unreadable):
            self.echo(command)
            label = "general.refused" if isinstance(command, Barred) else "general.unreadable"
            self.stop(Answer(label, command.fault), Outcome.UNREADABLE)
        elif self.refused:
            self.echo(command)
            self.stop(Answer("general.not_run"), Outcome.NOT_RUN)
        else:
            assert isinstance(command, Order)
            self._take_order(command, self.context())

    def say(self, answer: Answer, *outcomes: Outcome) -> None:
        """Add a passage to the reply, and record any outcome that it tells of."""
        self.transaction.letters.replying_to = self.player
        self.transaction.write(self.player, answer)
        self.outcomes += outcomes

    def echo(self, command: Command) -> None:
        """Quote a command as it was understood."""
        self.say(Answer("general.echo", command.spell(self.transaction.state)))

    def stop(self, why: Answer, outcome: Outcome) -> None:
        """Say why no more orders of this message are run."""
        self.say(why, outcome)
        self.refused = True

    def ask_for_code(self, mail: int | None) -> None:
        """If any command is held, end the reply with the code for it. `mail` is where it came."""
        transaction, awaiting = self.transaction, self.awaiting
        if not awaiting.has_any:
            return
        choices = awaiting.choices()
        code = transaction.hold(self.player, mail, choices, doubted=bool(awaiting.doubt))
        unproven = "I cannot prove that you sent it. If not, do nothing"
        why = awaiting.doubt or ("such a command always needs a code" if self.proven else unproven)
        remarks = [*filter(None, (*awaiting.remarks, awaiting.follow_up(self.context())))]
        is_unproven_post = self.channel == "public" and not self.proven
        if is_unproven_post and memos.is_first_advice(transaction.session, self.player, "Cc"):
            remarks.append(Answer("general.use_cc"))
        asking = Asking.of(transaction.state, code, choices, why)
        self.say(Answer("general.question", asking._replace(remarks=remarks), code=code))
        if self.proven:
            stay(transaction, self.player, choices, transaction.now + CODE_LIFE)

    def ask_again(self, code: Code, why: str) -> None:
        """Repeat the question for which a code was sent, unless the game has moved on."""
        choices = choices_of(self.transaction, code)
        try:
            check_current(self.transaction, code, [each for choice in choices for each in choice])
        except Refusal as refusal:
            self.say(Answer("general.refused", refusal))
            return
        asking = Asking.of(self.transaction.state, code.code, choices, why)
        self.say(Answer("general.question", asking._replace(until=code.expires), code=code.code))

    def leave_statements_with(self, mail: InboxRow) -> None:
        """Store a message's public statements with it, to be made when the list's copy comes."""
        if self._statements:
            mail.statements += "".join(f"{statement}\n" for statement in self._statements)
            if self.channel == "cc_of_post":
                mail.chase_at = self.transaction.now + inbox.LIST_DELAY
                self.transaction.dispatch.awaits_copy_of = mail.id

    def _answer(self, question: Question) -> None:
        """Answer a question, unless the reply is full or has that answer.

        It is answered again after a move, or after one more order has been held for a code.
        """
        state = self.transaction.state
        asking = question.spell(state), state.entry, self.awaiting.count_orders()
        if asking in self._answered or not self._has_room():
            if Outcome.PASSED_OVER not in self.outcomes:
                self.outcomes.append(Outcome.PASSED_OVER)
            return
        self._answered.add(asking)
        self.echo(question)
        try:
            self.say(question.answer(self.context()), Outcome.ANSWERED)
        except Refusal as refusal:  # It stops no later order, since that could reveal a secret.
            self.say(Answer("general.refused", refusal), Outcome.ANSWERED)
        if self.awaiting.has_any:
            self.awaiting.commands.append(question)

    def _has_room(self) -> bool:
        """Whether the reply can take another answer. The first time that it cannot, it says so."""
        if self._answered and not self._is_full and self.draft.size() > LONGEST:
            self._is_full = True
            self.say(Answer("general.long_enough"))
        return not self._is_full

    def _take_order(self, order: Order, context: CommandContext) -> None:
        try:
            order = self._echo_in_full(order, context)
            self.outcomes.append(self._obey(order, context))
        except Ambiguous as choice:
            self.draft.parts.pop()  # its echo, since the question will spell it out
            self.awaiting.offer([[each] for each in choice.choices], str(choice))
            self.outcomes.append(Outcome.AWAITS_A_CHOICE)
        except Refusal as refusal:
            self.stop(Answer("general.refused", refusal), Outcome.REFUSED)
            if self.awaiting.doubt and not self.awaiting.has_any:
                self.say(Answer("general.perhaps_unmeant", self.awaiting.doubt))
            if advice := order.advice(context):
                self.say(advice)

    def _echo_in_full(self, order: Order, context: CommandContext) -> Order:
        """Fill in what an order leaves out, and quote it, whether or not that is refused."""
        try:
            order = order.in_full(context)
        except Refusal:
            if not self.awaiting.has_any:  # Or else what is missing may come from one that waits.
                raise
        finally:
            self.echo(order)
        return order

    def _obey(self, order: Order, context: CommandContext) -> Outcome:
        awaiting = self.awaiting
        is_behind_others, is_doubted = awaiting.has_any, bool(awaiting.doubt)
        # A statement that is noted now is made by the list's copy, with no question asked.
        must_ask = is_behind_others or (is_doubted and self.channel == "cc_of_post")
        if not must_ask and (answer := order.instead(context)):
            outcome = Outcome.NOTHING_TO_DO
        elif is_behind_others or is_doubted or not self._is_authorised(order, context):
            awaiting.remarks += order.warnings(context, is_next=not is_behind_others)
            awaiting.commands.append(order)
            self.draft.parts.pop()  # its echo, since the question will spell it out
            return Outcome.AWAITS_A_CODE
        else:
            answer, outcome = order.carry_out(context), Outcome.DONE
        if answer:
            self.say(answer)
        is_unseen = self.transaction.config.forum and self.channel != "public"
        if is_unseen and (statement := order.statement()):
            self._statements.append(f"{context.state.entry} {stored.dumps([statement])}")
        return outcome

    def _is_authorised(self, order: Order, context: CommandContext) -> bool:
        if self.by_code or order.needs_a_code(context):
            return self.by_code
        if not self.proven and follows_up(order, self.asked_about):
            self.code_from = f"the answer to message {self.replying.codes[0].mail}"
            return True
        if order.needs_proof(context):
            return self.proven
        if context.ticket and not self.code_from:
            self.code_from = f"the notice of {context.ticket}"
        return True
