"""Stop answering a sender who looks like an auto-responder, so that a mail loop ends."""

from itertools import takewhile

from dealer.language.command import Answer
from dealer.ledger import inbox
from dealer.ledger.schema import InboxRow
from dealer.mail.parsing.message import Message
from dealer.play.conversation import Conversation
from dealer.play.dispatch import DAY

MOST_IDLE_REPLIES = 5


def suppress_reply(conversation: Conversation, mail: InboxRow, message: Message) -> bool:
    """Drop the reply if too many messages in a row have asked nothing new. True if dropped."""
    by_hand = message.kind == "forum" or (mail.commands and not message.is_reply)
    if by_hand and not message.presumed_automatic:
        return False
    transaction = conversation.transaction
    latest = inbox.latest(transaction.session, MOST_IDLE_REPLIES, mail.player)
    earlier = [each for each in latest if each.arrived > mail.arrived - DAY]
    is_repeat = bool(earlier) and earlier[0].commands == mail.commands
    mail.idle = is_repeat or not mail.commands
    streak = len(list(takewhile(lambda each: each.idle, [mail, *earlier])))
    if streak == MOST_IDLE_REPLIES:
        conversation.say(Answer("general.falling_silent"))
    elif streak > MOST_IDLE_REPLIES:
        transaction.letters.reply(conversation.player).body.clear()
    return streak > MOST_IDLE_REPLIES
