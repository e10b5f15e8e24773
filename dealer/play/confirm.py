"""What a code that comes back is good for, and the ways in which it goes stale."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dealer.commands import stored
from dealer.commands.parser import parse
from dealer.language.command import Answer, Command, Order
from dealer.ledger import codes, journal, outbox
from dealer.ledger.schema import Code
from dealer.mail.parsing.message import Message
from dealer.play.transaction import Transaction
from rules.engine import game
from rules.errors import Refusal
from rules.office.roster import Edited, Left

AGAIN = "Nothing was done. Send the command again for a new code."


class ReplyContext(NamedTuple):
    """What a player's message bears of our earlier letters to em."""

    codes: Sequence[Code] = ()
    occasion: str | None = None  # that of the notice which it answers
    ticket: str | None = None  # the same, if it has that notice's code and the code is live


def reply_context(transaction: Transaction, message: Message, player: int) -> ReplyContext:
    session = transaction.session
    mine = [code for code in codes.found_in(session, _text(message)) if code.player == player]
    tickets = [code for code in mine if code.occasion]
    # A thread holds many notices. The one answered is in the subject, or the headers, or on top.
    occasions = [code.occasion for code in tickets if code.code in message.subject.upper()]
    if not occasions and message.references:
        answered = outbox.with_message_ids(session, message.references[-1:])
        occasions = [letter.occasion for letter in answered if letter.player == player]
    occasion = next(filter(None, (*occasions, *(code.occasion for code in tickets))), None)
    live = any(c.occasion == occasion and codes.is_live(c, transaction.now) for c in tickets)
    return ReplyContext(
        [code for code in mine if not code.occasion], occasion, occasion if live else None
    )


def void_exposed(transaction: Transaction, message: Message) -> None:
    """Whoever posted it, and wherever in the post, a code on the forum is a secret no more."""
    for code in codes.found_in(transaction.session, _text(message)):
        current = code.occasion in (None, *game.occasions(transaction.state))
        playing = code.player in transaction.state.roster
        if current and playing and codes.is_live(code, transaction.now):
            code.void = "it was seen on the forum"
            notice = Answer("general.exposed", code.commands)
            transaction.mailbag.answer(transaction.state, code.player, notice)


def chosen(transaction: Transaction, typed: str | None, borne: ReplyContext) -> Code:
    """The live code that a `confirm` means."""
    named = [code for code in borne.codes if typed in (None, code.code)]
    live = [code for code in named if codes.is_live(code, transaction.now)]
    if live[1:]:
        raise Refusal('Your message holds several codes. Say which: "confirm CODE".')
    if live:
        return live[0]
    if not named:
        raise Refusal('I found no code of yours here. Copy "confirm CODE" from my letter.')
    if named[0].used:
        raise Refusal("Those commands have been run already, and are not run twice.")
    raise Refusal(f"That code is void: {named[0].void or 'it is over seven days old'}. {AGAIN}")


def redeem(transaction: Transaction, code: Code) -> list[Command]:
    """The commands that the code spelled out, if they still mean what they meant."""
    if code.understood:
        commands = stored.loads(code.understood)
    else:  # Format 1 kept only the words.
        commands = parse(code.commands, transaction.state, code.player).commands
    orders = [command for command in commands if isinstance(command, Order)]
    for entry in journal.entries(transaction.session, code.after_entry + 1):
        for event in entry.events:
            # The letter named players, and its reader may by now take a name for another's.
            renamed = isinstance(event, Edited | Left) and _loses_name(event, code.commands)
            if renamed or any(order.outdated_by(event, code.player) for order in orders):
                code.void = "the game has moved on since it was sent"
                raise Refusal(f"That code is void: {code.void}. {AGAIN}")
    code.used = True
    return commands


def _loses_name(event: Edited | Left, commands: str) -> bool:
    if isinstance(event, Edited) and event.was.name == event.now.name:
        return False
    name = event.was.name if isinstance(event, Edited) else event.now.name
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", commands))


def _text(message: Message) -> str:
    return "\n".join((message.subject, message.own_text, message.other_text))
