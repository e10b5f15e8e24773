"""The codes in a reply: which one it means, what that stands for, and when that goes stale."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dealer.language.command import Answer, Command, Order, Thread
from dealer.ledger import codes, journal, outbox
from dealer.ledger.schema import Code
from dealer.mail.parsing.message import Message
from dealer.play.thread import MessageThread
from dealer.play.transaction import Transaction
from dealer.reading import stored
from dealer.reading.catalogue import all_commands
from dealer.reading.general import Confirm, Decline
from dealer.reading.parser import parse
from rules.engine import game
from rules.errors import Refusal
from rules.model.state import Event
from rules.office.roster import Edited, Left

AGAIN = "Nothing was done. Send the command again for a new code."


class ReplyContext(NamedTuple):
    """The player's codes that a message holds, and the turn that it replies to."""

    codes: Sequence[Code] = ()  # those that confirm commands, with the subject's first
    occasion: str | None = None  # the id of the turn whose notice it answers
    ticket: str | None = None  # the same, if it also holds that turn's live code
    about: int | None = None  # the message that led to the letter that it answers
    thread: Thread | None = None

    @property
    def answering(self) -> str:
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
    letters = outbox.replied_to(session, message.references) if message.references else ()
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


def as_move(
    transaction: Transaction, answer: Confirm | Decline, replying: ReplyContext
) -> Command | None:
    """The move that a plain yes or no makes, in reply to a notice such as an invitation."""
    has_code = replying.live_code(transaction) or (isinstance(answer, Confirm) and answer.code)
    if has_code or not replying.occasion:
        return None
    agrees = isinstance(answer, Confirm)
    moves = (kind.answering(replying.occasion, agrees) for kind in all_commands())
    return next(filter(None, moves), None)


def void_exposed(transaction: Transaction, message: Message) -> None:
    """Void every live code in a forum post, whoever posted it, and tell the code's owner."""
    for code in codes.found_in(transaction.session, whole_text(message)):
        current = code.occasion in (None, *game.occasions(transaction.state))
        playing = code.player in transaction.state.roster
        if current and playing and codes.is_live(code, transaction.now):
            code.void = "it was seen on the forum"
            notice = Answer("general.exposed", code.commands)
            transaction.letters.answer(transaction.state, code.player, notice)


def chosen(transaction: Transaction, typed: str | None, replying: ReplyContext) -> Code:
    """The live code that a `confirm` means: the one typed, or else the one replied to."""
    named = [code for code in replying.codes if typed in (None, code.code)]
    if not named:
        raise Refusal('I found no code of yours here. Copy "confirm CODE" from my letter.')
    _check_live(transaction, named[0])
    if any(codes.is_live(code, transaction.now) for code in named[1:]):
        raise Refusal('Your message holds several codes. Say which: "confirm CODE".')
    return named[0]


def readings(transaction: Transaction, code: Code) -> list[list[Command]]:
    """The commands that a code stands for or, if its letter gave a choice, those of each choice."""
    if code.understood:
        return [stored.loads(line) for line in code.understood.splitlines()]
    # Format 1 kept only the words.
    return [parse(code.commands, transaction.state, code.player).commands]


def asked_about(transaction: Transaction, replying: ReplyContext) -> list[Command]:
    """The commands that wait for the live code in a message, in any of their readings."""
    code = replying.live_code(transaction)
    return [each for some in readings(transaction, code) for each in some] if code else []


def redeem(transaction: Transaction, code: Code, choice: int = 1) -> list[Command]:
    """Use a code up, and return its commands. It is refused if the game has moved on."""
    _check_live(transaction, code)
    commands = readings(transaction, code)[choice - 1]
    if _is_outdated(transaction, code, commands):
        code.void = "the game has moved on since it was sent"
        raise Refusal(f"That code is void: {code.void}. {AGAIN}")
    code.used = True
    if code.mail:
        transaction.causes.append(code.mail)
    return commands


def is_open(transaction: Transaction, code: Code) -> bool:
    """Whether a code still stands for something that its player has yet to do."""
    if not codes.is_live(code, transaction.now):
        return False
    commands = readings(transaction, code)[0]
    orders = [command for command in commands if isinstance(command, Order)]
    events = _events_since(transaction, code)
    is_closed = any(order.closed_by(event, code.player) for event in events for order in orders)
    return not is_closed and not _is_outdated(transaction, code, commands)


def _is_outdated(transaction: Transaction, code: Code, commands: Sequence[Command]) -> bool:
    orders = [command for command in commands if isinstance(command, Order)]
    for event in _events_since(transaction, code):
        # The letter named players, and its reader may by now take a name for another's.
        renamed = isinstance(event, Edited | Left) and _loses_name(event, code.commands)
        if renamed or any(order.outdated_by(event, code.player) for order in orders):
            return True
    return False


def _events_since(transaction: Transaction, code: Code) -> Iterator[Event]:
    for entry in journal.entries(transaction.session, code.after_entry + 1):
        yield from entry.events


def _check_live(transaction: Transaction, code: Code) -> None:
    if code.used:
        raise Refusal("Those commands have been run already, and are not run twice.")
    if not codes.is_live(code, transaction.now):
        raise Refusal(f"That code is void: {code.void or 'it is over seven days old'}. {AGAIN}")


def _loses_name(event: Edited | Left, commands: str) -> bool:
    """Whether a player who is named in these commands has just given that name up."""
    if isinstance(event, Edited) and event.was.name == event.now.name:
        return False
    name = event.was.name if isinstance(event, Edited) else event.now.name
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", commands))
