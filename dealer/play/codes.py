"""What a message replies to: its thread, its codes, and the commands that those stand for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dealer.commands import stored
from dealer.commands.catalogue import all_commands
from dealer.commands.general import Confirm, YesOrNo
from dealer.language.command import Answer, Command, Order, Thread
from dealer.language.mentions import named
from dealer.ledger import codes, inbox, journal, outbox
from dealer.ledger.schema import Code
from dealer.mail.parsing.message import Message
from dealer.play.transaction import Transaction
from dealer.play.understanding import identity_of
from dealer.reading.parser import parse
from rules.engine import game
from rules.errors import Refusal
from rules.model.cards import Card

AGAIN = "Nothing was done. Send the command again for a new code."
_LONGEST_QUOTE = 20_000  # characters


class ReplyContext(NamedTuple):
    """The player's codes that a message holds, and the turn that it replies to."""

    codes: Sequence[Code] = ()  # those that confirm commands, with the subject's first
    occasion: str | None = None  # the id of the turn whose notice it answers
    ticket: str | None = None  # the same, if it also holds that turn's live code
    about: int | None = None  # the message that led to the letter that it answers
    thread: Thread | None = None

    @property
    def replied_to(self) -> str:
        """What it replies to, in a word that differs from one question to the next."""
        return self.codes[0].code if self.codes else self.occasion or ""

    def live_code(self, transaction: Transaction) -> Code | None:
        """The first of the codes that can still be used."""
        return next((code for code in self.codes if codes.is_live(code, transaction.now)), None)


def reply_context(
    transaction: Transaction, message: Message, player: int, *, proven: bool = False
) -> ReplyContext:
    """Find what a message replies to. A proven one may have dropped the subject and the quote."""
    session = transaction.session
    letters = outbox.replied_to(session, message.references)
    answered = [letter for letter in letters if letter.player == player]
    text = whole_text(message)
    if proven and answered and not message.public:
        text += f"\n{answered[0].subject}"
    mine = [code for code in codes.found_in(session, text) if code.player == player]
    turn_codes = [code for code in mine if code.occasion]
    # A thread holds many notices. The one answered is in the subject, or the headers, or on top.
    turns = [
        *(code.occasion for code in turn_codes if code.code in message.subject.upper()),
        *(letter.occasion for letter in answered[:1]),
        *(code.occasion for code in turn_codes),
    ]
    turn = next(filter(None, turns), None)
    live = any(c.occasion == turn and codes.is_live(c, transaction.now) for c in turn_codes)
    confirming = [code for code in mine if not code.occasion]
    about = answered[0].mail if answered else None
    thread = MessageThread(transaction, message)
    return ReplyContext(confirming, turn, turn if live else None, about, thread)


def whole_text(message: Message) -> str:
    """All of a message in which a code of ours may have come back."""
    return "\n".join((message.subject, message.own_text, message.other_text))


def as_meant(transaction: Transaction, said: Command, replying: ReplyContext) -> Command:
    """The command, unless it is a plain yes or no that makes a move, as to an invitation."""
    if not isinstance(said, YesOrNo) or not replying.occasion:
        return said
    if replying.live_code(transaction) or (isinstance(said, Confirm) and said.code):
        return said
    agrees = isinstance(said, Confirm)
    moves = (kind.by_yes_or_no(replying.occasion, agrees) for kind in all_commands())
    return next(filter(None, moves), said)


def void_exposed(transaction: Transaction, message: Message) -> None:
    """Void every live code in a forum post, whoever posted it, and tell the code's owner."""
    for code in codes.found_in(transaction.session, whole_text(message)):
        current = code.occasion in (None, *game.occasions(transaction.state))
        playing = code.player in transaction.state.roster
        if current and playing and codes.is_live(code, transaction.now):
            code.void = "it was seen on the forum"
            transaction.write(code.player, Answer("general.exposed", code.commands))


def chosen(transaction: Transaction, typed: str | None, replying: ReplyContext) -> Code:
    """The live code that a `confirm` means: the one typed, or else the one replied to."""
    named = [code for code in replying.codes if typed in (None, code.code)]
    if not named:
        raise Refusal('I found no code of yours here. Copy "confirm CODE" from my letter.')
    _check_live(transaction, named[0])
    if any(codes.is_live(code, transaction.now) for code in named[1:]):
        raise Refusal('Your message holds several codes. Say which: "confirm CODE".')
    return named[0]


def choices_of(transaction: Transaction, code: Code) -> list[list[Command]]:
    """The commands that a code stands for or, if its letter gave a choice, those of each choice."""
    if code.understood:
        return [stored.loads(line) for line in code.understood.splitlines()]
    # Format 1 kept only the words.
    return [parse(code.commands, transaction.state, code.player).commands]


def asked_about(transaction: Transaction, replying: ReplyContext) -> list[Command]:
    """The commands that wait for the live code in a message, in any of their choices."""
    code = replying.live_code(transaction)
    return [each for some in choices_of(transaction, code) for each in some] if code else []


def redeem(transaction: Transaction, code: Code, choice: int = 1) -> list[Command]:
    """Use a code up, and return its commands. It is refused if the game has moved on."""
    _check_live(transaction, code)
    commands = choices_of(transaction, code)[choice - 1]
    check_current(transaction, code, commands)
    code.used = True
    if code.mail:
        transaction.causes.append(code.mail)
    return commands


def check_current(transaction: Transaction, code: Code, commands: Sequence[Command]) -> None:
    """Void a code, and refuse, if these commands of its may no longer be what was meant."""
    if _is_outdated(transaction, code, commands):
        code.void = "the game has moved on since it was sent"
        raise Refusal(f"That code is void: {code.void}. {AGAIN}")


def is_open(transaction: Transaction, code: Code) -> bool:
    """Whether a code still stands for something that its player has yet to do."""
    if not codes.is_live(code, transaction.now):
        return False
    commands = choices_of(transaction, code)[0]
    orders = [command for command in commands if isinstance(command, Order)]
    events = journal.events_since(transaction.session, code.after_entry)
    is_closed = any(order.closed_by(event, code.player) for event in events for order in orders)
    return not is_closed and not _is_outdated(transaction, code, commands)


def _is_outdated(transaction: Transaction, code: Code, commands: Sequence[Command]) -> bool:
    events = journal.events_since(transaction.session, code.after_entry)
    return stored.is_outdated(commands, code.commands, code.player, events)


def _check_live(transaction: Transaction, code: Code) -> None:
    if code.used:
        raise Refusal("Those commands have been run already, and are not run twice.")
    if not codes.is_live(code, transaction.now):
        raise Refusal(f"That code is void: {code.void or 'it is over seven days old'}. {AGAIN}")


@dataclass(frozen=True)
class MessageThread:
    """The thread of one message. Nothing is looked up until a command asks for it."""

    transaction: Transaction
    message: Message

    def quoted_cards(self) -> set[Card]:
        """Every card that the quoted text may name."""
        mentions = named(self.message.quoted[:_LONGEST_QUOTE], self.transaction.state)
        return {card for _, cards in mentions for card in cards}

    def replies_to(self, writer: int) -> set[str]:
        """The hash of the player's message that this answers, directly or by our letter."""
        session, references = self.transaction.session, self.message.references
        if not references:
            return set()
        posts = inbox.with_identity(session, identity_of(writer, references[-1]))
        letters = outbox.with_message_ids(session, references[-1:])
        numbers = [*(post.id for post in posts), *(letter.mail for letter in letters)]
        return {inbox.digest_of(session, number) for number in numbers if number}
