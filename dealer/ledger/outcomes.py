"""What can become of a message, and of each command in it.

The ledger stores an outcome's name, so a name must not change. Its words may.
"""

from enum import Enum


class Outcome(Enum):
    """One thing that became of a message, in words for the Minister. `{}` stands for a detail."""

    # Of each command that a player's message holds.
    ANSWERED = "answered"
    PASSED_OVER = "passed over"  # a question that was repeated, or came when the reply was full
    DONE = "done"
    NOTHING_TO_DO = "nothing to do"
    AWAITS_A_CODE = "awaits a code"
    AWAITS_A_CHOICE = "awaits a choice"
    CONFIRMED = "confirmed"
    DECLINED = "declined"
    ASKED_AGAIN = "asked again"
    REFUSED = "refused"
    UNREADABLE = "unreadable"
    NOT_RUN = "not run"
    SKIPPED = "skipped"

    # Of a player's message as a whole.
    NO_COMMAND = "no command"
    PAST_A_LIMIT = "past a limit"
    PASSED_ON = "passed to the Minister"
    NOBODY_TO_PASS_TO = "not passed on: there is no Minister"
    TOO_MANY_PASSED_ON = "not passed on: past the limit"
    AUTO_REPLY = "not answered: it may be from an auto-responder"
    AUTHOR_UNCLEAR = "each player who may have written it was asked"
    NEW_ADDRESS_CONFIRMED = "a new address, which was confirmed"
    NEW_ADDRESS_DECLINED = "a new address, which was declined"
    NEW_ADDRESS_REFUSED = "a new address, which was refused"

    # Of a stranger's message.
    STRANGER_TOLD = "from a stranger, who was told so"
    STRANGER_NOT_TOLD = "from a stranger, who was not told so"
    STRANGER_HELPED = "from a stranger, who asked for help"
    JOIN_AWAITS_A_CODE = "a request to join, which awaits a code"
    JOIN_PUT_TO_MINISTER = "a request to join, which was put to the Minister"
    JOIN_REFUSED = "a request to join, which was refused"
    JOIN_WITHDRAWN = "from a stranger, who does not want to join"
    JOIN_REPEATED = "an unproven request to join, from an address that has been written to once"
    JOIN_PAST_LIMIT = "an unproven request to join, past the day's limit"
    JOIN_BAD_ADDRESS = "a request to join from an address that cannot be a player's"

    # Of a message that asks for nothing new.
    TALK = "nothing to run"
    NOT_READ = "not read: {}"
    NOT_OURS = "not the game's mail"
    COPY = "a copy of message {}"
    BOUNCE = "the bounce of letter {}"
    OUR_POST = "the list's copy of letter {}"

    # Of a message that is set aside.
    DIGEST = "a digest, which is never run; have the list send the Dealer single posts"
    UNREAD_MOVE = "it seems to hold a move, but {}"
    BEFORE_RESTORE = "it came before the restore, and may have been run then"
    FAULT = "{}"

    # Added afterwards.
    LATER_CONFIRMED = "later confirmed"
    PRUNED = "pruned"
