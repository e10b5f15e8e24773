"""Stop answering a sender who looks like an auto-responder, so that a mail loop ends."""

from itertools import takewhile

from dealer.language.command import Answer
from dealer.language.tokens import words
from dealer.ledger import inbox
from dealer.ledger.schema import InboxRow
from dealer.mail.parsing.message import Message
from dealer.play.dispatch import DAY
from dealer.play.runner import Runner

MOST_IDLE_REPLIES = 5
_LONGEST_LINE = 300


def suppress_reply(runner: Runner, mail: InboxRow, message: Message) -> bool:
    """Drop the reply if too many messages in a row have asked nothing new. True if dropped."""
    by_hand = message.kind == "forum" or _opens_with_command(mail, message)
    if by_hand and not message.presumed_automatic:
        return False
    transaction = runner.transaction
    latest = inbox.latest(transaction.session, MOST_IDLE_REPLIES, mail.player)
    earlier = [each for each in latest if each.arrived > mail.arrived - DAY]
    last_asked = next((each.commands for each in earlier if each.commands), "")
    mail.idle = not mail.commands or mail.commands == last_asked
    streak = len(list(takewhile(lambda each: each.idle, [mail, *earlier])))
    if streak == MOST_IDLE_REPLIES:
        runner.reply.say(Answer("general.falling_silent"))
    elif streak > MOST_IDLE_REPLIES:
        transaction.letters.reply(runner.player).body.clear()
    return streak > MOST_IDLE_REPLIES


def _opens_with_command(mail: InboxRow, message: Message) -> bool:
    """Whether a new message begins with a command on a line of its own, as no robot's does.

    A new thread is no sign of a person: a ticket system opens one for each letter, with our
    subject in its own, and a text that may well hold a word such as "help".
    """
    if message.is_reply or not mail.commands:
        return False
    first_line = (message.own_text or message.subject).partition("\n")[0][:_LONGEST_LINE]
    return words(first_line.rstrip(".!? ")) == words(mail.commands.partition("\n")[0])
